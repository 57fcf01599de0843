#include "core/simplegpu/work_sizes.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls::simplegpu {
namespace {

constexpr std::string_view axisLetters = "BFYX";

void nameAxis(Scope& scope, size_t axis, const Scalar& size) {
    for (const std::string& name : {std::string(1, axisLetters[axis]), lowered(axisLetters.substr(axis, 1))})
        scope.names[name].set(size);
}

std::optional<Diagnostic> spellingError(const SourcePtr& source, const XmlAttribute& attribute) {
    const std::string& text = attribute.value.text;
    const auto spanOf = [&](size_t begin, size_t end) {
        return Span{attribute.value.sourceOffset(begin), attribute.value.sourceOffset(end)};
    };
    if (const size_t bad = text.find_first_not_of("0123456789BFYXbfyx+-*/%(), \t\r\n"); bad != std::string::npos) {
        size_t end = bad + 1;
        while (end < text.size() && (isNamePart(text[end]) || isContinuationByte(text[end])))
            ++end;
        Diagnostic diagnostic = errorAt(
            source, spanOf(bad, end),
            {code::syntax, "OpenVINO refuses this: a work size holds only digits, B F Y X, + - * / % and parentheses"});
        if (const size_t axis = std::string_view("NCHW").find(uppered(text.substr(bad, end - bad)));
            end == bad + 1 && axis != std::string::npos)
            diagnostic.fix = Fix{formatText("Change to {}", axisLetters[axis]),
                                 {diagnostic.span, std::string(1, axisLetters[axis])}};
        return diagnostic;
    }
    for (size_t end = 1; end <= text.size(); ++end) {
        if (!isBlank(text[end - 1]) || (end < text.size() && text[end] != ','))
            continue;
        Diagnostic diagnostic =
            errorAt(source, spanOf(text.find_last_not_of(" \t\r\n", end - 1) + 1, end),
                    {code::syntax, "a blank at the end of a work size makes OpenVINO throw as it loads the file"});
        diagnostic.fix = Fix{"Remove the blank", {diagnostic.span, ""}};
        return diagnostic;
    }
    return std::nullopt;
}

/// Adding 1 / (the divisor's letters) adds 1 at load, and nothing for any shape that makes the divisor nonzero.
Diagnostic zeroAtLoad(const Tree& tree, int division) {
    const Node& divisor = tree[tree[division].children[1]];
    std::set<char> letters;
    for (const char letter : uppered(tree.source->text(divisor.span))) {
        if (axisLetters.find(letter) != std::string_view::npos)
            letters.insert(letter);
    }
    Diagnostic diagnostic =
        errorAt(tree.source, divisor.span,
                {code::divisionByZero, "OpenVINO tries each size with B, F, Y and X at 1 as it loads the file; this "
                                       "divisor is then 0, which kills the process"});
    if (!letters.empty()) {
        const std::string safe = formatPattern(letters.size() > 1 ? "({}+1/({}))" : "({}+1/{})",
                                               tree.source->text(divisor.span), joinItems(letters, "*"));
        diagnostic.fix = Fix{"Change to " + safe, {divisor.span, safe}};
    }
    return diagnostic;
}

std::optional<Diagnostic> ruleError(const SourcePtr& source, const XmlAttribute& attribute) {
    if (auto error = spellingError(source, attribute); error || !attribute.tree)
        return error;
    const Tree& tree = *attribute.tree;
    if (tree.error)
        return tree.error;
    if (const auto minus = std::ranges::find(tree.nodes, Node::Kind::Negate, &Node::kind); minus != tree.nodes.end()) {
        Diagnostic diagnostic = errorAt(source, minus->span, {code::syntax, "OpenVINO has no unary minus"});
        const std::string text = formatText("(0{})", source->text(minus->span));
        diagnostic.fix = Fix{"Change to " + text, {minus->span, text}};
        return diagnostic;
    }
    if (splitList(attribute.text()).size() > 3)
        return errorAt(source, attribute.span, {code::launchLimit, "a launch has at most 3 dimensions"});
    Scope ones{.symbolic = false};
    for (size_t axis = 0; axis < axisLetters.size(); ++axis)
        nameAxis(ones, axis, integer(1));
    Trace trace{std::vector<Trace::Step>(tree.nodes.size()), {}};
    const Diagnostics errors = evaluate(tree, tree.root(), ones, &trace).errors;
    for (int node = 0; node <= tree.root() && !errors.empty() && errors[0].code == code::divisionByZero; ++node) {
        const bool divides = tree[node].kind == Node::Kind::Binary &&
                             (tree[node].op == Operator::Divide || tree[node].op == Operator::Remainder);
        if (const auto& divisor = trace.steps[divides ? tree[node].children[1] : node].value;
            divides && divisor && !itemsOf(*divisor)[0].isTrue())
            return zeroAtLoad(tree, node);
    }
    return errors.empty() ? std::nullopt : std::optional(errors[0]);
}

void readDim(const SourcePtr& source, CustomLayer& layer) {
    const XmlAttribute* dim = layer.workSizes->find("dim");
    if (!dim || dim->value.text.empty() || dim->value.text == "output")
        return;
    const std::string& text = dim->value.text;
    const size_t digits = text.find_first_of("0123456789");
    const std::string number = digits == std::string::npos ? "" : std::string(trimmed(text.substr(digits)));
    const auto index = parseNumber(number.empty() ? "0" : number);
    const bool isIndex = index && isInteger(*index) && toDouble(*index) < 256 && text.find('-') == std::string::npos;
    const std::string word = lowered(dim->text());
    if (word.starts_with("in") && isIndex)
        layer.dimInput = static_cast<int>(toDouble(*index));
    if (text == "input" || (text.starts_with("input,") && isIndex && !number.empty()))
        return;
    Diagnostic& diagnostic = layer.diagnostics.emplace_back(
        errorAt(source, dim->span,
                {code::badValue,
                 formatText("OpenVINO refuses dim=\"{}\", whatever its manual says; it takes output, input or input,N",
                            text)}));
    const std::string meant = !layer.dimInput ? "output" : number.empty() ? "input" : "input," + number;
    if (layer.dimInput || word.starts_with("out"))
        diagnostic.fix = Fix{"Change to " + meant, {dim->span, meant}};
}

std::optional<Shape> evaluateRule(Resolver& resolver, const XmlElement& launch, std::string_view name) {
    const auto sizes = resolver.evaluateSizes(launch, name, 0, code::launchLimit);
    if (!sizes)
        return std::nullopt;
    const std::vector<Trace::Step>& steps = resolver.result.expressions.back().trace.steps;
    for (int node = 0; node < std::ssize(steps); ++node) {
        const auto* value = steps[node].value ? std::get_if<Scalar>(&*steps[node].value) : nullptr;
        if (value && !encodeExactly(value->number, ElementType::I32)) {
            resolver.errorAtNode(*launch.find(name), node,
                                 {code::overflow, formatText("OpenVINO works in 32 bits, and {} does not fit",
                                                             formatNumber(value->number))});
            return std::nullopt;
        }
    }
    return integersOf(*sizes);
}

/// Rounding up needs a kernel that guards its bounds, so it is offered only to one that depends on its groups.
Fix fixForRemainder(const Resolver& resolver, const XmlElement& launch, size_t axis) {
    const XmlAttribute *global = launch.find("global"), *local = launch.find("local");
    const bool usesGroups = std::ranges::any_of(resolver.result.kernelSources, [](const SourcePtr& source) {
        return std::ranges::any_of(
            std::array{"get_local_", "get_group_id", "get_num_groups", "LOCAL_WORKSIZE", "reqd_work_group"},
            [&](const char* word) { return source->text().find(word) != std::string::npos; });
    });
    if (!usesGroups || !global)
        return {"Let the driver choose the groups", removeAttribute(*local)};
    std::vector<std::string> items;
    for (const std::string_view item : splitList(global->text()))
        items.emplace_back(item);
    const std::string_view written = splitList(local->text())[axis];
    const std::string group = formatPattern(std::ranges::all_of(written, isNamePart) ? "{}" : "({})", written);
    items[axis] = formatText("({0}+{1}-1)/{1}*{1}", items[axis], group);
    return {"Round the global size up; the kernel must skip the extra work-items",
            {global->span, joinItems(items, ",")}};
}

void checkFit(Resolver& resolver, const XmlElement& launch, const WorkSizes& sizes, const Shape& shape,
              bool isShapeGuessed) {
    const auto report = [&](std::string_view attribute, const std::string& problem) -> Diagnostic& {
        Diagnostic& diagnostic =
            resolver.error(launch.spanOf(attribute), code::launchLimit, "for {}{}, {}",
                           isShapeGuessed ? "the example shape " : "", formatShape(shape), problem);
        diagnostic.severity = isShapeGuessed ? Severity::Warning : Severity::Error;
        return diagnostic;
    };
    for (size_t axis = 0; axis < sizes.global.size(); ++axis) {
        const int64_t items = sizes.global[axis], group = axis < sizes.local.size() ? sizes.local[axis] : 1;
        if (group == 0) {
            report("local", formatText("local size {} is 0", axis)).severity = Severity::Error;
        } else if (items == 0 && elementCount(shape) > 0) {
            Diagnostic& diagnostic = report("global", formatText("global size {} is 0, so nothing runs", axis));
            if (shape.size() < 4)
                diagnostic.notes.emplace_back(
                    "with dim=\"input\", X is the last axis, and the axes that the input lacks are 0");
        } else if (items % group != 0) {
            report("local", formatText("the global size {} is no multiple of the local size {}; OpenVINO does not "
                                       "round it up, so the launch fails",
                                       items, group))
                .fix = fixForRemainder(resolver, launch, axis);
        }
    }
}

} // namespace

void checkWorkSizes(const SourcePtr& source, CustomLayer& layer) {
    readDim(source, layer);
    for (const char* name : {"global", "local"}) {
        const XmlAttribute* attribute = layer.workSizes->find(name);
        if (auto error = attribute ? ruleError(source, *attribute) : std::nullopt) {
            layer.diagnostics.push_back(std::move(*error));
            layer.brokenSizes.insert(name);
        }
    }
}

Measured measuredBy(const CustomLayer& layer, const Scope& scope) {
    if (!layer.dimInput)
        return {scope.outputs[0]};
    const int tensor = scope.inputs[*layer.dimInput];
    const int rank = static_cast<int>(scope.tensors[tensor].storage.shape.size());
    return {tensor, {rank - 4, rank - 3, rank - 2, rank - 1}};
}

std::optional<WorkSizes> resolveWorkSizes(Resolver& resolver, const CustomLayer& layer, const XmlElement& launch,
                                          bool isShapeGuessed) {
    Scope& scope = resolver.scope;
    if (layer.dimInput >= std::ssize(scope.inputs)) {
        if (!layer.hasGaps)
            resolver.error(layer.workSizes->spanOf("dim"), code::badValue, "there is no input {}; the layer has {}",
                           *layer.dimInput, counted(scope.inputs.size(), "input"));
        return std::nullopt;
    }
    const auto [tensor, axes] = measuredBy(layer, scope);
    for (size_t axis = 0; axis < axes.size(); ++axis)
        nameAxis(scope, axis, axes[axis] < 0 ? integer(0) : scope.dimension(tensor, axes[axis]));
    const Shape &shape = scope.tensors[tensor].storage.shape,
                &outputShape = scope.tensors[scope.outputs[0]].storage.shape;
    const auto ruleOr = [&](const char* name, Shape otherwise) {
        return layer.brokenSizes.contains(name) ? std::nullopt
               : launch.find(name)              ? evaluateRule(resolver, launch, name)
                                                : std::move(otherwise);
    };
    const auto global = ruleOr("global", {elementCount(outputShape)}), local = ruleOr("local", {});
    if (!global || !local)
        return std::nullopt;
    if (shape != outputShape && launch.find("global")) {
        resolver
            .error(layer.workSizes->spanOf("dim"), code::openVino,
                   "OpenVINO 2026.4 wrongly takes these sizes from the output, {}; here they follow the input, {}, as "
                   "in 2025.2",
                   formatShape(outputShape), formatShape(shape))
            .severity = Severity::Warning;
    }
    WorkSizes sizes{*global, *local};
    checkFit(resolver, launch, sizes, shape, isShapeGuessed);
    return sizes;
}

} // namespace ls::simplegpu
