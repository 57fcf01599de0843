#include "core/verify/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ls {
namespace {

/// Of a large tensor, values at a stride that is prime, so as not to fall in step with an axis.
std::vector<double> someValuesOf(const Tensor& tensor) {
    constexpr int64_t stride = 61, mostTakenWhole = 1 << 20;
    const int64_t count = elementCount(tensor.shape);
    std::vector<double> values;
    for (int64_t index = 0; count > mostTakenWhole && index < count; index += stride)
        values.push_back(tensor.at(index));
    const auto isTelling = [](double value) { return std::isfinite(value) && value != 0; };
    return std::ranges::count_if(values, isTelling) > 1000 ? values : toDoubles(tensor);
}

/// The root mean square of the finite values, but no more than the ninth decile of those that are not zero:
/// a few huge values must not excuse errors in all the others.
double typicalSize(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value) || value == 0; });
    if (values.empty())
        return 0;
    double squares = 0;
    for (double& value : values) {
        value = std::abs(value);
        squares += value * value;
    }
    const auto decile = values.begin() + std::ssize(values) * 9 / 10;
    std::ranges::nth_element(values, decile);
    return std::min(*decile, std::sqrt(squares / static_cast<double>(values.size())));
}

/// Below this a type has no digits to speak of, and devices may flush to zero.
double smallestValue(ElementType type) {
    return type == ElementType::F16 ? 0x1p-24 : type == ElementType::F64 ? 0x1p-1022 : 0x1p-126;
}

Comparison compareExactly(const Tensor& actual, const Tensor& expected) {
    const Tensor wanted = converted(expected, actual.type);
    const size_t width = traits(actual.type).bytes;
    Comparison result{std::vector<float>(elementCount(actual.shape))};
    for (int64_t i = 0; i < std::ssize(result.errors); ++i) {
        // Bytes tell 64-bit integers apart, and values tell a fraction or an overflow from what it converts to.
        const bool isSame = actual.type == ElementType::Bool ||
                            std::memcmp(&actual.data[i * width], &wanted.data[i * width], width) == 0;
        result.errors[i] = isSame && actual.at(i) == expected.at(i) ? 0 : HUGE_VALF;
        result.zerosWouldFail = result.zerosWouldFail || expected.at(i) != 0;
    }
    result.expectsOnlyZeros = !result.zerosWouldFail;
    return result;
}

Comparison compareClosely(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance,
                          const std::vector<double>& slack) {
    const std::vector<double> got = toDoubles(actual), wanted = toDoubles(expected);
    const double floor = absoluteAllowance(expected, actual.type, tolerance);
    const double highest = toDouble(traits(actual.type).highest);
    Comparison result{std::vector<float>(got.size())};
    for (size_t i = 0; i < got.size(); ++i) {
        const double allowed = floor + tolerance.relative * std::abs(wanted[i]) + (slack.empty() ? 0 : slack[i]);
        const bool overflows = std::isinf(got[i]) && wanted[i] * got[i] > 0 && std::abs(wanted[i]) + allowed > highest;
        if (got[i] == wanted[i] || overflows || (std::isnan(got[i]) && std::isnan(wanted[i])))
            result.errors[i] = 0;
        else
            result.errors[i] = std::isfinite(got[i] - wanted[i])
                                   ? static_cast<float>(std::abs(got[i] - wanted[i]) / allowed)
                                   : HUGE_VALF;
        result.expectsOnlyZeros = result.expectsOnlyZeros && wanted[i] == 0;
        result.zerosWouldFail = result.zerosWouldFail || !std::isfinite(wanted[i]) || std::abs(wanted[i]) > allowed;
    }
    return result;
}

} // namespace

std::vector<double> toDoubles(const Tensor& tensor) {
    std::vector<double> values(elementCount(tensor.shape));
    convertElements(tensor.data.data(), tensor.type, values.data(), ElementType::F64, values.size());
    return values;
}

double usualTolerance(ElementType type) {
    switch (type) {
    case ElementType::F16: return 2e-3;
    case ElementType::BF16: return 1.6e-2;
    case ElementType::F32: return 5e-5;
    case ElementType::F64: return 1e-11;
    default: return 0;
    }
}

double absoluteAllowance(const Tensor& expected, ElementType type, const Tolerance& tolerance) {
    return (tolerance.absolute ? *tolerance.absolute : tolerance.relative * typicalSize(someValuesOf(expected))) +
           smallestValue(type);
}

Comparison compare(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance,
                   const std::vector<double>& slack) {
    const bool isExact = !traits(actual.type).isFloat && tolerance.relative == 0 && !tolerance.absolute;
    Comparison result = isExact ? compareExactly(actual, expected) : compareClosely(actual, expected, tolerance, slack);
    result.wrong = std::ranges::count_if(result.errors, [](float error) { return error > 1; });
    result.worst = std::ranges::max_element(result.errors) - result.errors.begin();
    return result;
}

std::vector<double> slackFrom(const Tensor& expected, const std::vector<Tensor>& shaken) {
    constexpr double margin = 8;
    const std::vector<double> wanted = toDoubles(expected);
    std::vector<double> moves(wanted.size());
    for (const Tensor& other : shaken) {
        const std::vector<double> values = other.shape == expected.shape ? toDoubles(other) : wanted;
        for (size_t i = 0; i < moves.size(); ++i)
            moves[i] =
                std::isfinite(values[i] - wanted[i]) ? std::max(moves[i], std::abs(values[i] - wanted[i])) : moves[i];
    }
    // By chance a cell may hardly move, so each also gets what most cells moved.
    std::vector<double> sorted = moves;
    const auto usual = sorted.begin() + std::ssize(sorted) * 3 / 4;
    std::ranges::nth_element(sorted, usual);
    for (double& move : moves)
        move = margin * (move + *usual);
    return moves;
}

} // namespace ls
