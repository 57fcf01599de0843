#include "core/expr/formula.h"

#include "core/expr/budget.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace ls {
namespace {

constexpr size_t longestFormula = 600;
/// A product with more pairs of terms is not expanded.
constexpr size_t maxExpandedTerms = 256;
/// What each formula costs in a budget, beside its characters.
constexpr size_t formulaOverhead = 32;
/// Keeps the product of any two coefficients within 64 bits.
constexpr int64_t largestCoefficient = (int64_t{1} << 31) - 1;

struct Factor {
    std::string text;
    Precedence precedence = Precedence::Atom;
    bool neverNegative = false;

    bool operator==(const Factor& other) const { return text == other.text; }
    bool operator<(const Factor& other) const { return text < other.text; }
};

using Monomial = std::vector<Factor>; // sorted; empty for the constant term
using Polynomial = std::map<Monomial, int64_t>;

std::string bracketed(const Factor& factor, Precedence needed) {
    return factor.precedence < needed ? "(" + factor.text + ")" : factor.text;
}

/// A term without its sign. `alone` says that nothing stands before or after it.
Factor printTerm(const Monomial& factors, int64_t magnitude, bool alone) {
    if (factors.empty())
        return {toText(magnitude)};
    if (magnitude == 1 && factors.size() == 1)
        return alone || factors[0].precedence > Precedence::Sum ? factors[0] : Factor{"(" + factors[0].text + ")"};
    std::string text = magnitude == 1 ? "" : toText(magnitude);
    for (const Factor& factor : factors)
        text += (text.empty() ? "" : "*") + bracketed(factor, Precedence::Unary);
    return {text, Precedence::Product};
}

bool neverNegative(const Polynomial& terms) {
    return std::ranges::all_of(terms, [](const auto& term) {
        return term.second > 0 && std::ranges::all_of(term.first, &Factor::neverNegative);
    });
}

Factor print(const Polynomial& polynomial) {
    // As people write it: added terms first, the constant last, but `3 - H` rather than `-H + 3`.
    std::vector<std::pair<Monomial, int64_t>> terms(polynomial.begin(), polynomial.end());
    std::ranges::stable_sort(terms, {},
                             [](const auto& term) { return std::pair(term.second < 0, term.first.empty()); });
    Factor result{terms.empty() ? "0" : ""};
    for (const auto& [factors, coefficient] : terms) {
        const Factor term = printTerm(factors, std::abs(coefficient), terms.size() == 1 && coefficient > 0);
        if (result.text.empty() && coefficient > 0)
            result = term;
        else if (result.text.empty())
            result = {"-" + term.text, std::min(term.precedence, Precedence::Unary)};
        else
            result = {result.text + (coefficient < 0 ? " - " : " + ") + term.text, Precedence::Sum};
    }
    result.neverNegative = neverNegative(polynomial);
    return result;
}

std::optional<int64_t> constantOf(const Polynomial& terms) {
    if (terms.empty())
        return 0;
    return terms.size() == 1 && terms.begin()->first.empty() ? std::optional(terms.begin()->second) : std::nullopt;
}

Polynomial sum(Polynomial left, const Polynomial& right, int64_t scale = 1) {
    for (const auto& [factors, coefficient] : right) {
        if ((left[factors] += scale * coefficient) == 0)
            left.erase(factors);
    }
    return left;
}

Polynomial constantPolynomial(int64_t value) {
    return sum({}, {{{}, value}});
}

Polynomial opaque(Factor factor) {
    return {{{std::move(factor)}, 1}};
}

Polynomial written(Operator op, const Factor& left, const Factor& right, bool isNeverNegative) {
    const Precedence level = precedence(op);
    const auto tighter = static_cast<Precedence>(static_cast<int>(level) + 1);
    const char* gap = level == Precedence::Product && op != Operator::Remainder ? "" : " ";
    return opaque({formatText("{}{}{}{}{}", bracketed(left, level), gap, spelling(op), gap, bracketed(right, tighter)),
                   level, isNeverNegative});
}

bool isTame(const Polynomial& terms) {
    return std::ranges::all_of(terms, [](const auto& term) { return std::abs(term.second) <= largestCoefficient; });
}

Polynomial product(const Polynomial& left, const Polynomial& right) {
    if (left.size() * right.size() > maxExpandedTerms)
        return written(Operator::Multiply, print(left), print(right), false);
    Polynomial result;
    for (const auto& [leftFactors, leftCoefficient] : left) {
        for (const auto& [rightFactors, rightCoefficient] : right) {
            Monomial factors;
            std::ranges::merge(leftFactors, rightFactors, std::back_inserter(factors), std::less());
            result = sum(std::move(result), {{factors, leftCoefficient * rightCoefficient}});
            if (std::abs(leftCoefficient * rightCoefficient) > largestCoefficient)
                return written(Operator::Multiply, print(left), print(right), false);
        }
    }
    return result;
}

/// Splits `dividend` into `divisor * first + second`, where `divisor` is one term.
std::pair<Polynomial, Polynomial> divideTerms(const Polynomial& dividend, const Polynomial& divisor) {
    const auto& [divisorFactors, divisorCoefficient] = *divisor.begin();
    Polynomial whole, rest;
    for (const auto& [factors, coefficient] : dividend) {
        if (coefficient % divisorCoefficient != 0 || !std::ranges::includes(factors, divisorFactors, std::less())) {
            rest[factors] = coefficient;
            continue;
        }
        Monomial remaining;
        std::ranges::set_difference(factors, divisorFactors, std::back_inserter(remaining), std::less());
        whole[remaining] = coefficient / divisorCoefficient;
    }
    return {whole, rest};
}

Polynomial quotientOrRemainder(Operator op, const Polynomial& dividend, const Polynomial& divisor) {
    const bool isQuotient = op == Operator::Divide;
    if (dividend == divisor && !divisor.empty())
        return constantPolynomial(isQuotient ? 1 : 0);
    if (divisor.size() == 1) {
        const auto [whole, rest] = divideTerms(dividend, divisor);
        if (rest.empty())
            return isQuotient ? whole : rest;
        const auto over = constantOf(divisor), left = constantOf(rest);
        if (over && left && whole.empty())
            return constantPolynomial(isQuotient ? *left / *over : *left % *over);
        // Multiples of the divisor may leave the division only if truncation cannot change direction.
        if (over && left && *over > 0 && neverNegative(dividend))
            return sum(isQuotient ? whole : Polynomial(), quotientOrRemainder(op, rest, divisor));
    }
    return written(op, print(dividend), print(divisor), neverNegative(dividend) && neverNegative(divisor));
}

Polynomial integerBinary(Operator op, const Polynomial& left, const Polynomial& right) {
    switch (op) {
    case Operator::Add: return sum(left, right);
    case Operator::Subtract: return sum(left, right, -1);
    case Operator::Multiply: return product(left, right);
    case Operator::Divide:
    case Operator::Remainder: return quotientOrRemainder(op, left, right);
    default: return written(op, print(left), print(right), true);
    }
}

/// The result of `function`, where its integer arguments alone decide it.
std::optional<Polynomial> simplifiedCall(std::string_view function, const Polynomial& first, const Polynomial* second) {
    if (!second)
        return function == "abs" && neverNegative(first) ? std::optional(first) : std::nullopt;
    if (function == "min" || function == "max") {
        if (neverNegative(sum(first, *second, -1)))
            return function == "max" ? first : *second;
        if (neverNegative(sum(*second, first, -1)))
            return function == "max" ? *second : first;
    }
    if (second->size() == 1 && (function == "ceil_div" || function == "floor_div" || function == "round_up")) {
        if (const auto [whole, rest] = divideTerms(first, *second); rest.empty())
            return function == "round_up" ? first : whole;
    }
    if (function == "broadcast" && (first == *second || constantOf(*second) == 1))
        return first;
    if (function == "broadcast" && constantOf(first) == 1)
        return *second;
    return std::nullopt;
}

/// False if the operand is unknown, or the budget for formulas is exhausted.
bool tryChargeOperand(const Formula& operand) {
    return !operand.isUnknown() && tryChargeFormula(formulaOverhead + operand.text().size());
}

} // namespace

/// Floats are one opaque factor, since their arithmetic cannot be reordered.
struct Formula::Body {
    Polynomial terms;
    bool isFloat = false;
    bool isUnknown = false;
    Factor printed;
};

Formula::Formula(Body body) {
    body.printed = print(body.terms);
    tryChargeFormula(body.printed.text.size());
    if (!isTame(body.terms))
        body.terms = opaque(body.printed);
    if (body.isUnknown || body.printed.text.size() > longestFormula)
        body = {.isUnknown = true, .printed = {"?"}};
    body_ = std::make_shared<Body>(std::move(body));
}

Formula Formula::constant(const Number& number) {
    if (!tryChargeFormula(formulaOverhead))
        return unknown();
    const double value = toDouble(number);
    if (isInteger(number) && std::abs(value) <= largestCoefficient)
        return Formula({constantPolynomial(std::get<int64_t>(number))});
    const Factor factor{formatNumber(number), value < 0 ? Precedence::Sum : Precedence::Atom};
    return Formula({opaque(factor), !isInteger(number)});
}

Formula Formula::symbol(const std::string& name) {
    return Formula({opaque({name, Precedence::Atom, true})});
}

Formula Formula::unknown() {
    static const Formula instance({.isUnknown = true});
    return instance;
}

bool Formula::isUnknown() const {
    return body_->isUnknown;
}

std::string Formula::text() const {
    return body_->printed.text;
}

Formula Formula::binary(Operator op, const Formula& left, const Formula& right) {
    if (!tryChargeOperand(left) || !tryChargeOperand(right))
        return unknown();
    if (!left.body_->isFloat && !right.body_->isFloat)
        return Formula({integerBinary(op, left.body_->terms, right.body_->terms)});
    const bool isArithmetic = precedence(op) >= Precedence::Sum;
    return Formula({written(op, left.body_->printed, right.body_->printed, !isArithmetic), isArithmetic});
}

Formula Formula::call(std::string_view function, std::span<const Formula> arguments, bool givesFloat) {
    if (!std::ranges::all_of(arguments, tryChargeOperand))
        return unknown();
    const bool onIntegers = std::ranges::none_of(arguments, [](const Formula& f) { return f.body_->isFloat; });
    if (onIntegers && function == "int")
        return arguments[0];
    if (onIntegers && !givesFloat) {
        const Polynomial* second = arguments.size() > 1 ? &arguments[1].body_->terms : nullptr;
        if (auto terms = simplifiedCall(function, arguments[0].body_->terms, second))
            return Formula({std::move(*terms)});
    }
    std::vector<std::string> texts(arguments.size());
    std::ranges::transform(arguments, texts.begin(), &Formula::text);
    const bool positive =
        std::ranges::all_of(arguments, [](const Formula& f) { return f.body_->printed.neverNegative; });
    const Factor factor{formatText("{}({})", function, joinItems(texts, ", ")), Precedence::Atom,
                        positive && !givesFloat};
    return Formula({opaque(factor), givesFloat});
}

Formula Formula::choice(const Formula& condition, const Formula& whenTrue, const Formula& whenFalse) {
    if (!tryChargeOperand(condition) || !tryChargeOperand(whenTrue) || !tryChargeOperand(whenFalse))
        return unknown();
    if (whenTrue.text() == whenFalse.text())
        return whenTrue;
    const Factor &yes = whenTrue.body_->printed, &no = whenFalse.body_->printed;
    const Factor factor{
        formatText("{} ? {} : {}", bracketed(condition.body_->printed, Precedence::Or), yes.text, no.text),
        Precedence::Choice, yes.neverNegative && no.neverNegative};
    return Formula({opaque(factor), whenTrue.body_->isFloat || whenFalse.body_->isFloat});
}

} // namespace ls
