#include "core/expr/tree.h"

#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace ls {
namespace {

struct OperatorEntry {
    std::string_view spelling;
    Precedence precedence;
};

constexpr std::array<OperatorEntry, 13> operatorTable{{
    {"+", Precedence::Sum},
    {"-", Precedence::Sum},
    {"*", Precedence::Product},
    {"/", Precedence::Product},
    {"%", Precedence::Product},
    {"<", Precedence::Relation},
    {"<=", Precedence::Relation},
    {">", Precedence::Relation},
    {">=", Precedence::Relation},
    {"==", Precedence::Equality},
    {"!=", Precedence::Equality},
    {"&&", Precedence::And},
    {"||", Precedence::Or},
}};

bool isAccess(const Node& node) {
    return node.kind == Node::Kind::Member || node.kind == Node::Kind::Index || node.kind == Node::Kind::Slice;
}

/// Whether the node is a constant or a chain of accesses with constant indices.
bool readsAsOneWord(const Tree& tree, int index) {
    const Node& node = tree[index];
    if (node.kind == Node::Kind::Negate)
        return tree[node.children[0]].kind == Node::Kind::Literal;
    if (!isAccess(node))
        return node.children.empty() && node.kind != Node::Kind::Missing;
    return std::ranges::all_of(node.children, [&](int child) { return readsAsOneWord(tree, child); });
}

} // namespace

std::string_view spelling(Operator op) {
    return operatorTable[static_cast<size_t>(op)].spelling;
}

Precedence precedence(Operator op) {
    return operatorTable[static_cast<size_t>(op)].precedence;
}

std::optional<Operator> parseOperator(std::string_view text) {
    const auto found = std::ranges::find(operatorTable, text, &OperatorEntry::spelling);
    if (found == operatorTable.end())
        return std::nullopt;
    return static_cast<Operator>(found - operatorTable.begin());
}

std::string Tree::text(int index) const {
    return singleSpaced(source->text(nodes[index].span));
}

int Tree::nodeAt(size_t offset) const {
    if (!nodes.back().span.touches(offset))
        return -1;
    for (int index = root();;) {
        const std::vector<int> children = shownChildren(index);
        const auto inner = std::ranges::find_if(children, [&](int child) { return nodes[child].span.touches(offset); });
        if (inner == children.end())
            return index;
        index = *inner;
    }
}

std::vector<int> Tree::shownChildren(int index) const {
    std::vector<int> children;
    if (!readsAsOneWord(*this, index))
        children = nodes[index].children;
    std::erase_if(children, [&](int child) { return nodes[child].kind == Node::Kind::Omitted; });
    return children;
}

std::string Tree::label(int index) const {
    const Node& node = nodes[index];
    if (node.kind != Node::Kind::List && readsAsOneWord(*this, index))
        return text(index);
    switch (node.kind) {
    case Node::Kind::Member: return "." + node.name;
    case Node::Kind::Index: return "[ ]";
    case Node::Kind::Slice: return "[ : ]";
    case Node::Kind::Call: return node.name + "( )";
    case Node::Kind::Negate: return "-";
    case Node::Kind::Not: return "!";
    case Node::Kind::Binary: return std::string(spelling(node.op));
    case Node::Kind::Choice: return "? :";
    case Node::Kind::List: return "list";
    case Node::Kind::Parts: return ";";
    default: return "…";
    }
}

} // namespace ls
