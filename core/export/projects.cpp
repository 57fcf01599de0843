#include "core/export/rules_code.h"
#include "core/export/variants.h"
#include "core/export/vectors.h"
#include "core/export/verification.h"
#include "core/text/strings.h"

#include <algorithm>

// The targets that carry their own launcher: a C++ project and a PyTorch package.
namespace ls {
namespace {

/// Adds the tests' cases, each of which also shows that one kernel's text serves every shape and setting.
void addTestCases(Exporter& exporter, const Variants& variants, const std::string& fileName, const Spelling& spelling,
                  Identifiers& identifiers, Fields& fields) {
    const auto isCarried = [&](const Analysis& analysis) {
        const auto hasSameTypes = [&](const Variant& variant) {
            const auto typeIn = [](const Analysis& each) {
                return [&each](int index) { return each.scope.tensors[index].storage.type; };
            };
            return variant.analysis->type == analysis.type &&
                   std::ranges::equal(declaredTensors(*variant.analysis), declaredTensors(analysis), {},
                                      typeIn(*variant.analysis), typeIn(analysis));
        };
        for (const Variant& variant : variants.all) {
            if (hasSameTypes(variant) && variant.analysis->kernel->nameSpan == analysis.kernel->nameSpan &&
                programTextOf(*variant.analysis).head != programTextOf(analysis).head)
                exporter.refuse(analysis.kernel->spanOf("source"),
                                "this kernel uses a macro that exported code cannot make for every shape");
        }
        return std::ranges::any_of(variants.all, hasSameTypes);
    };
    addVectors(exporter, makeVectors(exporter, isCarried), fileName, spelling, identifiers, fields);
}

/// The translator leaves some of what lies outside the portable subset for NVRTC to refuse.
void dropCudaIfItDoesNotCompile(Exporter& exporter, Variants& variants) {
    std::set<int> tried;
    Diagnostics found;
    for (const Variant& variant : variants.all) {
        if (variant.backend == Backend::Cuda && tried.insert(kernelIndex(*variant.analysis)).second)
            std::ranges::move(exporter.runner.compileWithoutDevice(*variant.analysis).diagnostics,
                              std::back_inserter(found));
    }
    for (Diagnostic& diagnostic : found) {
        if (diagnostic.code != code::compile || diagnostic.severity != Severity::Error)
            continue;
        if (variants.has(Backend::OpenCL)) {
            diagnostic.severity = Severity::Warning;
            diagnostic.message += "; so the export does not run on CUDA";
        }
        diagnostic.code = portabilityCode;
        exporter.add(std::move(diagnostic));
        std::erase_if(variants.all, [](const Variant& variant) { return variant.backend == Backend::Cuda; });
    }
}

/// Leaves the export with no source that it cannot run, and with no directory of this machine among its flags.
void pruneProgramList(Variants& variants) {
    std::vector<ExportedProgram> used;
    for (Variant& variant : variants.all) {
        for (int* index : {&variant.program, &variant.activationPass}) {
            if (*index < 0)
                continue;
            used.push_back(std::move(variants.programs[std::exchange(*index, static_cast<int>(used.size()))]));
            used.back().options = removeIncludeFlags(std::move(used.back().options));
        }
    }
    variants.programs = std::move(used);
}

void finishVariants(Exporter& exporter, Variants& variants) {
    dropCudaIfItDoesNotCompile(exporter, variants);
    verifyVariants(exporter, variants.all);
    pruneProgramList(variants);
}

std::string literalLines(std::string_view text) {
    std::string lines = text.empty() ? " \"\"" : "";
    for (size_t end = 0; !text.empty(); text.remove_prefix(end)) {
        end = std::min(text.find('\n'), text.size() - 1) + 1;
        lines += "\n    " + stringLiteral(text.substr(0, end));
    }
    return lines;
}

/// Most programs share their source, so each text stands once.
void addProgramTexts(const Variants& variants, Fields& fields) {
    std::map<std::string, std::string> names;
    const auto nameOf = [&](const std::string& text) {
        const auto [entry, isNew] = names.try_emplace(text, formatText("text{}", names.size()));
        if (isNew)
            fields.sections["texts"].push_back({{{"name", entry->second}, {"lines", literalLines(text)}}});
        return entry->second;
    };
    for (size_t index = 0; index < variants.programs.size(); ++index) {
        auto& texts = fields.sections["programs"][index].texts;
        texts["head"] = nameOf(variants.programs[index].text.head);
        texts["body"] = nameOf(variants.programs[index].text.body);
    }
}

bool hasFloatOutput(const Variant& variant) {
    const Scope& scope = variant.analysis->scope;
    return std::ranges::any_of(scope.outputs,
                               [&](int index) { return traits(scope.tensors[index].storage.type).isFloat; });
}

void addPythonSignature(const Analysis& example, Identifiers& identifiers, Fields& fields) {
    for (const int index : declaredTensors(example)) {
        if (example.ports[index].role != Role::Input)
            continue;
        const std::string key = keyOfTensor(example, index);
        const size_t position = fields.sections["inputs"].size();
        Fields& input = fields.sections["inputs"].emplace_back(
            Fields{{{"name", identifiers.of(!key.empty()    ? key
                                            : position == 0 ? "unnamed.input"
                                                            : formatText("unnamed.input{}", position))}}});
        input.showIf("is_list", std::ranges::count(example.scope.listedInputs(), index) > 0);
    }
    const size_t outputs = example.scope.outputs.size();
    const auto repeated = [&](const char* word) { return joinItems(std::vector(outputs, word), ", "); };
    fields.texts["schema_result"] = outputs == 1 ? "Tensor" : "(" + repeated("Tensor") + ")";
    fields.texts["python_result"] = outputs == 1 ? "torch.Tensor" : "tuple[" + repeated("torch.Tensor") + "]";
    fields.texts["function"] = identifiers.of("function." + snakeCase(example.name));
    fields.texts["docstring"] =
        stringLiteral(example.name + (example.description.empty() ? "" : ": " + example.description));
    fields.texts["type"] = typeName(example.type);
    fields.showIf("needs_device", example.scope.inputs.empty() && example.scope.weights.empty());
    fields.showIf("has_keywords", !fields.sections["settings"].empty() || !fields.sections["needs_type"].empty());
}

} // namespace

void exportCppProject(Exporter& exporter) {
    Variants variants;
    addVariants(exporter, Backend::OpenCL, true, variants);
    addVariants(exporter, Backend::Cuda, variants.has(Backend::OpenCL), variants);
    finishVariants(exporter, variants);
    std::vector<Fields> storagePrograms;
    for (const Backend backend : {Backend::OpenCL, Backend::Cuda}) {
        if (variants.has(backend))
            storagePrograms.push_back(
                {{{"backend", lowered(backendName(backend))},
                  {"program", toText(*variants.add("storage", {}, {exportResource("storage.cl"), "", {}}, backend))}}});
    }
    Identifiers identifiers;
    Fields fields = layerFields(exporter, variants, cppSpelling, identifiers);
    if (exporter.hasFailed())
        return;
    fields.sections["storage_programs"] = std::move(storagePrograms);
    fields.showIf("has_launch", true);
    fields.showIf("has_opencl", variants.has(Backend::OpenCL));
    fields.showIf("has_cuda", variants.has(Backend::Cuda));
    addProgramTexts(variants, fields);
    for (const Variant& variant : variants.all)
        exporter.outcome.carried.addKernelSources(*variant.analysis,
                                                  formatText("include/{}_kernels.h", fields.texts["package"]));
    addTestCases(exporter, variants, "test/vectors.bin", cppSpelling, identifiers, fields);
    addProjectFiles(exporter, "cpp", fields);
}

void exportPyTorchPackage(Exporter& exporter) {
    Variants variants;
    addVariants(exporter, Backend::Cuda, false, variants);
    finishVariants(exporter, variants);
    Identifiers identifiers;
    Fields fields = layerFields(exporter, variants, pythonSpelling, identifiers);
    if (exporter.hasFailed())
        return;
    addPythonSignature(exporter.example, identifiers, fields);
    const auto getFileName = [&](const ExportedProgram& program) {
        return formatText("{}/kernels/{}.cu", fields.texts["package"], program.name);
    };
    for (const ExportedProgram& program : variants.programs)
        exporter.outcome.files[getFileName(program)] =
            program.text.head + std::string(macrosMarker) + program.text.body;
    for (const Variant& variant : variants.all)
        exporter.outcome.carried.addKernelSources(*variant.analysis, getFileName(variants.programs[variant.program]));
    fields.showIf("has_float_output", std::ranges::any_of(variants.all, hasFloatOutput));
    addTestCases(exporter, variants, "tests/vectors.bin", pythonSpelling, identifiers, fields);
    addProjectFiles(exporter, "pytorch", fields);
}

} // namespace ls
