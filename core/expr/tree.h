#pragma once

#include "core/text/diagnostic.h"

#include "core/tensor/number.h"

namespace ls {

enum class Operator : uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or
};

/// C's precedence, loosest first.
enum class Precedence : uint8_t { Choice, Or, And, Equality, Relation, Sum, Product, Unary, Atom };

std::string_view spelling(Operator op);
Precedence precedence(Operator op);
std::optional<Operator> parseOperator(std::string_view text);

struct Node {
    enum class Kind : uint8_t {
        Missing, ///< Not typed yet.
        Omitted, ///< A slice bound that is left out.
        Literal,
        Text,
        Name,
        Option,
        Member, ///< object
        Index,  ///< object, index
        Slice,  ///< object, from, to
        Call,   ///< arguments
        Negate,
        Not,
        Binary,
        Choice, ///< condition, then, else
        List,   ///< items between commas
        Parts   ///< lists between semicolons
    };

    Kind kind = Kind::Missing;
    Span span;
    Span nameSpan;    ///< The name, member or operator alone.
    std::string name; ///< Or a text's content.
    Number number;
    Operator op = Operator::Add;
    std::vector<int> children;
};

/// A parsed expression. Children stand before their parents, so the root is last.
struct Tree {
    SourcePtr source;
    std::vector<Node> nodes;
    std::optional<Diagnostic> error; ///< The first syntax error. The nodes still cover what could be read.

    int root() const { return static_cast<int>(nodes.size()) - 1; }
    const Node& operator[](int index) const { return nodes[index]; }
    /// The node as it was typed, on one line.
    std::string text(int index) const;
    /// The innermost node at a byte of the source, or -1.
    int nodeAt(size_t offset) const;
    /// The children that a reader wants drawn: `in[0].h` is one leaf, not three nodes.
    std::vector<int> shownChildren(int index) const;
    /// What is written on the node when it is drawn.
    std::string label(int index) const;
};

} // namespace ls
