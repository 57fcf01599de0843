#include "core/export/perturbation.h"

#include "core/layer/macros.h"
#include "core/text/c_tokens.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <random>

namespace ls {
namespace {

class RoundingNoise {
public:
    RoundingNoise(double scale, uint64_t seed) : scale_(scale), random_(seed) {}

    /// A factor near 1. Not from the standard distributions, whose results differ between libraries.
    double drawFactor(bool isDouble) {
        const uint64_t bits = random_();
        const double magnitude = 0.5 + static_cast<double>(bits >> 11) * 0x1p-54;
        return 1 + (bits & 1 ? scale_ : -scale_) * magnitude * (isDouble ? DBL_EPSILON : FLT_EPSILON);
    }

private:
    double scale_;
    std::mt19937_64 random_;
};

/// Multiplying or dividing by zero, an infinity or a power of two rounds on no device.
bool isExactFactor(double value) {
    int exponent = 0;
    return value == 0 || !std::isfinite(value) || std::abs(std::frexp(value, &exponent)) == 0.5;
}

/// Integral floats are often counts, labels or exponents.
bool isFractionalFactor(double value) {
    return !isExactFactor(value) && std::trunc(value) != value;
}

/// Whether devices may round this function's result differently.
bool isInexactFunction(std::string_view name) {
    static const std::vector<std::string> names = splitWords(
        "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi distance divide dot "
        "erf "
        "erfc exp exp10 exp2 expm1 hypot length lgamma log log10 log1p log2 normalize pow pown powr recip rootn rsqrt "
        "sin sinh sinpi sqrt tan tanh tanpi tgamma");
    for (const std::string_view prefix : {"native_", "half_", "fast_", "__"})
        name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
    return std::ranges::contains(names, name) ||
           (name.ends_with('f') && std::ranges::contains(names, name.substr(0, name.size() - 1)));
}

/// The names that the source defines as functions of its own, or as macros.
NameSet findDefinedNames(const CTokens& tokens) {
    NameSet names;
    for (size_t index = 2; index < tokens.size(); ++index) {
        if (isInexactFunction(tokens[index].text) &&
            (startsDirective(tokens, index - 2, "define") ||
             (textAt(tokens, index + 1) == "(" && textAt(tokens, closingBracket(tokens, index + 1) + 1) == "{")))
            names.emplace(tokens[index].text);
    }
    return names;
}

std::string perturbSource(const std::string& source, RoundingNoise noise, bool isDoubleLayer) {
    const CTokens tokens = tokenizeC(source);
    const NameSet definedNames = findDefinedNames(tokens);
    std::vector<TextEdit> edits;
    for (size_t index = 0; index < tokens.size(); ++index) {
        const CToken& token = tokens[index];
        if (token.kind == CToken::Kind::Number) {
            const bool hasSuffix = lowered(token.text).ends_with('f');
            const double value =
                toDouble(parseNumber(token.text.substr(0, token.text.size() - hasSuffix)).value_or(0.0));
            if (isFractionalFactor(value))
                edits.push_back(
                    {token.span(), cLiteral(value * noise.drawFactor(isDoubleLayer && !hasSuffix), !hasSuffix)});
        } else if (isInexactFunction(token.text) && !definedNames.contains(token.text) &&
                   textAt(tokens, index + 1) == "(" && textAt(tokens, index - 1) != "::") {
            const size_t close = closingBracket(tokens, index + 1);
            if (close == tokens.size() || tokens[close].directive != token.directive)
                continue;
            edits.push_back({token.span(), formatText("({}", token.text)});
            edits.push_back({tokens[close].span(),
                             formatText(") * {})", cLiteral(noise.drawFactor(isDoubleLayer), isDoubleLayer))});
        }
    }
    return withEdits(source, edits);
}

void perturbArguments(Plan& plan, const Perturbation& perturbation, RoundingNoise& noise, bool isDoubleLayer) {
    const auto perturbNumber = [&](Number& number) {
        auto* value = std::get_if<double>(&number);
        const double factor = noise.drawFactor(isDoubleLayer);
        if (value && (perturbation.movesIntegralArguments ? !isExactFactor(*value) : isFractionalFactor(*value)) &&
            std::abs(*value * factor) < (isDoubleLayer ? DBL_MAX : FLT_MAX))
            *value *= factor;
    };
    for (Launch& launch : plan.launches) {
        for (Argument& argument : launch.arguments) {
            if (auto* number = std::get_if<Number>(&argument))
                perturbNumber(*number);
            else if (auto* numbers = std::get_if<std::vector<Number>>(&argument))
                std::ranges::for_each(*numbers, perturbNumber);
        }
    }
}

Tensor perturbTensor(const Tensor& tensor, RoundingNoise& noise) {
    Tensor wide = converted(tensor, ElementType::F64);
    for (double& value : std::span(reinterpret_cast<double*>(wide.data.data()), wide.data.size() / sizeof(double)))
        value *= isFractionalFactor(value) ? noise.drawFactor(tensor.type == ElementType::F64) : 1;
    return converted(std::move(wide), tensor.type);
}

} // namespace

Result<AnalysisPtr> perturbAnalysis(const Analysis& analysis, const Tensors& operands, const Perturbation& perturbation,
                                    const std::filesystem::path& directory) {
    auto perturbed = std::make_shared<Analysis>(analysis);
    Plan& plan = *perturbed->plan;
    const bool isDoubleLayer = analysis.type == ElementType::F64;
    Program& program = plan.programs[0];
    if (perturbation.sourceSeed)
        program.text = perturbSource(program.text, {perturbation.scale, *perturbation.sourceSeed}, isDoubleLayer);
    if (perturbation.disablesContraction && program.language == Language::OpenCL)
        program.text.insert(0, "#pragma OPENCL FP_CONTRACT OFF\n");

    RoundingNoise noise(perturbation.scale, perturbation.dataSeed);
    perturbArguments(plan, perturbation, noise, isDoubleLayer);
    for (size_t index = 0; index < operands.size(); ++index) {
        Buffer& buffer = plan.buffers[index];
        // The spacing of 16-bit floats is far above the rounding errors of the f32 arithmetic that reads them.
        if (!isReadOnly(buffer.role) || !traits(buffer.storage.type).isFloat || traits(buffer.storage.type).bytes < 4)
            continue;
        const DataRecipe recipe{.file = directory /
                                        formatText("{}_{}_{}.npy", index, perturbation.dataSeed, perturbation.scale),
                                .type = buffer.storage.type,
                                .shape = buffer.storage.shape};
        if (const auto saved = saveTensor(recipe.file, perturbTensor(operands[index], noise)); !saved)
            return failureOf(saved);
        buffer.contents = HostData{recipe.key()};
        perturbed->recipes[recipe.key()] = recipe;
    }
    return perturbed;
}

} // namespace ls
