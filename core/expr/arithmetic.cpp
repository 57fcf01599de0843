#include "core/expr/arithmetic.h"

#include "core/expr/lists.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace ls {
namespace {

template <class T>
int64_t compare(Operator op, T a, T b) {
    switch (op) {
    case Operator::Less: return a < b;
    case Operator::LessEqual: return a <= b;
    case Operator::Greater: return a > b;
    case Operator::GreaterEqual: return a >= b;
    case Operator::Equal: return a == b;
    case Operator::NotEqual: return a != b;
    case Operator::And: return a != 0 && b != 0;
    default: return a != 0 || b != 0;
    }
}

Result<Number> onIntegers(Operator op, int64_t a, int64_t b) {
    int64_t result = 0;
    bool overflows = false;
    switch (op) {
    case Operator::Add: overflows = __builtin_add_overflow(a, b, &result); break;
    case Operator::Subtract: overflows = __builtin_sub_overflow(a, b, &result); break;
    case Operator::Multiply: overflows = __builtin_mul_overflow(a, b, &result); break;
    case Operator::Divide:
        overflows = a == INT64_MIN && b == -1;
        result = overflows ? 0 : a / b;
        break;
    case Operator::Remainder: result = b == -1 ? 0 : a % b; break;
    default: result = compare(op, a, b);
    }
    if (overflows)
        return fail(code::overflow, "{} {} {} does not fit in a 64-bit integer", a, spelling(op), b);
    return result;
}

Result<Number> onFloats(Operator op, double a, double b) {
    double result = 0;
    switch (op) {
    case Operator::Add: result = a + b; break;
    case Operator::Subtract: result = a - b; break;
    case Operator::Multiply: result = a * b; break;
    case Operator::Divide: result = a / b; break;
    case Operator::Remainder: result = std::fmod(a, b); break;
    default: return compare(op, a, b);
    }
    if (std::isinf(result) && std::isfinite(a) && std::isfinite(b))
        return fail(code::overflow, "{} {} {} does not fit in a 64-bit float", a, spelling(op), b);
    return result;
}

Result<Number> calculate(Operator op, const Number& a, const Number& b) {
    if ((op == Operator::Divide || op == Operator::Remainder) && toDouble(b) == 0)
        return fail(code::divisionByZero, "{} {} {} divides by zero", formatNumber(a), spelling(op), formatNumber(b));
    if (isInteger(a) && isInteger(b))
        return onIntegers(op, std::get<int64_t>(a), std::get<int64_t>(b));
    return onFloats(op, toDouble(a), toDouble(b));
}

Result<Number> extreme(Operator beats, const Number& a, const Number& b) {
    const Number& winner = toDouble(*calculate(beats, b, a)) != 0 ? b : a;
    return isInteger(a) && isInteger(b) ? winner : Number(toDouble(winner));
}

/// `direction` is 1 to round up and -1 to round down.
Result<Number> roundedQuotient(const Number& a, const Number& b, int direction) {
    if (!isInteger(a) || !isInteger(b))
        return fail(code::badValue, "this function takes integers, not {}", formatNumber(isInteger(a) ? b : a));
    return calculate(Operator::Divide, a, b).transform([&](const Number& quotient) {
        const int64_t rest = std::get<int64_t>(*calculate(Operator::Remainder, a, b));
        const int fractionSign = rest == 0 ? 0 : (rest > 0) == (std::get<int64_t>(b) > 0) ? 1 : -1;
        return Number(std::get<int64_t>(quotient) + (fractionSign == direction ? direction : 0));
    });
}

Result<Number> roundUp(const Number& a, const Number& b) {
    return roundedQuotient(a, b, 1).and_then([&](const Number& q) { return calculate(Operator::Multiply, q, b); });
}

Result<Number> absolute(const Number& a, const Number&) {
    return toDouble(a) < 0 ? calculate(Operator::Subtract, int64_t{0}, a) : a;
}

Result<Number> truncated(const Number& a, const Number&) {
    if (isInteger(a))
        return a;
    if (!(std::abs(toDouble(a)) < 0x1p63))
        return fail(code::overflow, "{} does not fit in a 64-bit integer", formatNumber(a));
    return static_cast<int64_t>(toDouble(a));
}

Result<Number> nextPowerOfTwo(const Number& a, const Number&) {
    if (!isInteger(a))
        return fail(code::badValue, "this function takes integers, not {}", formatNumber(a));
    if (std::get<int64_t>(a) > int64_t{1} << 62)
        return fail(code::overflow, "no power of 2 from {} up fits in a 64-bit integer", formatNumber(a));
    return static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(std::get<int64_t>(a), 1)));
}

Result<Number> roundedToHalf(const Number& a, const Number&) {
    const auto bits = encodeExactly(a, ElementType::F16);
    if (!bits)
        return fail(code::overflow, "{}", bits.error().message);
    return decodeElement(bits->data(), ElementType::F16);
}

Result<Number> finite(double result, const Number& argument) {
    if (std::isfinite(result) || !std::isfinite(toDouble(argument)))
        return result;
    return fail(std::isnan(result) ? code::badValue : code::overflow, "this has no finite value at {}",
                formatNumber(argument));
}

Result<Number> power(const Number& base, const Number& exponent) {
    if (!isInteger(base) || !isInteger(exponent))
        return finite(std::pow(toDouble(base), toDouble(exponent)), base);
    int64_t count = std::get<int64_t>(exponent);
    if (count < 0)
        return fail(code::badValue, "an integer has no negative power; write the base as a float");
    // Only 0, 1 and -1 survive 64 multiplications, and for those the parity is all that counts.
    count = std::min(count, 64 + count % 2);
    Result<Number> result = Number(int64_t{1});
    for (; result && count > 0; --count)
        result = calculate(Operator::Multiply, *result, base);
    return result;
}

Result<Number> axisFromFront(const Number& axis, const Number& rank) {
    if (!isInteger(axis) || !isInteger(rank) || toDouble(axis) < -toDouble(rank) || axis >= rank)
        return fail(code::badValue, "there is no axis {} in rank {}", formatNumber(axis), formatNumber(rank));
    return toDouble(axis) < 0 ? calculate(Operator::Add, axis, rank) : axis;
}

Result<Number> broadcastDim(const Number& a, const Number& b) {
    const Number one = int64_t{1};
    if (a != b && a != one && b != one)
        return fail(code::dimMismatch, "{} against {}", formatNumber(a), formatNumber(b));
    return a == one ? b : a;
}

struct Function {
    enum class Form {
        Unary,  ///< On a number, or on each item of a list.
        Binary, ///< The same, with two arguments.
        Fold,   ///< Over all the numbers in all the arguments.
        Shapes
    };
    std::string_view name;
    Form form;
    Result<Number> (*apply)(const Number&, const Number&);
};

using Form = Function::Form;
using In = const Number&;

constexpr std::array<Function, 18> functionTable{{
    {"min", Form::Fold, [](In a, In b) { return extreme(Operator::Less, a, b); }},
    {"max", Form::Fold, [](In a, In b) { return extreme(Operator::Greater, a, b); }},
    {"sum", Form::Fold, nullptr},
    {"product", Form::Fold, nullptr},
    {"broadcast", Form::Shapes, broadcastDim},
    {"ceil_div", Form::Binary, [](In a, In b) { return roundedQuotient(a, b, 1); }},
    {"floor_div", Form::Binary, [](In a, In b) { return roundedQuotient(a, b, -1); }},
    {"round_up", Form::Binary, roundUp},
    {"pow", Form::Binary, power},
    {"axis", Form::Binary, axisFromFront},
    {"abs", Form::Unary, absolute},
    {"next_power_of_2", Form::Unary, nextPowerOfTwo},
    {"int", Form::Unary, truncated},
    {"float", Form::Unary, [](In a, In) { return Result<Number>(toDouble(a)); }},
    {"half", Form::Unary, roundedToHalf},
    {"sqrt", Form::Unary, [](In a, In) { return finite(std::sqrt(toDouble(a)), a); }},
    {"exp", Form::Unary, [](In a, In) { return finite(std::exp(toDouble(a)), a); }},
    {"log", Form::Unary, [](In a, In) { return finite(std::log(toDouble(a)), a); }},
}};

Result<Scalar> applyOnce(const Function& function, const Scalar& a, const Scalar& b) {
    if (!function.apply)
        return applyOperator(function.name == "sum" ? Operator::Add : Operator::Multiply, a, b);
    return function.apply(a.number, b.number).transform([&](const Number& number) {
        if (!a.formula && !b.formula)
            return Scalar{number, {}};
        const std::array formulas{a.formulaOrConstant(), b.formulaOrConstant()};
        const size_t count = function.form == Form::Unary ? 1 : 2;
        return Scalar{number, Formula::call(function.name, {formulas.data(), count}, !isInteger(number))};
    });
}

Result<Value> applyToItems(const Function& function, const Value& left, const Value& right) {
    const auto* leftList = std::get_if<List>(&left);
    const auto* rightList = std::get_if<List>(&right);
    const auto a = itemsOf(left), b = itemsOf(right);
    if (!leftList && !rightList)
        return applyOnce(function, a[0], b[0]);
    if (leftList && rightList && a.size() != b.size())
        return fail(code::dimMismatch, "the lists have {} and {} items", a.size(), b.size());
    List result{.kind = (leftList ? leftList : rightList)->kind};
    for (size_t i = 0; i < (leftList ? a : b).size(); ++i) {
        auto item = applyOnce(function, a[leftList ? i : 0], b[rightList ? i : 0]);
        if (!item)
            return failureOf(item);
        result.items.push_back(std::move(*item));
    }
    return result;
}

Result<Value> fold(const Function& function, std::span<const Value> arguments) {
    std::optional<Scalar> total;
    for (const Value& argument : arguments) {
        for (const Scalar& item : itemsOf(argument)) {
            auto next = total ? applyOnce(function, *total, item) : item;
            if (!next)
                return failureOf(next);
            total = std::move(*next);
        }
    }
    if (!total && function.apply)
        return fail(code::badValue, "{} needs at least one number", function.name);
    return total.value_or(integer(function.name == "sum" ? 0 : 1));
}

Result<Value> broadcast(const Function& function, std::span<const Value> shapes) {
    List result{.kind = List::Kind::Shape};
    for (const Value& shape : shapes) {
        const auto dims = itemsOf(shape);
        if (dims.size() > result.items.size())
            result.items.insert(result.items.begin(), dims.size() - result.items.size(), integer(1));
        for (size_t back = 1; back <= dims.size(); ++back) {
            Scalar& known = result.items[result.items.size() - back];
            auto merged = applyOnce(function, known, dims[dims.size() - back]);
            if (!merged)
                return fail(code::dimMismatch, "the shapes do not broadcast: axis -{} has {}", back,
                            merged.error().message);
            known = std::move(*merged);
        }
    }
    if (std::ranges::all_of(shapes, [](const Value& shape) { return std::holds_alternative<Scalar>(shape); }))
        return result.items[0];
    return result;
}

} // namespace

Result<Scalar> applyOperator(Operator op, const Scalar& left, const Scalar& right) {
    return calculate(op, left.number, right.number).transform([&](const Number& number) {
        if (!left.formula && !right.formula)
            return Scalar{number, {}};
        return Scalar{number, Formula::binary(op, left.formulaOrConstant(), right.formulaOrConstant())};
    });
}

Result<Value> applyFunction(std::string_view name, std::span<const Value> arguments) {
    if (const auto odd = std::ranges::find_if_not(arguments, isNumeric); odd != arguments.end())
        return fail(code::badValue, "{} takes numbers and lists, not {}", name, kindOf(*odd));
    if (const auto onLists = std::ranges::find(listFunctions(), name, &ListFunction::name);
        onLists != listFunctions().end())
        return applyListFunction(*onLists, arguments);
    const Function& function = *std::ranges::find(functionTable, name, &Function::name);
    const size_t needed = function.form == Form::Binary ? 2 : 1;
    const bool takesMore = function.form == Form::Fold || function.form == Form::Shapes;
    if (arguments.size() < needed || (arguments.size() > needed && !takesMore)) {
        return fail(code::argumentCount, "{} takes {}{}, not {}", name, takesMore ? "at least " : "",
                    counted(needed, "argument"), arguments.size());
    }
    if (takesMore)
        return function.form == Form::Fold ? fold(function, arguments) : broadcast(function, arguments);
    return applyToItems(function, arguments.front(), arguments.back());
}

const std::vector<std::string>& functionNames() {
    static const auto names = [] {
        std::vector<std::string> result(functionTable.size());
        std::ranges::transform(functionTable, result.begin(), &Function::name);
        for (const ListFunction& function : listFunctions())
            result.emplace_back(function.name);
        return result;
    }();
    return names;
}

} // namespace ls
