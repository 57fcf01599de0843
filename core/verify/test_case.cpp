#include "core/verify/test_case.h"

#include "core/layer/edits.h"
#include "core/simplegpu/simple_gpu.h"

#include <algorithm>

namespace ls {
namespace {

/// Tiny and huge stop where squares and sums still fit the type.
Fill fillFor(DataKind kind, ElementType type) {
    const bool isNarrow = type == ElementType::F16;
    switch (kind) {
    case DataKind::Unit: return {Fill::Kind::Uniform, 0.0, 1.0};
    case DataKind::Tiny: return {Fill::Kind::Uniform, isNarrow ? -1e-2 : -1e-6, isNarrow ? 1e-2 : 1e-6};
    case DataKind::Huge: return {Fill::Kind::Uniform, isNarrow ? -100.0 : -1e4, isNarrow ? 100.0 : 1e4};
    case DataKind::Constant: return {Fill::Kind::Constant, 0.7, {}};
    default: return {};
    }
}

std::string textOf(const Fill& fill) {
    if (fill.kind == Fill::Kind::Uniform)
        return formatText("uniform({}, {})", formatNumber(fill.low), formatNumber(fill.high));
    return fill.kind == Fill::Kind::Constant ? formatNumber(fill.low) : "normal";
}

bool keepsItsFile(const Analysis& analysis, int index) {
    const Port& port = analysis.ports[index];
    return port.header && !port.header->isPicture && !traits(port.header->type).isFloat && !port.element->find("fill");
}

void generateInputs(Analysis& analysis, DataKind kind) {
    for (const int index : analysis.scope.inputs) {
        if (keepsItsFile(analysis, index))
            continue;
        Buffer& buffer = analysis.plan->buffers[index];
        const auto* data = std::get_if<HostData>(&buffer.contents);
        const Fill own = data ? analysis.recipes.at(data->key).fill : std::get<Fill>(buffer.contents);
        Fill fill = analysis.ports[index].element->find("fill") || !traits(buffer.storage.type).isFloat
                        ? own
                        : fillFor(kind, buffer.storage.type);
        fill.seed = own.seed;
        buffer.contents = fill;
    }
}

/// The port that the example has at this position, or that a longer list would copy.
int portOf(const Analysis& analysis, size_t input) {
    return analysis.scope.inputs[std::min(input, analysis.scope.inputs.size() - 1)];
}

bool followsOtherInputs(const Port& input) {
    const XmlAttribute* shape = input.element->find("shape");
    return shape && shape->tree && std::ranges::count(shape->tree->nodes, Node::Kind::Member, &Node::kind) > 0;
}

bool setsValue(const Overrides& overrides, const std::string& key) {
    return overrides.values.contains(key) || overrides.values.contains(key.substr(key.starts_with('@') ? 1 : 0));
}

} // namespace

Subject::Subject(std::filesystem::path layer, Files files, const Overrides& overrides)
    : path_(std::move(layer)), files_(std::move(files)), example_(analyseWith(overrides)) {}

AnalysisPtr Subject::analyseWith(const Overrides& overrides) {
    return std::make_shared<Analysis>(analyse(path_, files_, overrides));
}

TestCase caseOf(const Analysis& analysis) {
    TestCase result{.type = analysis.type};
    for (const int index : analysis.scope.inputs)
        result.shapes.push_back(analysis.scope.tensors[index].storage.shape);
    return result;
}

bool Subject::isPinned(size_t input) const {
    return keepsItsFile(*example_, portOf(*example_, input)) ||
           (example_->simpleGpu && example_->simpleGpu->hasFixedOutput);
}

TestCase Subject::followed(TestCase testCase) {
    Overrides overrides = overridesFor(testCase);
    size_t freed = 0;
    for (size_t input = 0; input < example_->scope.inputs.size() - example_->scope.listedInputs().size(); ++input) {
        if (followsOtherInputs(example_->ports[portOf(*example_, input)]))
            freed += overrides.shapes.erase(toText(input));
    }
    if (const AnalysisPtr analysis = freed > 0 ? analyseWith(overrides) : nullptr; analysis && analysis->plan)
        testCase.shapes = caseOf(*analysis).shapes;
    return testCase;
}

std::vector<TestCase> Subject::statedCases(Diagnostics& warnings) {
    const Overrides& given = example_->overrides;
    std::vector cases{caseOf(*example_)};
    for (Overrides stated : example_->cases) {
        if (std::ranges::any_of(stated.values, [&](const auto& value) { return setsValue(given, value.first); }))
            continue;
        const auto values = stated.values;
        stated.values.insert(given.values.begin(), given.values.end());
        stated.type = example_->type;
        stated.backend = given.backend;
        const AnalysisPtr analysis = analyseWith(stated);
        const TestCase testCase{caseOf(*analysis).shapes, analysis->type, values, DataKind::Signed};
        if (analysis->plan && prepare(testCase)->plan) {
            cases.push_back(testCase);
        } else if (!analysis->plan && given.values.empty()) {
            Diagnostic& warning =
                warnings.emplace_back(*std::ranges::min_element(analysis->diagnostics, {}, &Diagnostic::severity));
            warning.message =
                formatText("a <Case> ({}) was left out: {}", describe(testCase, *analysis), warning.message);
            warning.severity = Severity::Warning;
            warning.code = code::skippedCheck;
        }
    }
    return cases;
}

Overrides Subject::overridesFor(const TestCase& testCase) const {
    Overrides overrides = example_->overrides;
    overrides.type = testCase.type;
    overrides.kernel = testCase.kernel;
    for (const auto& [input, type] : testCase.inputTypes)
        overrides.inputTypes[toText(input)] = type;
    for (const auto& [key, value] : testCase.values)
        overrides.values[key] = value;
    if (testCase.data != DataKind::Example) {
        overrides.shapes.clear();
        std::erase_if(overrides.files, [&](const auto& given) {
            const auto index = example_->findTensor(Role::Input, given.first);
            return index && !keepsItsFile(*example_, *index);
        });
        for (size_t input = 0; input < testCase.shapes.size(); ++input) {
            if (!keepsItsFile(*example_, portOf(*example_, input)))
                overrides.shapes[toText(input)] = testCase.shapes[input];
        }
    }
    return overrides;
}

AnalysisPtr Subject::prepare(const TestCase& testCase, std::optional<Backend> otherBackend) {
    Overrides overrides = overridesFor(testCase);
    if (otherBackend) {
        overrides.backend = otherBackend;
        overrides.kernel.reset();
    }
    Analysis analysis = analyse(path_, files_, overrides);
    if (analysis.plan && testCase.data != DataKind::Example)
        generateInputs(analysis, testCase.data);
    return std::make_shared<Analysis>(std::move(analysis));
}

std::string describe(const TestCase& testCase, const Analysis& example) {
    constexpr std::array dataNames{"the example's data", "normal values", "values from 0 to 1",
                                   "tiny values",        "huge values",   "one value throughout"};
    std::vector<std::string> parts;
    const std::optional<InputList>& list = example.scope.inputList;
    for (size_t input = 0; input < testCase.shapes.size(); ++input) {
        const auto type = testCase.inputTypes.find(input);
        parts.push_back(
            formatText("{} {}{}",
                       list && input >= list->first ? formatText("{}[{}]", list->name, input - list->first)
                                                    : example.scope.tensors[example.scope.inputs[input]].name,
                       formatShape(testCase.shapes[input]),
                       type == testCase.inputTypes.end() ? "" : formatText(" of {}", typeName(type->second))));
    }
    parts.emplace_back(typeName(testCase.type));
    for (const auto& [key, value] : testCase.values)
        parts.push_back(formatText("{}={}", key.substr(key.starts_with('@') ? 1 : 0), value));
    if (testCase.kernel)
        parts.push_back(formatText("kernel {}", example.kernelPaths.at(*testCase.kernel).filename().string()));
    if (!testCase.shapes.empty())
        parts.emplace_back(dataNames[static_cast<size_t>(testCase.data)]);
    return joinItems(parts, ", ");
}

std::vector<TextEdit> editsForCase(const Analysis& analysis, const TestCase& testCase) {
    std::vector<TextEdit> edits;
    for (const Setting& setting : analysis.settings) {
        if (const auto given = testCase.values.find(setting.key()); given != testCase.values.end())
            edits.push_back(editForSetting(analysis, setting, given->second));
    }
    for (const auto& [input, type] : testCase.inputTypes) {
        const Port& port = analysis.ports[portOf(analysis, input)];
        std::vector<ElementType> types = port.allowedTypes;
        std::stable_partition(types.begin(), types.end(), [wanted = type](ElementType each) { return each == wanted; });
        edits.push_back(setAttribute(*port.element, "type", joinItems(typeNames(types), ",")));
    }
    for (size_t input = 0;
         testCase.data != DataKind::Example && input < std::min(testCase.shapes.size(), analysis.scope.inputs.size());
         ++input) {
        const int index = analysis.scope.inputs[input];
        const XmlElement& element = *analysis.ports[index].element;
        if (keepsItsFile(analysis, index))
            continue;
        edits.push_back(setAttribute(element, "shape", joinItems(testCase.shapes[input], ",")));
        for (const char* unused : {"file", "mean"}) {
            if (const XmlAttribute* attribute = element.find(unused))
                edits.push_back(removeAttribute(*attribute));
        }
        const ElementType type = element.find("type") ? analysis.scope.tensors[index].storage.type : testCase.type;
        if (!element.find("fill") && traits(type).isFloat && testCase.data != DataKind::Signed)
            edits.push_back(setAttribute(element, "fill", textOf(fillFor(testCase.data, type))));
    }
    std::ranges::move(editsForInputCount(analysis, testCase.shapes), std::back_inserter(edits));
    return edits;
}

} // namespace ls
