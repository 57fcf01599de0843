#include "core/export/expected_output.h"

#include "core/verify/trial.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ls {
namespace {

constexpr int marginBias = 128;
/// A few perturbed runs underestimate how far an element can move.
constexpr double marginFactor = 4;

double computeMedianMagnitude(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value) || value == 0; });
    const auto median = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, median, {}, [](double value) { return std::abs(value); });
    return values.empty() ? 0 : std::abs(*median);
}

double decodeMargin(uint8_t margin) {
    return margin == 0 ? 0 : margin == ExpectedOutput::unboundedMargin ? HUGE_VAL : std::ldexp(1, margin - marginBias);
}

uint8_t encodeMargin(double error) {
    return std::isinf(error) ? ExpectedOutput::unboundedMargin
                             : static_cast<uint8_t>(std::clamp(std::ceil(std::log2(marginFactor * error)) + marginBias,
                                                               1.0, ExpectedOutput::unboundedMargin - 1.0));
}

} // namespace

ExpectedOutput::ExpectedOutput(const Analysis& analysis, const Tensor& tensor)
    : tensor_(tensor), values_(toDoubles(tensor)) {
    if (!traits(tensor.type).isFloat)
        return;
    // Either device may be off by the whole of what `verify` allows.
    const Reference reference = analysis.reference.value_or(Reference());
    relativeTolerance_ = 2 * std::max(reference.rtol.value_or(0), getRoundingTolerance(analysis, tensor.type));
    absoluteTolerance_ = 2 * reference.atol.value_or(0) + relativeTolerance_ * computeMedianMagnitude(values_);
}

std::vector<double> ExpectedOutput::computeErrors(const Tensor& actual) const {
    std::vector<double> errors = toDoubles(actual);
    const ElementTraits& type = traits(tensor_.type);
    for (size_t index = 0; index < errors.size(); ++index) {
        const double value = errors[index], expected = values_[index], error = std::abs(value - expected);
        if (!type.isFloat) { // a double cannot tell neighbouring 64-bit integers apart
            const size_t offset = index * type.bytes;
            errors[index] =
                std::memcmp(&actual.data[offset], &tensor_.data[offset], type.bytes) ? std::max(error, 1.0) : 0;
        } else if (value == expected || (std::isnan(value) && std::isnan(expected))) {
            errors[index] = 0;
        } else {
            errors[index] = std::isfinite(error) ? error : HUGE_VAL;
        }
    }
    return errors;
}

double ExpectedOutput::getTolerance(size_t index) const {
    return std::isfinite(values_[index]) ? absoluteTolerance_ + relativeTolerance_ * std::abs(values_[index]) : 0;
}

int64_t ExpectedOutput::countMismatches(const Tensor& actual, bool usesMargins) const {
    const std::vector<double> errors = computeErrors(actual);
    int64_t mismatchCount = 0;
    for (size_t index = 0; index < errors.size(); ++index)
        mismatchCount += errors[index] >
                         getTolerance(index) + (usesMargins && !margins_.empty() ? decodeMargin(margins_[index]) : 0);
    return mismatchCount;
}

void ExpectedOutput::widenMargins(const Tensor& perturbed) {
    const std::vector<double> errors = computeErrors(perturbed);
    for (size_t index = 0; index < errors.size(); ++index) {
        if (2 * errors[index] <= getTolerance(index))
            continue;
        margins_.resize(errors.size());
        margins_[index] = static_cast<char>(std::max<uint8_t>(margins_[index], encodeMargin(errors[index])));
    }
}

int64_t ExpectedOutput::countSensitiveElements() const {
    return std::ssize(margins_) - std::ranges::count(margins_, '\0');
}

} // namespace ls
