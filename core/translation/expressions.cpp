#include "core/translation/expressions.h"

#include "core/text/format.h"
#include "core/text/strings.h"
#include "core/translation/names.h"

#include <algorithm>

namespace ls::translation {
namespace {

using preprocessor::isAnyOf;

bool isAssignment(std::string_view text) {
    return text.ends_with('=') && !isAnyOf(text, {"==", "!=", "<=", ">="});
}

/// The lanes that a swizzle such as `zyx` or `s3a` names. Empty if it is none.
std::vector<size_t> parseLanes(std::string_view name) {
    const bool isNumbered = name.starts_with('s') || name.starts_with('S');
    std::vector<size_t> lanes;
    for (const char letter : isNumbered ? lowered(name.substr(1)) : std::string(name))
        lanes.push_back(std::string_view(isNumbered ? "0123456789abcdef" : "xyzw").find(letter));
    const bool isValid = !std::ranges::contains(lanes, std::string_view::npos) &&
                         std::ranges::contains(std::array<size_t, 6>{1, 2, 3, 4, 8, 16}, lanes.size());
    return isValid ? lanes : std::vector<size_t>();
}

/// These give other results for a char or a bool than for the int that C promotes it to.
bool dependsOnWidth(std::string_view name) {
    return name.starts_with("as_") || isAnyOf(name, {"sizeof", "vec_step", "abs", "clz", "popcount", "nan"});
}

class ExpressionTranslator {
public:
    ExpressionTranslator(Rewriter& rewriter, const Declarations& declarations)
        : rewriter_(rewriter), declarations_(declarations) {}

    void translate() {
        countOperandsByType();
        // Inner expressions are wrapped after outer ones, so `?:`, which may begin before any of them, goes first.
        for (const size_t body : declarations_.functionBodies) {
            for (size_t index = body; index < rewriter_.getPartner(body); ++index) {
                if (text(index) == "?")
                    translateConditional(index);
            }
        }
        for (size_t index = 0; index < rewriter_.size(); ++index) {
            const std::string_view symbol = text(index);
            if (const auto cast = declarations_.casts.find(index); cast != declarations_.casts.end())
                translateLiteral(index, cast->second);
            else if (symbol == "." || symbol == "->")
                translateSwizzle(index + 1);
            else if (symbol == "<<" || symbol == ">>") // see `ls_shift` in portable_types.cu
                rewriter_.replace(index, formatText("{0} ls_shift {0}", symbol));
            else if (symbol == "<<=" || symbol == ">>=")
                rewriter_.replace(index, formatText("{} ls_shift_count() =", symbol));
            else if (text(index + 1) == "(" && isSensitiveToPromotion(index))
                promoteArguments(index + 1);
            if (symbol == "sizeof" && text(index + 1) == "!")
                rewriter_.replace(index + 1, "+!");
            if (symbol == "vec_step" && text(index + 1) == "(")
                translateVecStep(index);
        }
    }

private:
    std::string_view text(size_t index) const { return rewriter_.getText(index); }

    void translateLiteral(size_t open, const TypeInfo& type) {
        const size_t close = rewriter_.getPartner(open), end = rewriter_.getPartner(close + 1);
        if (end <= close + 1)
            return;
        if (text(close + 1) == "{" && text(close - 1) == "]" && text(close - 2) == "[") {
            // `(int[]){1, 2}`, as a value that can be indexed
            rewriter_.replace(open, "(ls_array_of<");
            rewriter_.replace(close - 2, "");
            rewriter_.replace(close - 1, "");
            rewriter_.replace(close, ">");
            rewriter_.replace(close + 1, "(");
            if (text(end - 1) == ",")
                rewriter_.replace(end - 1, "");
            rewriter_.replace(end, "))");
        } else if (text(close + 1) == "{") {
            rewriter_.replace(open, "(ls_same<");
            rewriter_.replace(close, ">");
            rewriter_.replace(end, "})");
        } else if (text(close + 1) == "(" && type.isVector && !type.isPointer &&
                   !declarations_.casts.contains(close + 1)) {
            // C++ would take `(float4)(a, b, c, d)` for a cast of `d`.
            rewriter_.replace(open, "ls_literal<");
            rewriter_.replace(close, ">");
        }
    }

    /// The type that stands for a swizzle. None for any other name, and for one that a struct has as a member.
    std::optional<std::string> getSelector(size_t index) const {
        const std::string_view name = text(index);
        if (!rewriter_.isName(index) || (declarations_.memberNames.contains(name) && !referenceLinks_.contains(index)))
            return std::nullopt;
        if (isAnyOf(name, {"lo", "hi", "even", "odd"}))
            return formatText("ls_part<'{}'>", name[0]);
        const std::vector<size_t> lanes = parseLanes(name);
        return lanes.empty() ? std::nullopt : std::optional(formatText("ls_pick<{}>", joinItems(lanes, ", ")));
    }

    /// Whether the postfix expression that ends with the name at `index` comes after `++` or `--`.
    bool followsIncrement(size_t index) const {
        while (index > 1 && isAnyOf(text(index - 1), {".", "->"})) {
            for (index -= 2; index > 0 && text(index) == "]";)
                index = std::max<size_t>(rewriter_.getPartner(index), 1) - 1;
            index = std::min(index, rewriter_.getPartner(index));
        }
        while (text(index - 1) == "(" && canStartOperand(rewriter_, index - 1))
            --index;
        return isAnyOf(text(index - 1), {"++", "--"});
    }

    /// Whether the swizzle at `index` is assigned to, perhaps through brackets and further swizzles, which it notes.
    bool isWritten(size_t index) {
        std::vector<size_t> chain;
        size_t next = index + 1;
        for (;; ++next) {
            if (text(next) == ".")
                chain.push_back(++next);
            else if (text(next) != ")" || !canStartOperand(rewriter_, rewriter_.getPartner(next)))
                break;
        }
        const bool isTarget = isAssignment(text(next)) || isAnyOf(text(next), {"++", "--"}) || followsIncrement(index);
        if (isTarget)
            referenceLinks_.insert(chain.begin(), chain.end());
        return isTarget;
    }

    void translateSwizzle(size_t index) {
        const auto selector = getSelector(index);
        if (!selector)
            return;
        const std::vector<size_t> lanes = parseLanes(text(index));
        if (lanes.size() == 1 && !referenceLinks_.contains(index))
            rewriter_.replace(index,
                              lanes[0] < 4 ? std::string(1, "xyzw"[lanes[0]]) : formatText("ls_at<{}>()", lanes[0]));
        else
            rewriter_.replace(index, formatText("{}({}())", isWritten(index) ? "ls_refer" : "ls_read", *selector));
    }

    /// Fills the prefix sums of the tokens that may make an expression a vector, or a half.
    void countOperandsByType() {
        for (size_t index = 0, sizeofEnd = 0; index < rewriter_.size(); ++index) {
            const std::string_view name = text(index);
            if (name == "sizeof" || name == "vec_step")
                sizeofEnd = std::max(sizeofEnd, rewriter_.skip(index + 1));
            std::optional<TypeName> type = parseTypeName(name);
            if (name.starts_with("convert_") || name.starts_with("as_"))
                type = parseTypeName(splitList(name, '_').size() > 1 ? splitList(name, '_')[1] : "");
            const bool isLane = text(index + 1) == "." && parseLanes(text(index + 2)).size() == 1;
            const bool isVector = (declarations_.vectorNames.contains(name) && !isLane) ||
                                  (type && type->laneCount > 1) || (name.starts_with("vload") && isDigit(name.back()));
            const bool isHalf = declarations_.halfNames.contains(name) || (type && type->element == "half") ||
                                (isDigit(name[0]) && (name.ends_with('h') || name.ends_with('H')));
            vectorCounts_.push_back(vectorCounts_.back() + (isVector && index >= sizeofEnd ? 1 : 0));
            halfCounts_.push_back(halfCounts_.back() + (isHalf && index >= sizeofEnd ? 1 : 0));
        }
    }

    size_t findConditionStart(size_t question) const {
        size_t index = question;
        for (; index > 0; index = std::min(index - 1, rewriter_.getPartner(index - 1))) {
            const std::string_view previous = text(index - 1);
            const size_t open = rewriter_.getPartner(index - 1);
            if (isAssignment(previous) ||
                isAnyOf(previous, {"(", "[", "{", ";", ",", "?", ":", "return", "case", "else", "do"}) ||
                (previous == "}" && !declarations_.casts.contains(rewriter_.getPartner(open - 1))) ||
                (previous == ")" && isAnyOf(text(open - 1), {"if", "for", "while", "switch", "_Pragma"})))
                break;
        }
        return index;
    }

    /// The first `:` from `index` on that belongs to no inner `?`, or the end of the expression.
    size_t findOperandEnd(size_t index, bool takesCommas) const {
        for (int depth = 0; index < rewriter_.size(); index = rewriter_.skip(index)) {
            depth += text(index) == "?" ? 1 : text(index) == ":" ? -1 : 0;
            if (depth < 0 || isAnyOf(text(index), {";", ")", "]", "}"}) ||
                (text(index) == "," && depth == 0 && !takesCommas))
                break;
        }
        return index;
    }

    /// C++ cannot overload `?:`, so one that may have a vector condition or a half operand becomes a call. That is
    /// right for operands of any type.
    void translateConditional(size_t question) {
        if (vectorCounts_.back() + halfCounts_.back() == 0)
            return;
        const size_t first = findConditionStart(question), colon = findOperandEnd(question + 1, true);
        const size_t end = findOperandEnd(colon + 1, false);
        if (text(colon) != ":" || end <= colon + 1 || rewriter_.hasDirectiveBetween(first, end - 1) ||
            (vectorCounts_[question] == vectorCounts_[first] && halfCounts_[end] == halfCounts_[question]))
            return;
        rewriter_.wrap(first, end - 1, "ls_conditional(", "; })");
        rewriter_.replace(question, ", [&] { return");
        rewriter_.replace(colon, "; }, [&] { return");
    }

    /// Whether C gives [first, end) a promoted type where C++ may not: it is a comparison, a negation or a `?:`.
    bool needsPromotion(size_t first, size_t end) const {
        for (; text(first) == "(" && rewriter_.skip(first) == end; --end)
            ++first;
        for (size_t index = first; index < end; index = rewriter_.skip(index)) {
            if (isAnyOf(text(index), {"?", "<", ">", "<=", ">=", "==", "!=", "&&", "||", "!"}))
                return true;
        }
        return false;
    }

    /// With several arguments, a built-in function takes its overload from their types.
    bool isSensitiveToPromotion(size_t function) const {
        if (!rewriter_.isName(function) || declarations_.functionNames.contains(text(function)) ||
            canStartOperand(rewriter_, function + 1) || isAnyOf(text(function), {"if", "while", "for", "switch"}))
            return false;
        return dependsOnWidth(text(function)) || text(findOperandEnd(function + 2, false)) == ",";
    }

    void promoteArguments(size_t open) {
        const size_t close = rewriter_.getPartner(open);
        for (size_t first = open + 1, end = 0; first < close; first = end + 1) {
            end = findOperandEnd(first, false);
            if (end <= close && needsPromotion(first, end)) {
                rewriter_.insertAfter(first - 1, "+(");
                rewriter_.insertBefore(end, ")");
            }
        }
    }

    void translateVecStep(size_t keyword) {
        const bool isType = declarations_.typeOperands.contains(keyword + 1);
        rewriter_.replace(keyword, "");
        rewriter_.replace(keyword + 1, isType ? "ls_vec_step<" : "ls_vec_step<decltype(");
        rewriter_.replace(rewriter_.getPartner(keyword + 1), isType ? "> " : ")> ");
    }

    Rewriter& rewriter_;
    const Declarations& declarations_;
    std::set<size_t> referenceLinks_; ///< Swizzles of a swizzle that is assigned to.
    std::vector<size_t> vectorCounts_{0}, halfCounts_{0};
};

} // namespace

void translateExpressions(Rewriter& rewriter, const Declarations& declarations) {
    ExpressionTranslator(rewriter, declarations).translate();
}

} // namespace ls::translation
