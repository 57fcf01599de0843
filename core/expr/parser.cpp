#include "core/expr/parser.h"

#include "core/expr/budget.h"
#include "core/text/strings.h"

#include <charconv>

namespace ls {
namespace {

size_t numberLength(std::string_view rest) {
    const bool isHex = rest.starts_with("0x") || rest.starts_with("0X");
    size_t end = 1;
    const auto isExponentSign = [&] {
        return !isHex && (rest[end] == '+' || rest[end] == '-') && (rest[end - 1] == 'e' || rest[end - 1] == 'E');
    };
    while (end < rest.size() && (isNamePart(rest[end]) || rest[end] == '.' || isExponentSign()))
        ++end;
    return end;
}

bool startsNumber(std::string_view rest) {
    return !rest.empty() && (isDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && isDigit(rest[1])));
}

size_t tokenLength(std::string_view rest) {
    if (rest.empty())
        return 0;
    if (startsNumber(rest))
        return numberLength(rest);
    if (rest[0] == '"' || rest[0] == '\'')
        return std::min(rest.find(rest[0], 1), rest.size() - 1) + 1;
    if (rest.size() > 1 && parseOperator(rest.substr(0, 2)))
        return 2;
    const auto continues = isNameStart(rest[0]) || rest[0] == '@' ? isNamePart : isContinuationByte;
    size_t end = 1;
    while (end < rest.size() && continues(rest[end]))
        ++end;
    return end;
}

Result<Number> literalValue(std::string_view text) {
    if (text.size() > 2 && lowered(text.substr(0, 2)) == "0x") {
        int64_t value = 0;
        const auto read = std::from_chars(text.data() + 2, text.data() + text.size(), value, 16);
        if (read.ptr == text.data() + text.size() && read.ec == std::errc())
            return value;
    }
    const bool hasFloatSuffix = text.ends_with('f') && text.find_first_of(".eE") != std::string_view::npos;
    if (const auto number = parseNumber(text.substr(0, text.size() - (hasFloatSuffix ? 1 : 0))))
        return *number;
    if (std::ranges::all_of(text, isDigit))
        return fail(code::overflow, "{} does not fit in a 64-bit integer", text);
    return fail(code::syntax, "'{}' is not a number", text);
}

/// What a person who typed this character most likely meant.
std::optional<std::string> intendedSymbol(std::string_view token) {
    for (const auto& [typed, meant] : {std::pair{"=", "=="},
                                       {"&", "&&"},
                                       {"|", "||"},
                                       {"and", "&&"},
                                       {"or", "||"},
                                       {"×", "*"},
                                       {"−", "-"},
                                       {"–", "-"},
                                       {"≥", ">="},
                                       {"≤", "<="}}) {
        if (token == typed)
            return meant;
    }
    return std::nullopt;
}

class Parser {
public:
    Parser(SourcePtr source, const ExpressionText& text) : input_(text) {
        tree_.source = std::move(source);
        advance();
    }

    Tree parse(Grammar grammar) && {
        if (grammar == Grammar::Parts) {
            Node parts{.kind = Node::Kind::Parts};
            do
                parts.children.push_back(list());
            while (accept(";") && !token_.empty());
            add(std::move(parts), 0);
        } else {
            list();
        }
        if (!token_.empty())
            rejectToken();
        if (tooDeep_)
            tree_.nodes = {Node{.span = span(0, input_.text.size())}};
        return std::move(tree_);
    }

private:
    int list() {
        const size_t begin = tokenBegin_;
        Node node{.kind = Node::Kind::List};
        bool hasComma = false;
        while (!token_.empty() && token_ != ";") {
            node.children.push_back(choice());
            if (!accept(","))
                break;
            hasComma = true;
        }
        return node.children.size() == 1 && !hasComma ? node.children[0] : add(std::move(node), begin);
    }

    int choice() {
        const size_t begin = tokenBegin_;
        const int condition = binary(Precedence::Or);
        const Span mark = tokenSpan();
        if (!accept("?"))
            return condition;
        const int whenTrue = nested(&Parser::choice);
        expect(":");
        const int whenFalse = nested(&Parser::choice);
        return add({.kind = Node::Kind::Choice, .nameSpan = mark, .children = {condition, whenTrue, whenFalse}}, begin);
    }

    int binary(Precedence loosest) {
        const size_t begin = tokenBegin_;
        int left = unary();
        for (auto op = parseOperator(token_); op && precedence(*op) >= loosest; op = parseOperator(token_)) {
            const Span mark = tokenSpan();
            advance();
            const int right = binary(static_cast<Precedence>(static_cast<int>(precedence(*op)) + 1));
            left = add({.kind = Node::Kind::Binary, .nameSpan = mark, .op = *op, .children = {left, right}}, begin);
        }
        return left;
    }

    int unary() {
        if (token_ != "-" && token_ != "!")
            return postfix();
        const size_t begin = tokenBegin_;
        Node node{.kind = token_ == "-" ? Node::Kind::Negate : Node::Kind::Not, .nameSpan = tokenSpan()};
        advance();
        node.children = {nested(&Parser::unary)};
        return add(std::move(node), begin);
    }

    int postfix() {
        const size_t begin = tokenBegin_;
        for (int object = primary();;) {
            if (accept("."))
                object = add(member(object), begin);
            else if (accept("["))
                object = add(subscript(object), begin);
            else
                return object;
        }
    }

    Node member(int object) {
        if (!isName(token_)) {
            report(span(previousEnd_ - 1, previousEnd_), {code::syntax, "expected a member's name after '.'"});
            return {.kind = Node::Kind::Member, .children = {object}};
        }
        Node node{
            .kind = Node::Kind::Member, .nameSpan = tokenSpan(), .name = std::string(token_), .children = {object}};
        advance();
        return node;
    }

    Node subscript(int object) {
        const auto bound = [&](std::string_view next) {
            return token_ == next ? add({.kind = Node::Kind::Omitted}, previousEnd_) : nested(&Parser::choice);
        };
        Node node{.kind = Node::Kind::Index, .children = {object, bound(":")}};
        if (accept(":")) {
            node.kind = Node::Kind::Slice;
            node.children.push_back(bound("]"));
        }
        expect("]");
        return node;
    }

    int primary() {
        if (accept("(")) {
            const int inner = nested(&Parser::choice);
            expect(")");
            return inner;
        }
        const size_t begin = tokenBegin_;
        Node node = leaf();
        if (node.nameSpan.size() == 0)
            return add(std::move(node), previousEnd_);
        advance();
        if (node.kind == Node::Kind::Name && accept("(")) {
            node.kind = Node::Kind::Call;
            while (token_ != ")" && !token_.empty()) {
                node.children.push_back(nested(&Parser::choice));
                if (!accept(","))
                    break;
            }
            expect(")");
        }
        return add(std::move(node), begin);
    }

    /// The current token as a node. It has no name span if the token cannot begin a value.
    Node leaf() {
        const Span here = tokenSpan();
        if (isName(token_))
            return {.kind = Node::Kind::Name, .nameSpan = here, .name = std::string(token_)};
        if (token_.starts_with('@') && token_.size() > 1)
            return {.kind = Node::Kind::Option, .nameSpan = here, .name = std::string(token_.substr(1))};
        if (startsNumber(token_)) {
            const auto number = literalValue(token_);
            if (number)
                return {.kind = Node::Kind::Literal, .nameSpan = here, .number = *number};
            report(here, number.error());
            return {.nameSpan = here};
        }
        if (token_.starts_with('"') || token_.starts_with('\'')) {
            if (token_.size() > 1 && token_.back() == token_.front())
                return {.kind = Node::Kind::Text,
                        .nameSpan = here,
                        .name = std::string(token_.substr(1, token_.size() - 2))};
            report(here, {code::syntax, "this text has no closing quote"});
            return {.nameSpan = here};
        }
        if (token_.empty())
            report(span(previousBegin_, previousEnd_),
                   {code::syntax, formatText("expected a value after '{}'", previous())});
        else
            report(here, {code::syntax, formatText("expected a value, not '{}'", token_)}, intendedSymbol(token_));
        return {};
    }

    int nested(int (Parser::*rule)()) {
        if (++nesting_ > maxExpressionDepth)
            giveUp();
        const int node = (this->*rule)();
        --nesting_;
        return node;
    }

    int add(Node node, size_t begin) {
        int depth = 0;
        for (const int child : node.children)
            depth = std::max(depth, depths_[child] + 1);
        if (depth > maxExpressionDepth)
            giveUp();
        node.span = span(std::min(begin, previousEnd_), previousEnd_);
        chargeItems(itemsPerExpressionNode, tree_.source, node.span);
        depths_.push_back(depth);
        tree_.nodes.push_back(std::move(node));
        return tree_.root();
    }

    void giveUp() {
        if (!std::exchange(tooDeep_, true)) {
            tree_.error =
                errorAt(tree_.source, span(previousBegin_, previousEnd_),
                        {code::tooLarge, formatText("this expression nests more than {} deep", maxExpressionDepth)});
        }
        token_ = {};
    }

    void advance() {
        const std::string_view text = input_.text;
        previousBegin_ = tokenBegin_;
        previousEnd_ = tokenBegin_ += token_.size();
        for (;;) {
            if (tokenBegin_ < text.size() && isBlank(text[tokenBegin_]))
                ++tokenBegin_;
            else if (text.substr(tokenBegin_).starts_with("\u00A0")) // pasted from a web page
                tokenBegin_ += 2;
            else
                break;
        }
        token_ = text.substr(tokenBegin_, tokenLength(text.substr(tokenBegin_)));
    }

    bool accept(std::string_view symbol) {
        if (token_ != symbol)
            return false;
        advance();
        return true;
    }

    void expect(std::string_view symbol) {
        if (accept(symbol) || tree_.error)
            return;
        if (!token_.empty()) {
            report(tokenSpan(), {code::syntax, formatText("expected '{}', not '{}'", symbol, token_)},
                   intendedSymbol(token_));
            return;
        }
        report(span(previousBegin_, previousEnd_),
               {code::syntax, formatText("expected '{}' after '{}'", symbol, previous())});
        if (symbol != ":")
            tree_.error->fix =
                Fix{formatText("Add {}", symbol), {span(previousEnd_, previousEnd_), std::string(symbol)}};
    }

    void rejectToken() {
        const bool closes = token_ == ")" || token_ == "]";
        report(tokenSpan(),
               {code::syntax, closes ? formatText("this '{}' closes nothing", token_)
                                     : formatText("expected an operator or a comma, not '{}'", token_)},
               closes ? "" : intendedSymbol(token_));
    }

    void report(Span where, Failure failure, const std::optional<std::string>& replacement = {}) {
        if (tree_.error)
            return;
        tree_.error = errorAt(tree_.source, where, std::move(failure));
        if (replacement)
            tree_.error->fix =
                Fix{replacement->empty() ? "Remove it" : "Change to " + *replacement, {where, *replacement}};
    }

    Span span(size_t begin, size_t end) const { return {input_.sourceOffset(begin), input_.sourceOffset(end)}; }
    Span tokenSpan() const { return span(tokenBegin_, tokenBegin_ + token_.size()); }
    std::string previous() const { return input_.text.substr(previousBegin_, previousEnd_ - previousBegin_); }

    const ExpressionText& input_;
    Tree tree_;
    std::vector<int> depths_;
    std::string_view token_; ///< Empty at the end.
    size_t tokenBegin_ = 0, previousBegin_ = 0, previousEnd_ = 0;
    int nesting_ = 0;
    bool tooDeep_ = false;
};

} // namespace

Tree parseExpression(SourcePtr source, const ExpressionText& text, Grammar grammar) {
    return Parser(std::move(source), text).parse(grammar);
}

Tree parseExpression(const std::string& text, Grammar grammar) {
    return parseExpression(std::make_shared<Source>("expression", text), {.text = text}, grammar);
}

} // namespace ls
