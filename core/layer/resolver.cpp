#include "core/layer/resolver.h"

#include "core/expr/budget.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

/// The node that gave item `item` of a list, which spliced lists make differ from the child of that index.
int nodeOfItem(const Tree& tree, const Trace& trace, size_t item) {
    if (tree[tree.root()].kind != Node::Kind::List)
        return tree.root();
    for (const int child : tree[tree.root()].children) {
        const size_t count = itemsOf(*trace.steps[child].value).size();
        if (item < count)
            return child;
        item -= count;
    }
    return tree.root();
}

} // namespace

Shape integersOf(const List& list) {
    Shape values(list.items.size());
    std::ranges::transform(list.items, values.begin(),
                           [](const Scalar& item) { return std::get<int64_t>(item.number); });
    return values;
}

std::filesystem::path Resolver::pathOf(std::string_view relative) const {
    return (result.file->source->path().parent_path() / relative).lexically_normal();
}

Diagnostic& Resolver::error(Span span, Failure failure) {
    Diagnostic diagnostic = errorAt(result.file->source, span, std::move(failure));
    chargeDiagnostic(diagnostic);
    return result.diagnostics.emplace_back(std::move(diagnostic));
}

Diagnostic& Resolver::errorAtNode(const XmlAttribute& attribute, int node, Failure failure) {
    if (files)
        result.expressions.back().trace.steps[node].problem = failure.message;
    return error((*attribute.tree)[node].span, std::move(failure));
}

void Resolver::usageError(std::string message) {
    result.diagnostics.push_back(errorAt(nullptr, {}, {code::usage, std::move(message)}));
}

Expression* Resolver::beginTrace(const XmlElement& element, const XmlAttribute& attribute) {
    if (!files)
        return nullptr;
    Expression& expression = result.expressions.emplace_back(Expression{&element, &attribute, {}, {}});
    expression.trace.steps.resize(attribute.tree->nodes.size());
    return &expression;
}

Evaluation Resolver::evaluateNode(const XmlAttribute& attribute, int node, Expression* traced) {
    scope.suggests = suggests();
    Evaluation evaluation = ls::evaluate(*attribute.tree, node, scope, traced ? &traced->trace : nullptr);
    std::ranges::move(evaluation.errors, std::back_inserter(result.diagnostics));
    return evaluation;
}

Evaluation Resolver::evaluate(const XmlElement& element, std::string_view attribute) {
    const XmlAttribute* found = element.find(attribute);
    if (!found)
        return {};
    Expression* traced = beginTrace(element, *found);
    Evaluation evaluation = evaluateNode(*found, found->tree->root(), traced);
    if (traced)
        traced->value = evaluation.value;
    return evaluation;
}

std::optional<std::vector<Value>> Resolver::evaluateArguments(const XmlElement& element,
                                                              const XmlAttribute& attribute) {
    const Tree& tree = *attribute.tree;
    Expression* traced = beginTrace(element, attribute);
    std::vector<Value> values;
    for (const int child : tree[tree.root()].children) {
        if (auto value = evaluateNode(attribute, child, traced).value)
            values.push_back(std::move(*value));
    }
    traced->trace.steps[tree.root()].reached = true;
    if (tree.error)
        result.diagnostics.push_back(*tree.error);
    return !tree.error && values.size() == tree[tree.root()].children.size() ? std::optional(std::move(values))
                                                                             : std::nullopt;
}

std::optional<Number> Resolver::evaluateNumber(const XmlElement& element, std::string_view attribute) {
    const auto value = evaluate(element, attribute).value;
    if (value && itemsOf(*value).size() == 1)
        return itemsOf(*value)[0].number;
    if (value)
        error(element.spanOf(attribute), code::badValue, "'{}' must be one number, not {}", attribute, kindOf(*value));
    return std::nullopt;
}

std::optional<List> Resolver::evaluateSizes(const XmlElement& element, std::string_view attribute, int64_t least,
                                            const char* failureCode) {
    Evaluation evaluation = evaluate(element, attribute);
    if (!evaluation.value)
        return std::nullopt;
    const XmlAttribute& found = *element.find(attribute);
    if (!isNumeric(*evaluation.value)) {
        errorAtNode(found, found.tree->root(),
                    {code::badValue, formatText("'{}' must be numbers, not {}", attribute, kindOf(*evaluation.value))});
        return std::nullopt;
    }
    const auto items = itemsOf(*evaluation.value);
    for (size_t i = 0; i < items.size(); ++i) {
        const Number& size = items[i].number;
        if (isInteger(size) && std::get<int64_t>(size) >= least)
            continue;
        const int node = files ? nodeOfItem(*found.tree, result.expressions.back().trace, i) : found.tree->root();
        errorAtNode(found, node,
                    {isInteger(size) ? failureCode : code::badDimension,
                     formatText("item {} of '{}' comes out as {}; it must be {}", i, attribute, formatNumber(size),
                                isInteger(size) ? formatText("at least {}", least) : "an integer")});
        return std::nullopt;
    }
    if (evaluation.truncation && attribute == "dim")
        result.diagnostics.push_back(*evaluation.truncation);
    if (auto* list = std::get_if<List>(&*evaluation.value))
        return std::move(*list);
    return List{{items[0]}};
}

std::optional<size_t> Resolver::chooseWord(const XmlElement& element, std::string_view attribute,
                                           const std::vector<std::string>& words) {
    const XmlAttribute* found = element.find(attribute);
    if (!found)
        return 0;
    const auto word = std::ranges::find(words, lowered(found->text()));
    if (word != words.end())
        return word - words.begin();
    Diagnostic& diagnostic = error(found->span, code::unknownName, "unknown {} '{}'", attribute, found->text());
    suggest(diagnostic, words);
    diagnostic.notes.push_back(formatText("known here: {}", joinItems(words, ", ")));
    return std::nullopt;
}

bool Resolver::applies(const XmlElement& element) {
    const auto condition = evaluateNumber(element, "if");
    return condition ? toDouble(*condition) != 0 : !element.find("if");
}

std::vector<ElementType> Resolver::readTypes(const XmlElement& element, std::string_view attribute) {
    std::vector<ElementType> types;
    for (const std::string_view name : splitList(element.value(attribute))) {
        if (const auto type = parseElementType(name)) {
            types.push_back(*type);
            continue;
        }
        const ExpressionText& text = element.find(attribute)->value;
        const auto begin = static_cast<size_t>(name.data() - text.text.data());
        error({text.sourceOffset(begin), text.sourceOffset(begin + name.size())}, code::unsupportedType,
              "unknown type '{}'; the types are {}", name, joinItems(allTypeNames(), ", "));
    }
    return types;
}

Binding* Resolver::declare(const XmlElement& element, Scope::Names& names) {
    const XmlAttribute* attribute = element.find("name");
    if (!attribute)
        return nullptr;
    const std::string_view name = attribute->text();
    if (!isName(name)) {
        error(attribute->span, code::badValue, "'{}' cannot be a name: use letters, digits and _, and no digit first",
              name);
        return nullptr;
    }
    if (&names == &scope.names && (name == "in" || name == "out" || name == "weights" || name == "act")) {
        error(attribute->span, code::duplicate, "'{}' already has a meaning; choose another name", name);
        return nullptr;
    }
    const auto [entry, isNew] = names.emplace(name, Binding{.definition = attribute->span});
    if (!isNew) {
        const Source& source = *result.file->source;
        error(attribute->span, code::duplicate, "line {} already defines '{}'",
              source.position(source.lineAround(entry->second.definition.begin).begin).line, name);
        return nullptr;
    }
    return &entry->second;
}

} // namespace ls
