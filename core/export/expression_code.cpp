#include "core/export/expression_code.h"

#include "core/export/templates.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

using NodeKind = Node::Kind;

bool isNamed(const Node& node, std::string_view name) {
    return node.kind == NodeKind::Name && node.name == name;
}

} // namespace

std::string ExpressionCode::value(const Tree& tree, int node) {
    return operand(tree, node, Precedence::Choice, false);
}

std::string ExpressionCode::argument(const Tree& tree, int node) {
    return print(tree, node).text;
}

std::string ExpressionCode::operand(const Tree& tree, int index, Precedence needed, bool mayBeLiteral) {
    const Code code = print(tree, index);
    if (code.isLiteral && !mayBeLiteral)
        return formatText("{}({})", spelling_.runtime("Value"), code.text);
    return code.precedence < needed ? "(" + code.text + ")" : code.text;
}

std::string ExpressionCode::later(const Tree& tree, int index) {
    return formatPattern(spelling_.later, argument(tree, index));
}

std::string ExpressionCode::variable(const std::string& key) {
    used.insert(key);
    return identifiers_.of(key);
}

bool ExpressionCode::isListName(const Node& node) const {
    const auto& list = exporter_.example.scope.inputList;
    return list && isNamed(node, list->name);
}

ExpressionCode::Code ExpressionCode::print(const Tree& tree, int index) {
    const Node& node = tree[index];
    switch (node.kind) {
    case NodeKind::Literal: return {spelling_.number(node.number), Precedence::Atom, true};
    case NodeKind::Text: return {formatText("{}({})", spelling_.runtime("text"), stringLiteral(node.name))};
    case NodeKind::Option: return {variable("@" + node.name)};
    case NodeKind::Name: return name(node);
    case NodeKind::Member: return member(tree, index, "");
    case NodeKind::Index:
    case NodeKind::Slice: return subscript(tree, index);
    case NodeKind::Negate: {
        const bool isLiteral = tree[node.children[0]].kind == NodeKind::Literal;
        return {"-" + operand(tree, node.children[0], Precedence::Atom, isLiteral), Precedence::Unary, isLiteral};
    }
    case NodeKind::Not:
        return {operand(tree, node.children[0], Precedence::Sum, false) + " == 0", Precedence::Equality};
    case NodeKind::Binary: return binary(tree, node);
    case NodeKind::Choice:
        return {formatText("{}({}, {}, {})", spelling_.runtime("choose"), argument(tree, node.children[0]),
                           later(tree, node.children[1]), later(tree, node.children[2]))};
    default: return call(tree, node);
    }
}

ExpressionCode::Code ExpressionCode::name(const Node& node) {
    const Scope& scope = exporter_.example.scope;
    if (node.name == unknownLength)
        return {"0", Precedence::Atom, true};
    if (scope.names.contains(node.name))
        return {variable(node.name)};
    if (node.name == "in" || node.name == "out")
        return {node.name + "puts[0]"};
    // What is left is a constant: `pi`, `true`, or the id that `act` stands for.
    const Tree alone = parseExpression(node.name);
    const Value constant =
        node.name == "act" ? scope.activation.value : evaluate(alone, alone.root(), scope).value.value_or(Value());
    if (!isNumeric(constant))
        exporter_.refuse(node.span, "'{}' cannot stand alone in exported code", node.name);
    return {isNumeric(constant) ? spelling_.number(itemsOf(constant)[0].number) : "", Precedence::Atom, true};
}

ExpressionCode::Code ExpressionCode::binary(const Tree& tree, const Node& node) {
    const int left = node.children[0], right = node.children[1];
    if (node.op == Operator::And || node.op == Operator::Or)
        return {formatText("{}({}, {})", spelling_.runtime(node.op == Operator::And ? "both" : "either"),
                           argument(tree, left), later(tree, right))};
    // Python would chain comparisons, and either language would work out two literals in its own arithmetic.
    const Precedence level = precedence(node.op), tighter = static_cast<Precedence>(static_cast<int>(level) + 1);
    const Code second = print(tree, right);
    const bool isBracketed = second.precedence < std::max(tighter, Precedence::Sum);
    return {formatText("{} {} {}", operand(tree, left, std::max(level, Precedence::Sum), !second.isLiteral),
                       spelling(node.op), isBracketed ? "(" + second.text + ")" : second.text),
            level};
}

std::string ExpressionCode::object(const Tree& tree, int index) {
    const Node& node = tree[index];
    return isNamed(node, "in") || isNamed(node, "out") ? node.name + "puts"
                                                       : operand(tree, index, Precedence::Atom, false);
}

/// `subscript` picks a part of the member. Only that part need be shared by all inputs, or is listed for each.
ExpressionCode::Code ExpressionCode::member(const Tree& tree, int index, const std::string& subscript) {
    const Node &node = tree[index], &owner = tree[node.children[0]];
    const Scope& scope = exporter_.example.scope;
    if (isNamed(owner, "weights"))
        return {variable("weights." + node.name) + subscript};
    if (isNamed(owner, "act"))
        return {(node.name == "alpha_right" ? "act_alpha_right" : "act_alpha") + subscript};
    const std::string whose = object(tree, node.children[0]), access = "." + node.name + "()";
    const auto pick = [&](const std::string& part) { return formatPattern(spelling_.pick, "tensor" + access + part); };
    if (node.name != "count" && isNamed(owner, "in") && (scope.inputs.size() > 1 || scope.inputList))
        return {formatText("{}(inputs, {}, {})", spelling_.runtime("shared"), stringLiteral(tree.text(index)),
                           pick(subscript))};
    if (node.name == "count" || node.name == "type" || !isListName(owner))
        return {whose + access + subscript};
    const bool isShape = node.name == "shape";
    return {formatText("{}({}, {}){}", spelling_.runtime("each"), whose, pick(isShape ? subscript : ""),
                       isShape ? "" : subscript)};
}

ExpressionCode::Code ExpressionCode::subscript(const Tree& tree, int index) {
    const Node& node = tree[index];
    const auto bound = [&](int child) { return tree[child].kind == NodeKind::Omitted ? "" : argument(tree, child); };
    std::string text;
    if (node.kind == NodeKind::Index) {
        text = "[" + bound(node.children[1]) + "]";
    } else {
        const std::string from = bound(node.children[1]), to = bound(node.children[2]);
        text = formatText(".slice({}{}{})", from.empty() ? "0" : from, to.empty() ? "" : ", ", to);
    }
    return tree[node.children[0]].kind == NodeKind::Member ? member(tree, node.children[0], text)
                                                           : Code{object(tree, node.children[0]) + text};
}

ExpressionCode::Code ExpressionCode::call(const Tree& tree, const Node& node) {
    static const std::string library = exportResource("cpp/include/layer_runtime/functions.h");
    const std::string function = node.kind == NodeKind::List                  ? "list"
                                 : node.name == "int" || node.name == "float" ? "to_" + node.name
                                                                              : node.name;
    if (library.find(formatText("inline Value {}(const Values& ", function)) == std::string::npos)
        exporter_.refuse(node.nameSpan, "exported code has no function '{}'", node.name);
    std::vector<std::string> arguments;
    arguments.reserve(node.children.size());
    for (const int child : node.children)
        arguments.push_back(argument(tree, child));
    return {formatText("fn{}{}({})", spelling_.scope, function, spelling_.listOf(arguments))};
}

} // namespace ls
