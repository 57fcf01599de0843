#include "core/export/variants.h"

#include "core/device/device.h"
#include "core/export/rules_code.h"
#include "core/layer/resolver.h"
#include "core/run/faults.h"
#include "core/tensor/npy.h"
#include "core/text/strings.h"
#include "core/translation/portable.h"

#include <algorithm>

namespace ls {
namespace {

constexpr size_t mostVariants = 256;

std::vector<Overrides> choicesOfTypes(const Analysis& example) {
    std::vector<Overrides> choices;
    for (const ElementType type : example.overrides.type ? std::vector{example.type} : example.types) {
        choices.push_back(example.overrides);
        choices.back().type = type;
    }
    for (size_t input = 0; input < example.scope.inputs.size(); ++input) {
        const size_t known = choices.size();
        for (const ElementType type : example.ports[example.scope.inputs[input]].allowedTypes) {
            for (size_t i = 0; i < known && type != example.scope.tensors[example.scope.inputs[input]].storage.type &&
                               choices.size() <= mostVariants;
                 ++i) {
                choices.push_back(Overrides(choices[i]));
                choices.back().inputTypes[toText(input)] = type;
            }
        }
    }
    return choices;
}

/// Such as "f32", or "f32-i64" where an input has types of its own.
std::string typesName(const Analysis& analysis) {
    std::string name(typeName(analysis.type));
    for (const int index : analysis.scope.inputs) {
        if (!analysis.ports[index].allowedTypes.empty())
            name += formatText("-{}", typeName(analysis.scope.tensors[index].storage.type));
    }
    return name;
}

/// The files with the `if` of every <Kernel> made true, and every place in the XML where it was.
Files withEveryKernelOffered(const Exporter& exporter) {
    std::string text = exporter.example.file->source->text();
    for (const XmlElement* kernel : kernelElements(exporter.example)) {
        if (const XmlAttribute* condition = kernel->find("if")) {
            std::replace_if(&text[condition->span.begin], &text[condition->span.end], std::not_fn(isBlank), ' ');
            text[condition->span.begin] = '1';
        }
    }
    Files files = exporter.files;
    files.setOpenText(exporter.path, std::move(text));
    return files;
}

Diagnostics addVariant(const AnalysisPtr& analysis, Backend backend, Variants& variants) {
    const auto refusal = [&](const char* message) {
        return Diagnostics{
            errorAt(analysis->file->source, analysis->kernel->spanOf("source"), {portabilityCode, message})};
    };
    const std::vector<Program>& programs = analysis->plan->programs;
    if (!runsOn(programs[0].language, backend))
        return refusal("this kernel runs only on CUDA");
    if (programs[0].language > Language::Cuda)
        return refusal("a compiled kernel does not tell the types of its parameters; export needs its source");
    const std::string name =
        typesName(*analysis) + (kernelIndex(*analysis) > 0 ? formatText("-kernel{}", kernelIndex(*analysis)) : "");
    const auto program = variants.add(name, programs[0], programTextOf(*analysis), backend);
    if (!program)
        return diagnose(Fault{code::compile, program.error().message, Fault::Place::Program}, *analysis);
    Variant& variant = variants.all.emplace_back(Variant{backend, analysis, *program});
    if (programs.size() > 1)
        variant.activationPass = *variants.add(name + "-activation", programs[1], {programs[1].text, "", {}}, backend);
    return {};
}

void translateProgram(const Program& example, ExportedProgram& exported) {
    translateToCuda(example); // what only other shapes and settings reach is refused when they compile
    ProgramText& text = exported.text;
    VariableMacros variables;
    std::string listTypeMacro;
    for (const auto& [name, line] : text.macros) {
        // Which of a tensor's and a list's macros exist may depend on the call.
        const bool mayBeAbsent =
            name.contains("_LAYOUT_") || name.contains("_SIZE") || name.ends_with("_NUM") || name.starts_with("INPUT");
        variables[name] = line.starts_with("#define") && !mayBeAbsent;
        if (line.starts_with(formatText("#define {} global const ", name)))
            listTypeMacro = replaced(name, "_PARAMETERS", "_TYPE");
    }
    const std::string listType = listTypeMacro.empty() ? "" : formatText("typedef {} ls_listed_type;\n", listTypeMacro);
    PortableProgram translated =
        translateToCuda({example.language, text.head + listType + text.body, example.flags, {}}, variables);
    text.head = translated.head + (listType.empty() ? "" : formatText("#define {} ls_listed_type\n", listTypeMacro));
    text.body = std::move(translated.body);
    // For signature.cu, which cannot name a type that is absent.
    text.body += text.head.contains("struct half") ? "#define LS_HAS_HALF\n" : "";
    text.body += text.body.contains("} ls_bf16;") ? "#define LS_HAS_BF16\n" : "";
    text.body += text.head.contains("struct ls_local_pointer") ? "#define LS_TAKES_LOCAL_POINTER\n" : "";
    exported.options = std::move(translated.options);
    exported.guardsBounds = translated.guardsBounds;
}

/// Whether our pass is needed is decided once, from the launches that run.
void refuseActivationOfSomeLaunches(Exporter& exporter, const Analysis& analysis) {
    const auto passesAct = [](const XmlElement& child) {
        return child.find("call") && std::ranges::count(child.find("call")->tree->nodes, "act", &Node::name) > 0;
    };
    const bool mayActivate = std::ranges::any_of(analysis.kernel->children, passesAct) ||
                             analysis.plan->programs[0].text.find("#define ACTIVATION(") != std::string::npos;
    for (const XmlElement& launch : analysis.kernel->children) {
        if (mayActivate && launch.find("if") && itemsOf(analysis.scope.activation.value)[0].isTrue())
            exporter.refuse(launch.spanOf("if"),
                            "exported code cannot tell whether a conditional launch applies the activation");
    }
}

std::string spelledList(const Spelling& spelling, const std::vector<std::string>& words) {
    std::vector<std::string> literals(words.size());
    std::ranges::transform(words, literals.begin(), stringLiteral);
    return spelling.listOf(literals);
}

Fields declarationFields(const Analysis& analysis, int index, bool isFixed) {
    constexpr std::array roles{"input", "weights", "output", "scratch"};
    const Port& port = analysis.ports[index];
    const Scope& scope = analysis.scope;
    const size_t rank = scope.tensors[index].storage.shape.size();
    const auto ranks = port.element->find("rank") && !isFixed ? *parseRange(port.element->value("rank"), 0, maxRank)
                                                              : std::pair(rank, rank);
    const bool isList = std::ranges::count(scope.listedInputs(), index) > 0;
    const size_t count = isList ? scope.listedInputs().size() : 1;
    const auto counts =
        isList && !isFixed ? std::pair(scope.inputList->least, scope.inputList->most) : std::pair(count, count);
    return {{{"fields", formatText("{}, \"{}\", {}, {}, {}, {}",
                                   stringLiteral(isList ? scope.inputList->name : scope.tensors[index].name),
                                   roles[static_cast<size_t>(port.role)], ranks.first, ranks.second, counts.first,
                                   counts.second)}}};
}

Fields variantFields(const Variant& variant, const Spelling& spelling) {
    const Analysis& analysis = *variant.analysis;
    std::vector<std::string> types;
    for (const int index : declaredTensors(analysis))
        types.emplace_back(typeName(analysis.scope.tensors[index].storage.type));
    return {{{"fields", formatText("\"{}\", \"{}\", {}, {}, {}, {}, {}", lowered(backendName(variant.backend)),
                                   typeName(analysis.type), spelledList(spelling, types), kernelIndex(analysis),
                                   variant.program, variant.activationPass,
                                   spelling.truth(variant.activationPass >= 0 &&
                                                  !analysis.plan->launches.back().unlessKernel.empty()))}}};
}

Fields settingFields(const Setting& setting, const Spelling& spelling, Identifiers& identifiers) {
    // In the order of Setting::Kind: C++, Python, and PyTorch's schema.
    constexpr std::array<std::array<const char*, 3>, 10> types{{{"int64_t", "int", "SymInt"},
                                                                {"double", "float", "float"},
                                                                {"bool", "bool", "bool"},
                                                                {"std::string", "str", "str"},
                                                                {"std::vector<double>", "Sequence[float]", "float[]"},
                                                                {"std::vector<double>", "Sequence[float]", "float[]"},
                                                                {"Shape", "Sequence[int]", "SymInt[]"},
                                                                {"Shape", "Sequence[int]", "SymInt[]"},
                                                                {"std::vector<double>", "Sequence[float]", "float[]"},
                                                                {"std::string", "str", "str"}}};
    const auto& [cpp, python, schema] = types.at(static_cast<size_t>(setting.kind));
    const std::string detail = setting.kind == Setting::Kind::Size     ? "x, y and perhaps z"
                               : setting.kind == Setting::Kind::Color  ? "red, green and blue, from 0 to 1"
                               : setting.kind == Setting::Kind::Point  ? "x and y, from 0 to 1"
                               : setting.kind == Setting::Kind::Choice ? joinItems(setting.choices, ", ")
                               : setting.min && setting.max
                                   ? formatText("{} to {}", toText(*setting.min), toText(*setting.max))
                                   : "";
    Fields fields{{{"name", identifiers.of(setting.key())},
                   {"cpp_type", cpp},
                   {"python_type", python},
                   {"schema_type", schema},
                   {"value", spelling.given(setting)},
                   {"legend", commentText(setting.legend + (detail.empty() ? "" : ": " + detail))}}};
    fields.showIf("is_list", std::holds_alternative<List>(setting.value));
    return fields;
}

/// The weights that the layer ran with in the workbench, since those in a file are part of it.
void addWeights(Exporter& exporter, Identifiers& identifiers, Fields& fields) {
    const Analysis& example = exporter.example;
    for (const int index : example.scope.weights) {
        const Buffer& buffer = example.plan->buffers[index];
        fields.sections["weights"].push_back({{{"name", identifiers.of("weights." + buffer.name)}}});
        const auto* data = std::get_if<HostData>(&buffer.contents);
        if (!data)
            continue;
        auto tensor = loadData(example.recipes.at(data->key));
        if (!tensor) {
            exporter.add(errorAt(example.file->source, example.ports[index].element->tagSpan(), tensor.error()));
            continue;
        }
        const Tensor saved = converted(
            std::move(*tensor), buffer.storage.type == ElementType::BF16 ? ElementType::F32 : buffer.storage.type);
        exporter.outcome.files[formatText("weights/{}.npy", buffer.name)] =
            npyHeader(saved.type, saved.shape)
                .append(reinterpret_cast<const char*>(saved.data.data()), saved.data.size());
        fields.showIf("has_weight_files", true);
    }
}

} // namespace

int kernelIndex(const Analysis& analysis) {
    const auto kernels = kernelElements(analysis);
    return static_cast<int>(std::ranges::find(kernels, analysis.kernel) - kernels.begin());
}

bool Variants::has(Backend backend) const {
    return std::ranges::count(all, backend, &Variant::backend) > 0;
}

std::set<int> Variants::kernels() const {
    std::set<int> indices;
    for (const Variant& variant : all)
        indices.insert(kernelIndex(*variant.analysis));
    return indices;
}

Result<int> Variants::add(const std::string& name, const Program& program, ProgramText text, Backend backend) {
    ExportedProgram added{name, std::move(text), program.flags,
                          backend == Backend::Cuda && program.language == Language::OpenCL};
    if (added.isTranslated) {
        try {
            translateProgram(program, added);
        } catch (const FaultError& error) {
            return fail(code::compile, "{}", error.fault.message);
        }
    }
    if (backend == Backend::Cuda)
        added.text.body += exportResource("signature.cu");
    programs.push_back(std::move(added));
    return static_cast<int>(programs.size()) - 1;
}

std::vector<AnalysisPtr> analysesByType(Exporter& exporter, Backend backend) {
    std::vector<Overrides> choices = choicesOfTypes(exporter.example);
    if (choices.size() > mostVariants) {
        exporter.refuse(exporter.layer().spanOf("types"),
                        "the types allow more than {} kernels; choose one with --type", mostVariants);
        choices.resize(1);
    }
    std::vector<AnalysisPtr> analyses;
    Files files = withEveryKernelOffered(exporter);
    const auto kernels = kernelElements(exporter.example);
    for (Overrides& overrides : choices) {
        overrides.backend = backend;
        for (int kernel = 0; kernel < std::ssize(kernels); ++kernel) {
            overrides.kernel = kernel;
            auto analysis = std::make_shared<Analysis>(analyse(exporter.path, files, overrides));
            const bool isIt = analysis->kernel && kernelIndex(*analysis) == kernel;
            const auto error = std::ranges::find(analysis->diagnostics, Severity::Error, &Diagnostic::severity);
            if (!analysis->plan)
                exporter.note(error->span, "{} is left out, since the example fails with it: {}", typesName(*analysis),
                              error->message);
            else if (isIt)
                analyses.push_back(std::move(analysis));
            if (isIt && !kernels[kernel]->find("if")) // no later one is ever chosen
                break;
        }
    }
    return analyses;
}

void addVariants(Exporter& exporter, Backend backend, bool hasOtherBackend, Variants& variants) {
    for (const AnalysisPtr& analysis : analysesByType(exporter, backend)) {
        refuseActivationOfSomeLaunches(exporter, *analysis);
        for (Diagnostic& diagnostic : addVariant(analysis, backend, variants)) {
            diagnostic.code = portabilityCode;
            diagnostic.message = replaced(diagnostic.message, "; choose an OpenCL device", "");
            if (hasOtherBackend) {
                diagnostic.severity = Severity::Warning;
                diagnostic.message += formatText(", so the export does not run it on {}", backendName(backend));
            }
            exporter.add(std::move(diagnostic));
        }
    }
}

Fields layerFields(Exporter& exporter, const Variants& variants, const Spelling& spelling, Identifiers& identifiers) {
    const Analysis& example = exporter.example;
    Fields fields{{{"package", snakeCase(example.name) + "_layer"},
                   {"title", commentText(example.name)},
                   {"description", commentText(example.description)}}};
    for (const Setting& setting : example.settings) {
        if (!exporter.fixedSettings.contains(setting.key()))
            fields.sections["settings"].push_back(settingFields(setting, spelling, identifiers));
    }
    addWeights(exporter, identifiers, fields);
    for (const int index : declaredTensors(example))
        fields.sections["tensors"].push_back(declarationFields(example, index, exporter.fixesRanks));
    for (const Variant& variant : variants.all)
        fields.sections["variants"].push_back(variantFields(variant, spelling));
    for (const ExportedProgram& program : variants.programs) {
        std::vector<std::string> macros;
        macros.reserve(program.text.macros.size());
        for (const auto& [name, line] : program.text.macros)
            macros.push_back(name);
        fields.sections["programs"].push_back(
            {{{"name", program.name},
              {"macros", spelledList(spelling, macros)},
              {"options", spelledList(spelling, program.options)},
              {"flags", spelling.truth(program.isTranslated) + ", " + spelling.truth(program.guardsBounds)}}});
    }
    fields.texts["rules"] =
        rulesCode(exporter, spelling, identifiers, variants.programs.empty() ? std::set<int>() : variants.kernels());
    fields.showIf("needs_type", std::ranges::all_of(example.scope.inputs, [&](int index) {
                      return example.ports[index].element->find("type");
                  }));
    return fields;
}

} // namespace ls
