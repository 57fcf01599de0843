#include "core/simplegpu/convert.h"

#include "core/layer/archives.h"
#include "core/layer/includes.h"
#include "core/layer/xml_edits.h"
#include "core/simplegpu/setup.h"
#include "core/simplegpu/simple_gpu.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::simplegpu {
namespace {

namespace fs = std::filesystem;

using Attributes = std::vector<std::pair<std::string, std::string>>;

constexpr auto headerName = "openvino.h";
constexpr std::string_view axisMembers = "nchw";

std::string tag(std::string_view name, const Attributes& attributes, std::string_view text = {}) {
    std::string result = formatText("<{}", name);
    for (const auto& [attribute, value] : attributes) {
        if (!value.empty())
            result += formatText(" {}=\"{}\"", attribute, escapedForXml(value));
    }
    return result + (text.empty() ? "/>" : formatText(">{}</{}>", escapedForXml(singleSpaced(text)), name));
}

void put(Attributes& attributes, const std::string& name, std::string value) {
    const auto found = std::ranges::find(attributes, name, &Attributes::value_type::first);
    (found == attributes.end() ? attributes.emplace_back(name, "") : *found).second = std::move(value);
}

class Converter {
public:
    Converter(const Analysis& analysis, fs::path folder)
        : analysis_(analysis), scope_(analysis.scope), conversion_(*analysis.simpleGpu->conversion),
          folder_(std::move(folder)), launch_(*analysis.launches[0].element) {}

    std::string layerText() const {
        std::string body;
        for (const XmlElement& element : analysis_.file->root->children) {
            if (const std::string line = nativeForm(element); !line.empty())
                body += formatText("  {}\n", line);
        }
        const Texts global = sizeRules("global"), local = sizeRules("local");
        for (size_t axis = 0; axis < std::min(global.size(), local.size()); ++axis) {
            if (local[axis] != "1")
                body += formatText("  {}\n",
                                   tag("Require", {{"test", formatText("({}) % ({}) == 0", global[axis], local[axis])}},
                                       "The kernel was written for whole groups."));
        }
        return formatText("<Layer name=\"{}\" version=\"1\" types=\"{}\">\n{}\n{}</Layer>\n",
                          escapedForXml(analysis_.name), typeName(analysis_.type), body, kernelElement(global, local));
    }

    std::string kernelText() const {
        std::string text = formatText("#include \"{}\"\n", headerName);
        for (const fs::path& path : analysis_.kernelPaths)
            text += formatText(
                "\n{}\n", trimmed(replaced((*std::ranges::find(analysis_.kernelSources, path, &Source::path))->text(),
                                           "\r\n", "\n")));
        return text;
    }

    std::string headerText() const {
        BuiltIns builtIns = conversion_.builtIns;
        builtIns.hasTables = true;
        for (const auto& [sizes, name] : {std::pair(&builtIns.global, "GLOBAL"), {&builtIns.local, "LOCAL"}}) {
            for (size_t axis = 0; axis < sizes->size(); ++axis)
                (*sizes)[axis] = formatText("{}_WORKSIZE_{}", name, axis);
        }
        std::string text = "// OpenVINO's macros, in terms of the native ones.\n";
        const std::vector<int> tensors = tensorsWithMacros(analysis_);
        for (size_t i = 0; i < tensors.size(); ++i) {
            followNativeMacros(builtIns.tensors[i], tensors[i]);
            if (const std::string dims = builtIns.tensors[i].prefix + "_DIMS"; conversion_.vocabulary.reaches(dims))
                text += formatText("#undef {}\n", dims);
        }
        text += builtInPrelude(builtIns, conversion_.hasLongArrays, conversion_.ownMacros)
                    .reachableFrom(conversion_.vocabulary);
        for (const PastedDefine& define : conversion_.defines)
            text += staysLive(define) ? "" : define.line();
        return text;
    }

    std::string kernelName() const { return asName(analysis_.name) + ".cl"; }

    /// The reference and the data files, which the new layer gets copies of.
    std::set<fs::path> copiedFiles() const {
        std::set<fs::path> paths;
        for (const Port& port : analysis_.ports) {
            if (port.header)
                paths.insert(containerOf(port.file));
        }
        if (analysis_.reference)
            paths.insert(analysis_.reference->source->path());
        return paths;
    }

    std::string copyName(const fs::path& path) const {
        const std::set<fs::path> paths = copiedFiles();
        const auto namesakes = std::count_if(paths.begin(), paths.find(path), [&](const fs::path& other) {
            return other.filename() == path.filename();
        });
        return formatText("{}{}", namesakes == 0 ? "" : formatText("{}-", namesakes), path.filename().string());
    }

private:
    /// Whether a native <Define> means the same, so that the attribute can still be changed.
    static bool staysLive(const PastedDefine& define) {
        using Kind = Setting::Kind;
        const Kind kind = define.attribute ? define.attribute->kind : Kind::Text;
        return isName(define.name) &&
               (define.isArray ? kind == (define.value.starts_with("(int") ? Kind::IntList : Kind::FloatList)
                               : kind == Kind::Int || kind == Kind::Float || kind == Kind::Bool);
    }

    void followNativeMacros(TensorMacros& macros, int tensor) const {
        const auto named = [&](std::initializer_list<const char*> suffixes) {
            Texts names;
            for (const char* suffix : suffixes)
                names.push_back(formatText("{}_{}", macros.prefix, suffix));
            return names;
        };
        macros.lowerPadding = macros.upperPadding = Texts(4, "0");
        if (analysis_.ports[tensor].role == Role::Weights) {
            const std::string prefix = uppered(scope_.tensors[tensor].name), length = prefix + "_LENGTH";
            macros.type = prefix + "_TYPE";
            macros.dims = {"1", "1", "1", length};
            macros.pitches = {length, length, length, "1"};
            return;
        }
        macros.type.clear();
        macros.dims = named({"BATCH_NUM", "FEATURE_NUM", "SIZE_Y", "SIZE_X"});
        macros.pitches = named({"BATCH_PITCH", "FEATURE_PITCH", "Y_PITCH", "X_PITCH"});
    }

    std::string nativeForm(const XmlElement& element) const {
        Attributes attributes;
        for (const XmlAttribute& attribute : element.attributes)
            attributes.emplace_back(attribute.name, attribute.text());
        if (const auto port = std::ranges::find(analysis_.ports, &element, &Port::element);
            port != analysis_.ports.end())
            describePort(attributes, *port, scope_.tensors[port - analysis_.ports.begin()].storage);
        if (const auto setting = std::ranges::find(analysis_.settings, &element, &Setting::element);
            setting != analysis_.settings.end()) {
            if (setting->name == releaseSetting || setting->name == paddingSetting || setting->text.empty())
                return {};
            put(attributes, "value", valueAsSeen(*setting));
        }
        if (element.name == "Reference")
            put(attributes, "source", copyName(analysis_.reference->source->path()));
        return element.name == "Kernel" || element.name == "Launch" ? "" : tag(element.name, attributes, element.text);
    }

    /// Rounded as OpenVINO would, so that the numbers stay the same.
    std::string valueAsSeen(const Setting& setting) const {
        const bool isFloat = setting.kind == Setting::Kind::Float || setting.kind == Setting::Kind::FloatList;
        if (!isFloat || std::ranges::count(conversion_.defines, &setting, &PastedDefine::attribute) == 0)
            return setting.text;
        const std::string printed = printedAttribute(setting);
        Texts items;
        for (const std::string_view item : splitList(printed))
            items.push_back(formatNumber(parseNumber(item).value_or(0.0)));
        return joinItems(items, ",");
    }

    void describePort(Attributes& attributes, const Port& port, const Storage& storage) const {
        constexpr std::array layouts{"", "nhwc", "chwn", "hwcn"};
        put(attributes, "rank", "");
        if (port.role == Role::Input && (port.givenShape || port.isFileGiven))
            put(attributes, "shape", joinItems(storage.shape, ","));
        if (port.header)
            put(attributes, "file",
                copyName(containerOf(port.file)) + port.file.string().substr(containerOf(port.file).string().size()));
        put(attributes, "layout", layouts[static_cast<size_t>(storage.layout)]);
        if (storage.type != analysis_.type)
            put(attributes, "type", std::string(typeName(storage.type)));
        if (const XmlAttribute* size = port.element->find("size")) {
            put(attributes, "dim", inNativeNames(*size));
            put(attributes, "size", "");
        }
    }

    std::string kernelElement(const Texts& global, Texts local) const {
        std::string body;
        const auto addDefine = [&](const std::string& name, const std::string& value) {
            body += formatText("    {}\n", tag("Define", {{"name", name}, {"value", value}}));
        };
        for (const PastedDefine& define : conversion_.defines) {
            if (staysLive(define))
                addDefine(define.name, define.attribute->key());
        }
        const std::string header = headerText();
        for (const auto& [sizes, name] : {std::pair(&global, "GLOBAL"), {&local, "LOCAL"}}) {
            for (size_t axis = 0; axis < sizes->size(); ++axis) {
                if (const std::string macro = formatText("{}_WORKSIZE_{}", name, axis);
                    header.find(macro) != std::string::npos)
                    addDefine(macro, (*sizes)[axis]);
            }
        }
        Texts arguments;
        for (const Argument& argument : analysis_.launches[0].launch.arguments)
            arguments.push_back(nameOf(std::get<BufferArgument>(argument).buffer, false));
        local.resize(std::min(local.size(), global.size()));
        body += formatText("    {}\n", tag("Launch", {{"call", formatText("{}({})", analysis_.launches[0].launch.entry,
                                                                          joinItems(arguments, ", "))},
                                                      {"global", joinItems(global, ", ")},
                                                      {"local", joinItems(local, ", ")}}));
        const std::string opening = tag("Kernel", {{"source", kernelName()}, {"flags", flags()}});
        return formatText("  {}>\n{}  </Kernel>\n", opening.substr(0, opening.size() - 2), body);
    }

    /// Includes stay where they are.
    std::string flags() const {
        Texts flags;
        for (size_t i = 0; i < conversion_.flags.size(); ++i) {
            if (!conversion_.flags[i].starts_with("-I") && (i == 0 || conversion_.flags[i - 1] != "-I"))
                flags.push_back(conversion_.flags[i]);
        }
        std::set<fs::path> folders;
        for (const fs::path& folder : includeFolders(conversion_.flags, analysis_.file->source->path().parent_path()))
            folders.insert(folder);
        for (size_t i = 0;
             analysis_.kernelSources.size() > analysis_.kernelPaths.size() && i < analysis_.kernelPaths.size(); ++i)
            folders.insert(analysis_.kernelPaths[i].parent_path());
        for (const fs::path& folder : folders)
            flags.push_back("-I" + rebased(folder));
        for (std::string& flag : flags)
            flag = flag.find(' ') == std::string::npos ? flag : formatText("\"{}\"", flag);
        return joinItems(flags, " ");
    }

    Texts sizeRules(const char* name) const {
        if (!launch_.find(name))
            return name == std::string_view("global") ? Texts{nameOf(scope_.outputs[0], true) + ".size"} : Texts{};
        const std::string text = inNativeNames(*launch_.find(name));
        const auto items = splitList(text);
        return {items.begin(), items.end()};
    }

    /// X becomes out.w, and INPUT0_DIMS[2] becomes in.h.
    std::string inNativeNames(const XmlAttribute& attribute) const {
        const Tree& tree = *attribute.tree;
        std::vector<TextEdit> edits;
        const auto replace = [&](Span span, int tensor, int64_t axis) {
            edits.push_back({{span.begin - attribute.span.begin, span.end - attribute.span.begin},
                             axis < 0 ? "0" : formatText("{}.{}", nameOf(tensor, true), axisMembers[axis % 4])});
        };
        for (const Node& node : tree.nodes) {
            const size_t letter =
                node.name.size() == 1 ? std::string_view("BFYX").find(uppered(node.name)) : std::string_view::npos;
            if (node.kind == Node::Kind::Name && letter != std::string_view::npos)
                replace(node.span, conversion_.measured.tensor, conversion_.measured.axes[letter]);
            for (const int tensor :
                 node.kind == Node::Kind::Index ? tensorsWithMacros(analysis_) : std::vector<int>()) {
                if (tree[node.children[0]].name == macroPrefix(analysis_, tensor) + "_DIMS" &&
                    tree[node.children[1]].kind == Node::Kind::Literal)
                    replace(node.span, tensor, static_cast<int64_t>(toDouble(tree[node.children[1]].number)));
            }
        }
        return singleSpaced(withEdits(tree.source->text(attribute.span), edits));
    }

    /// Among several inputs, `in.h` would ask that all agree.
    std::string nameOf(int tensor, bool isMeasured) const {
        const std::string& name = scope_.tensors[tensor].name;
        const bool isOneOfSeveral =
            (name == "in" && scope_.inputs.size() > 1) || (name == "out" && scope_.outputs.size() > 1 && isMeasured);
        return analysis_.ports[tensor].role == Role::Weights ? "weights." + name : isOneOfSeveral ? name + "[0]" : name;
    }

    std::string rebased(const fs::path& path) const {
        return fs::absolute(path.empty() ? "." : path)
            .lexically_normal()
            .lexically_proximate(fs::absolute(folder_).lexically_normal())
            .string();
    }

    const Analysis& analysis_;
    const Scope& scope_;
    const Conversion& conversion_;
    fs::path folder_;
    const XmlElement& launch_;
};

} // namespace

Result<fs::path> convertToNative(const Analysis& analysis, const fs::path& folder) {
    if (!analysis.simpleGpu)
        return fail(code::usage, "this is a native layer already");
    if (!analysis.plan)
        return fail(code::incomplete, "the layer has errors; mend them before converting it");
    for (const ScopeTensor& tensor : analysis.scope.tensors) {
        if (tensor.storage.layout != Layout::Nchw && tensor.storage.shape.size() != 4)
            return fail(code::badDimension, "a native layer gives a layout only to 4 axes, and '{}' is {}", tensor.name,
                        formatShape(tensor.storage.shape));
    }
    const Converter converter(analysis, folder);
    const Attributes files{{converter.kernelName(), converter.kernelText()},
                           {headerName, converter.headerText()},
                           {"layer.xml", converter.layerText()}};
    std::error_code error;
    if (fs::exists(folder, error) && !fs::is_empty(folder, error))
        return fail(code::badFile, "'{}' exists already; choose a new or an empty folder", folder.string());
    fs::create_directories(folder, error);
    for (const fs::path& path : converter.copiedFiles()) {
        if (!fs::copy_file(path, folder / converter.copyName(path), error))
            return fail(code::badFile, "cannot copy '{}' to '{}': {}", path.string(), folder.string(), error.message());
    }
    for (const auto& [name, text] : files) {
        if (const auto written = writeBytes(folder / name, {text}); !written)
            return failureOf(written);
    }
    return folder / "layer.xml";
}

} // namespace ls::simplegpu
