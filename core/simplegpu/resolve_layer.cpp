#include "core/simplegpu/resolve_layer.h"

#include "core/layer/activation.h"
#include "core/layer/double_literals.h"
#include "core/layer/includes.h"
#include "core/simplegpu/buffers.h"
#include "core/simplegpu/convert.h"
#include "core/simplegpu/kernel_lint.h"
#include "core/simplegpu/setup.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::simplegpu {
namespace {

enum class Release : uint8_t { Auto, Of2026, Of2025 };

constexpr auto halfPragma = "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n";

/// Beside the file that a link leads to, as OpenVINO has it.
std::filesystem::path sourcePath(const std::filesystem::path& xml, const XmlElement& source) {
    std::error_code error;
    const std::filesystem::path real =
        std::filesystem::is_symlink(xml, error) ? std::filesystem::canonical(xml, error) : xml;
    return (real.parent_path() / std::filesystem::path(source.value("filename")).relative_path()).lexically_normal();
}

class LayerResolver {
public:
    LayerResolver(const LayerRequest& request, Analysis& result, SimpleGpuLayer& extra)
        : request_(request), layer_(request.layer), result_(result), extra_(extra), resolver_(result, &request.files) {}

    void resolve(bool isShapeGuessed) {
        const std::vector<XmlElement>& children = resolver_.layer().children;
        const XmlElement& launch = children.back();
        result_.kernel = &children[children.size() - 2];
        resolveHeading(resolver_);
        resolveSettings(resolver_);
        describeSettings();
        declareTensors(resolver_);
        result_.types.assign(plainTypes.begin(), plainTypes.end());
        readSources();
        resolveInputShapes(resolver_);
        checkPorts(resolver_, layer_);
        if (!resolveShapes(resolver_) || std::ranges::any_of(result_.scope.tensors, [](const ScopeTensor& t) {
                return t.state != Binding::State::Ready;
            }))
            return;
        resolveActivations(resolver_); // there is none, which the scope must say
        defines_ = resolveDefines(resolver_, layer_);
        // OpenVINO's own names hide the user's only in the expressions that OpenVINO reads.
        const Scope::Names usersNames = result_.scope.names;
        bindTensors(resolver_, layer_, padsInputs_);
        const auto sizes = resolveWorkSizes(resolver_, layer_, launch, isShapeGuessed);
        const auto arguments =
            launch.find("call") ? resolver_.evaluateArguments(launch, *launch.find("call")) : std::nullopt;
        for (const auto& [name, binding] : usersNames)
            result_.scope.names[name] = binding;
        std::vector<Buffer> buffers = resolveContents(resolver_);
        if (!arguments || tokens_.empty())
            return;
        isOld_ = lintKernel(resolver_, layer_, tokens_, request_.entries) || needsOldRelease(layer_);
        checkEntry(launch);
        if (sizes)
            addLaunch(launch, *arguments, *sizes);
        if (sizes && request_.isChosen && !hasErrors(result_.diagnostics))
            makePlan(*sizes, std::move(buffers));
    }

private:
    void describeSettings() {
        for (Setting& setting : result_.settings) {
            if (setting.name == releaseSetting) {
                setting.choices = {"auto", "2026.4", "2025.2"};
                release_ = static_cast<Release>(makeSwitch(setting, Setting::Kind::Choice, "Release",
                                                           "Auto builds as 2026.4 does, and failing that as 2025.2."));
            } else if (setting.name == paddingSetting) {
                padsInputs_ = makeSwitch(setting, Setting::Kind::Bool, "Padded inputs",
                                         "Feeds each input as a view of a larger buffer of NaN, which a kernel reads "
                                         "unless it honours _OFFSET and _PITCHES.") != 0;
            } else if (!setting.isOption && setting.element->value("legend").empty()) {
                setting.legend = setting.name;
                setting.help = "An attribute of the operation. Leave it empty if the operation has none of this name.";
            }
        }
    }

    int makeSwitch(Setting& setting, Setting::Kind kind, const char* legend, const char* help) {
        setting.kind = kind;
        setting.legend = legend;
        setting.help = help;
        setting.group = "OpenVINO";
        setting.value = resolver_.orError(setting.element->spanOf("value"), parseSetting(setting, setting.text))
                            .value_or(integer(0));
        return static_cast<int>(toDouble(itemsOf(setting.value)[0].number));
    }

    void readSources() {
        std::vector<SourcePtr> sources;
        for (const XmlElement* element : layer_.sources) {
            result_.kernelPaths.push_back(sourcePath(result_.file->source->path(), *element));
            if (const auto source = request_.files.text(result_.kernelPaths.back()))
                sources.push_back(*source);
            else
                result_.kernelPath = result_.kernelPaths.back();
        }
        if (sources.empty() || sources.size() < layer_.sources.size())
            return;
        flags_ = splitWords(result_.kernel->value("flags"));
        auto expanded =
            resolver_.orError(result_.kernel->spanOf("source"),
                              expandIncludes(sources, includeFolders(flags_, resolver_.pathOf("")),
                                             describeMacros(*layer_.element, *layer_.kernel, flags_), request_.files));
        if (!expanded)
            return;
        if (!std::ranges::contains(flags_, "-cl-single-precision-constant"))
            result_.diagnostics.append_range(findDoubleLiterals(*expanded, true));
        text_ = std::move(expanded->text);
        result_.kernelSources = std::move(expanded->sources);
        for (const SourcePtr& source : result_.kernelSources)
            vocabulary_.add(tokens_.emplace_back(tokenizeC(source->text())));
        const auto holdsEntry = [&](const SourcePtr& source) {
            return source->text().find(layer_.kernel->value("entry")) != std::string::npos;
        };
        const auto shown = std::find_if(sources.rbegin(), sources.rend(), holdsEntry);
        result_.kernelPath = (shown == sources.rend() ? sources.back() : *shown)->path();
        warnOfIncludes();
    }

    void warnOfIncludes() {
        const bool hasFolders = !includeFolders(flags_, {}).empty();
        for (const SourcePtr& source : result_.kernelSources) {
            if (hasFolders || std::ranges::count(result_.kernelPaths, source->path()) > 0)
                continue;
            resolver_
                .error(result_.kernel->spanOf("source"), code::openVino,
                       "OpenVINO does not look for '{}' beside the source; list it as a <Source>, or name its folder "
                       "with -I",
                       source->path().filename().string())
                .severity = Severity::Warning;
        }
    }

    void checkEntry(const XmlElement& launch) {
        for (const PastedDefine& define : defines_)
            vocabulary_.add(tokenizeC(define.line()));
        for (const std::string& flag : flags_)
            vocabulary_.add(tokenizeC(flag));
        if (vocabulary_.reaches(layer_.kernel->value("entry")))
            return;
        std::vector<std::string> kernels;
        for (const CTokens& tokens : tokens_) {
            for (const KernelDefinition& definition : findKernels(tokens))
                kernels.emplace_back(tokens[definition.name].text);
        }
        result_.diagnostics.push_back(unknownEntry(result_.file->source, launch, kernels));
    }

    /// The driver reads as many local sizes as there are global ones.
    void addLaunch(const XmlElement& element, const std::vector<Value>& arguments, const WorkSizes& sizes) {
        LaunchSite site{.element = &element, .requested = sizes.global};
        site.launch.entry = layer_.kernel->value("entry");
        site.launch.global = sizes.global;
        site.launch.local = sizes.local;
        site.launch.local.resize(sizes.local.empty() ? 0 : sizes.global.size(), 1);
        for (const Value& argument : arguments) {
            site.argumentNodes.push_back(static_cast<int>(site.argumentNodes.size()));
            site.launch.arguments.emplace_back(BufferArgument{std::get<TensorRef>(argument).index});
        }
        if (std::ranges::count(site.launch.local, 0) == 0)
            result_.launches.push_back(std::move(site));
    }

    void makePlan(const WorkSizes& sizes, std::vector<Buffer> buffers) {
        std::string pasted;
        for (const PastedDefine& define : defines_)
            pasted += define.line();
        NameSet mentioned, ownMacros;
        noteOwnMacros(tokenizeC(pasted), mentioned, ownMacros);
        for (const CTokens& tokens : tokens_)
            noteOwnMacros(tokens, mentioned, ownMacros);
        const BuiltIns builtIns = builtInsOf(result_, sizes.global, sizes.local);
        const auto programWith = [&](bool hasLongArrays) {
            const std::string prelude = builtInPrelude(builtIns, hasLongArrays, ownMacros).reachableFrom(vocabulary_);
            return Program{
                Language::OpenCL, halfPragma + prelude + pasted + text_, flags_, {result_.launches[0].launch.entry}};
        };
        const bool hasLongArrays = release_ == Release::Of2026 || (release_ == Release::Auto && !isOld_);
        Plan& plan =
            result_.plan.emplace(Plan{{programWith(hasLongArrays)}, std::move(buffers), {result_.launches[0].launch}});
        if (Program older = release_ == Release::Auto ? programWith(false) : plan.programs[0];
            older != plan.programs[0])
            extra_.olderProgram = std::move(older);
        extra_.conversion =
            std::make_shared<Conversion>(Conversion{builtIns, hasLongArrays, std::move(ownMacros), vocabulary_,
                                                    defines_, measuredBy(layer_, result_.scope), flags_});
    }

    const LayerRequest& request_;
    const CustomLayer& layer_;
    Analysis& result_;
    SimpleGpuLayer& extra_;
    Resolver resolver_;

    Release release_ = Release::Auto;
    bool padsInputs_ = false, isOld_ = false;
    std::vector<std::string> flags_;
    std::string text_;
    std::vector<CTokens> tokens_;
    Vocabulary vocabulary_;
    std::vector<PastedDefine> defines_;
};

/// Made-up expressions stand nowhere in the file, so they are not shown, and their errors go to the layer's name.
void hideWhatWasMadeUp(Analysis& result, const CustomLayer& layer) {
    const SourcePtr& source = result.file->source;
    std::erase_if(result.expressions, [&](const Expression& expression) { return expression.tree().source != source; });
    for (Diagnostic& diagnostic : result.diagnostics) {
        if (diagnostic.source && diagnostic.source->path().empty())
            diagnostic = errorAt(source, layer.element->spanOf("name"), {diagnostic.code, diagnostic.message});
    }
}

bool hasFixedOutput(const Analysis& result) {
    return std::ranges::any_of(result.scope.outputs, [&](int output) {
        const XmlAttribute* dim = result.ports[output].element->find("dim");
        return dim && std::ranges::count(dim->tree->nodes, Node::Kind::Name, &Node::kind) == 0;
    });
}

} // namespace

void checkSourcesExist(const SourcePtr& source, CustomLayer& layer, Files& files) {
    for (const XmlElement* element : layer.sources) {
        if (const auto text = files.text(sourcePath(source->path(), *element)); !text)
            layer.diagnostics.push_back(errorAt(source, element->spanOf("filename"), text.error()));
    }
}

Analysis resolveLayer(const LayerRequest& request, SimpleGpuLayer& extra) {
    const CustomLayer& layer = request.layer;
    const SourcePtr& source = request.document.source;
    Analysis result{.overrides = request.overrides, .diagnostics = layer.diagnostics, .name = layer.name};
    if (!layer.isReadable) {
        result.file = std::make_shared<LayerFile>(LayerFile{source});
        return result;
    }
    Setup setup = makeSetup(source, layer, request.overrides, request.isChosen);
    setup.file->guessedLines.insert(setup.file->guessedLines.end(), request.document.guessedLines.begin(),
                                    request.document.guessedLines.end());
    if (XmlElement& launch = setup.file->root->children.back(); launch.find("call"))
        launch.attributes[0].tree = callTree(source, layer);
    result.diagnostics.insert(result.diagnostics.end(), setup.file->diagnostics.begin(), setup.file->diagnostics.end());
    for (const auto& [key, shape] : setup.overrides.outputShapes)
        result.diagnostics.push_back(
            errorAt(nullptr, {}, {code::usage, formatText("the layer has no output '{}'", key)}));
    result.file = std::move(setup.file);
    result.overrides = std::move(setup.overrides);
    result.scope.symbolic = request.isChosen;
    LayerResolver(request, result, extra).resolve(setup.isShapeGuessed);
    // A size that OpenVINO refuses already has its error.
    const size_t reported = result.diagnostics.size();
    completeExpressions(result);
    if (!layer.brokenSizes.empty())
        result.diagnostics.resize(reported);
    hideWhatWasMadeUp(result, layer);
    result.overrides = request.overrides;
    result.scope.suggests = true;
    extra.missingSetup = std::move(setup.missing);
    extra.setup = layer.setup ? std::optional(*layer.setup) : std::nullopt;
    extra.hasFixedOutput = hasFixedOutput(result);
    return result;
}

} // namespace ls::simplegpu
