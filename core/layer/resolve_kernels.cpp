#include "core/layer/activation.h"
#include "core/layer/double_literals.h"
#include "core/layer/includes.h"
#include "core/layer/resolver.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

constexpr uint64_t maxCubinBytes = 64 << 20;

struct KernelChoice {
    const XmlElement* element;
    std::filesystem::path path;
    std::optional<Language> language;
    std::vector<ElementType> types; ///< Empty for all of the layer's.
    bool applies = true;            ///< By its `if`.
};

KernelChoice readKernelChoice(Resolver& resolver, const XmlElement& element) {
    KernelChoice choice{&element, resolver.pathOf(element.value("source")), {}, resolver.readTypes(element)};
    constexpr std::array<std::string_view, 4> endings{".cl", ".cu", ".ptx", ".cubin"};
    const auto* ending = std::ranges::find(endings, lowered(choice.path.extension().string()));
    if (ending != endings.end())
        choice.language = static_cast<Language>(ending - endings.begin());
    else if (element.find("source"))
        resolver.error(element.spanOf("source"), code::badValue,
                       "a kernel's file must end in .cl, .cu, .ptx or .cubin");
    if (choice.language)
        resolver.orError(element.spanOf("source"),
                         *choice.language == Language::Cubin
                             ? stampOf(choice.path).transform([](auto) { return SourcePtr(); })
                             : resolver.files->text(choice.path));
    return choice;
}

/// If none suits the device, the first that suits the type: running it then says what is missing.
const KernelChoice* chooseKernel(Resolver& resolver, const std::vector<KernelChoice>& choices) {
    const Analysis& result = resolver.result;
    const auto suitsType = [&](const KernelChoice& c) {
        return c.applies && (c.types.empty() || std::ranges::count(c.types, result.type) > 0);
    };
    const auto suits = [&](const KernelChoice& c) {
        return suitsType(c) && c.language && runsOn(*c.language, result.overrides.backend.value_or(Backend::Cuda));
    };
    if (const auto preferred = result.overrides.kernel;
        preferred && *preferred < choices.size() && suits(choices[*preferred]))
        return &choices[*preferred];
    auto chosen = std::ranges::find_if(choices, suits);
    if (chosen == choices.end())
        chosen = std::ranges::find_if(choices, suitsType);
    if (chosen != choices.end())
        return &*chosen;
    if (const auto ruledOut = std::ranges::find(choices, false, &KernelChoice::applies); ruledOut != choices.end()) {
        if (!hasErrors(result.diagnostics))
            resolver.error(ruledOut->element->spanOf("if"), code::requirement,
                           "this is false, and no other kernel takes these inputs");
    } else if (!choices.empty() && std::ranges::count(result.types, result.type) > 0) {
        std::vector<ElementType> offered;
        for (const KernelChoice& choice : choices)
            offered.insert(offered.end(), choice.types.begin(), choice.types.end());
        resolver.error(choices[0].element->spanOf("types"), code::unsupportedType, "the kernels take {}, not {}",
                       joinItems(typeNames(offered), ", "), typeName(result.type));
    }
    return choices.empty() ? nullptr : choices.data();
}

void applyLayout(Resolver& resolver, const XmlElement& kernel) {
    const auto layoutOf = [&](const XmlElement& element) {
        return static_cast<Layout>(
            resolver.chooseWord(element, "layout", {"nchw", "nhwc", "chwn", "hwcn"}).value_or(0));
    };
    const Layout usual = layoutOf(kernel);
    auto stepping = resolver.evaluateSizes(kernel, "stepping", 1, code::badValue);
    if (stepping && (stepping->items.size() != 4 || std::ranges::max(integersOf(*stepping)) > maxTensorBytes)) {
        resolver.error(kernel.spanOf("stepping"), code::badValue, "stepping is four multiples, for n, c, h and w");
        stepping.reset();
    }
    for (size_t index = 0; index < resolver.result.ports.size(); ++index) {
        const Role role = resolver.result.ports[index].role;
        ScopeTensor& tensor = resolver.scope.tensors[index];
        if (tensor.lengthFrom)
            continue;
        Storage& storage = tensor.storage;
        const XmlElement& element = *resolver.result.ports[index].element;
        const Layout layout = element.find("layout") ? layoutOf(element) : usual;
        if ((role != Role::Input && role != Role::Output) || storage.shape.size() != 4 ||
            tensor.state != Binding::State::Ready)
            continue;
        storage.layout = layout;
        storage.padded = stepping ? integersOf(*stepping) : Shape();
        for (size_t axis = 0; axis < storage.padded.size(); ++axis)
            storage.padded[axis] *= (storage.shape[axis] + storage.padded[axis] - 1) / storage.padded[axis];
        if (const auto valid = checkShape(storage.padded, storage.type); !valid) {
            resolver.error(kernel.spanOf("stepping"), valid.error());
            storage.padded.clear();
        }
    }
    if (!resolver.scope.inputs.empty())
        resolver.scope.sharedInput.storage = resolver.scope.tensors[resolver.scope.inputs[0]].storage;
}

struct KernelBody {
    Macros macros;
    std::vector<LaunchSite> launches;
};

KernelBody resolveBody(Resolver& resolver, const KernelChoice& kernel) {
    applyLayout(resolver, *kernel.element);
    KernelBody body{Macros(kernel.language.value_or(Language::OpenCL)), {}};
    Scope::Names defined;
    bool hasLaunch = false;
    for (const XmlElement& child : kernel.element->children) {
        if (child.name == "Launch") {
            hasLaunch = true;
            if (auto launch = resolveLaunch(resolver, child))
                body.launches.push_back(std::move(*launch));
            continue;
        }
        const auto value = resolver.evaluate(child, "value").value;
        if (!resolver.declare(child, defined) || !value)
            continue;
        if (const auto added = body.macros.addValue(std::string(child.value("name")), *value); !added)
            resolver.error(child.spanOf("value"), added.error());
    }
    if (!hasLaunch && !resolver.result.file->hasGaps)
        resolver.error(kernel.element->nameSpan, code::incomplete, "<Kernel> needs a <Launch>");
    return body;
}

/// With f64 among the layer's types, the same source must keep its double literals.
bool mayNeedDoubles(const Analysis& analysis, const Program& program) {
    const auto hasDouble = [](const auto& types) { return std::ranges::contains(types, ElementType::F64); };
    return hasDouble(analysis.types) || std::ranges::any_of(analysis.ports, hasDouble, &Port::allowedTypes) ||
           std::ranges::any_of(analysis.scope.tensors,
                               [](const ScopeTensor& tensor) { return tensor.storage.type == ElementType::F64; }) ||
           std::ranges::contains(program.flags, "-cl-single-precision-constant");
}

void readProgramText(Resolver& resolver, const KernelChoice& kernel, Program& program) {
    const Span place = kernel.element->spanOf("source");
    if (program.language == Language::Cubin) {
        program.text = resolver.orError(place, readBytes(kernel.path, maxCubinBytes)).value_or("");
        return;
    }
    const auto source = resolver.files->text(kernel.path);
    if (!source)
        return;
    resolver.result.kernelSources = {*source};
    if (program.language == Language::Ptx) {
        program.text = (*source)->text();
    } else if (auto expanded = resolver.orError(
                   place,
                   expandIncludes({*source}, includeFolders(program.flags, resolver.pathOf("")),
                                  describeMacros(resolver.layer(), *kernel.element, program.flags), *resolver.files))) {
        if (!mayNeedDoubles(resolver.result, program))
            resolver.result.diagnostics.append_range(
                findDoubleLiterals(*expanded, program.language == Language::OpenCL));
        program.text = std::move(expanded->text);
        resolver.result.kernelSources = std::move(expanded->sources);
    }
}

/// An entry that the source cannot even spell is wrong whatever the compiler does.
void checkEntries(Resolver& resolver, const KernelBody& body, const CTokens& tokens, const Vocabulary& vocabulary) {
    for (const LaunchSite& launch : body.launches) {
        if (vocabulary.reaches(launch.launch.entry))
            continue;
        std::vector<std::string> kernels;
        for (const KernelDefinition& definition :
             resolver.suggests() ? findKernels(tokens) : std::vector<KernelDefinition>())
            kernels.emplace_back(tokens[definition.name].text);
        resolver.result.diagnostics.push_back(unknownEntry(resolver.result.file->source, *launch.element, kernels));
    }
}

std::string preludeOf(Resolver& resolver, KernelBody& body, const std::vector<Activation>& activations,
                      const Vocabulary& vocabulary) {
    const Scope& scope = resolver.scope;
    body.macros.addLayerTensors(scope, vocabulary);
    body.macros.addUnitType(resolver.result.type);
    for (const Activation& activation : activations)
        addActivationMacros(body.macros, activation, scope.tensors[scope.outputs[0]].storage.type == ElementType::F64);
    return body.macros.prelude.reachableFrom(vocabulary);
}

void makePlan(Resolver& resolver, KernelBody& body, Program program, const std::vector<Activation>& activations,
              std::vector<Buffer> buffers) {
    const bool isSource = program.language == Language::OpenCL || program.language == Language::Cuda;
    const std::string source = isSource ? program.text : "";
    const CTokens tokens = tokenizeC(source);
    Vocabulary vocabulary;
    vocabulary.add(tokens);
    for (const std::string& flag : program.flags)
        vocabulary.add(tokenizeC(flag));
    if (!source.empty())
        checkEntries(resolver, body, tokens, vocabulary);
    if (hasErrors(resolver.result.diagnostics))
        return;

    Plan plan{.buffers = std::move(buffers)};
    for (size_t index = 0; index < plan.buffers.size(); ++index)
        plan.buffers[index].storage = resolver.scope.tensors[index].storage;
    for (const LaunchSite& launch : body.launches) {
        plan.launches.push_back(launch.launch);
        if (std::ranges::count(program.entries, launch.launch.entry) == 0)
            program.entries.push_back(launch.launch.entry);
    }
    if (isSource)
        program.text = preludeOf(resolver, body, activations, vocabulary) + source;
    plan.programs.push_back(std::move(program));
    planActivation(activations[0], resolver.scope.outputs[0],
                   std::ranges::any_of(body.launches, &LaunchSite::isPassedAct), tokens, plan);
    resolver.result.plan = std::move(plan);
}

} // namespace

Diagnostic unknownEntry(const SourcePtr& source, const XmlElement& launch, const std::vector<std::string>& kernels) {
    const Tree& tree = *launch.find("call")->tree;
    const Node& call = tree[tree.root()];
    Diagnostic diagnostic =
        errorAt(source, call.nameSpan, {code::unknownName, formatText("there is no kernel '{}'", call.name)});
    suggest(diagnostic, kernels);
    if (!diagnostic.fix && !kernels.empty())
        diagnostic.message += formatText("; the source has {}", joinItems(kernels, ", "));
    if (!diagnostic.fix && kernels.size() == 1)
        diagnostic.fix = Fix{"Change to " + kernels[0], {call.nameSpan, kernels[0]}};
    return diagnostic;
}

void resolveKernels(Resolver& resolver, std::optional<std::vector<Buffer>> buffers) {
    Analysis& result = resolver.result;
    std::vector<KernelChoice> choices;
    for (const XmlElement& element : resolver.layer().children) {
        if (element.name == "Kernel")
            choices.push_back(readKernelChoice(resolver, element));
    }
    for (KernelChoice& choice : choices) {
        choice.applies = !buffers || resolver.applies(*choice.element);
        if (choice.language)
            result.kernelPaths.push_back(choice.path);
    }
    const KernelChoice* chosen = chooseKernel(resolver, choices);
    if (!chosen) {
        if (!result.file->hasGaps)
            resolver.error(resolver.layer().nameSpan, code::incomplete, "a layer needs a <Kernel>");
        return;
    }
    Program program{chosen->language.value_or(Language::OpenCL), {}, splitWords(chosen->element->value("flags")), {}};
    if (chosen->language) {
        result.kernelPath = chosen->path;
        readProgramText(resolver, *chosen, program);
    }
    result.kernel = chosen->element;
    if (!buffers || !chosen->applies)
        return;

    const std::vector<Activation> activations = resolveActivations(resolver);
    // The others first, for their errors: the scope must end up with the chosen kernel's layout.
    for (const KernelChoice& choice : choices) {
        if (&choice != chosen && choice.applies)
            resolveBody(resolver, choice);
    }
    KernelBody body = resolveBody(resolver, *chosen);
    result.launches = body.launches;
    makePlan(resolver, body, std::move(program), activations, std::move(*buffers));
}

} // namespace ls
