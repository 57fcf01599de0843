#include "core/translation/portable.h"

#include "core/device/device.h"
#include "core/text/embedded.h"
#include "core/text/prelude.h"
#include "core/text/strings.h"
#include "core/translation/declarations.h"
#include "core/translation/expressions.h"
#include "core/translation/names.h"

#include <algorithm>

namespace ls {
namespace {

using namespace preprocessor;
using namespace translation;

constexpr int maxVariants = 1024;

/// Suppressed, since C allows them: unused names, unsigned `< 0`, narrowing in braces, truncation, jumps past
/// initialisers, and C++20's deprecations of volatile.
constexpr auto suppressedWarnings = "--diag-suppress=177,550,186,2361,68,69,546,3010,3011,3012";

std::vector<std::string> translateFlags(const std::vector<std::string>& flags) {
    std::vector<std::string> options{"-default-device", "-std=c++20", suppressedWarnings};
    for (size_t i = 0; i < flags.size(); ++i) {
        const std::string& flag = flags[i];
        if (isAnyOf(flag.substr(0, 2), {"-D", "-U", "-I"}))
            i += flag.size() == 2 ? 1 : 0;
        else if (flag == "-cl-fast-relaxed-math")
            options.emplace_back("--use_fast_math");
        else if (!isAnyOf(flag, {"-cl-std=CL1.2", "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-finite-math-only",
                                 "-cl-unsafe-math-optimizations", "-cl-denorms-are-zero",
                                 "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-single-precision-constant"}))
            options.push_back(flag); // NVRTC refuses what it does not know
    }
    return options;
}

/// UNIT_VAL_ONE and its like are floats in an f16 layer, as on PoCL, so that `UNIT_VAL_ONE / n` keeps its precision.
std::string keepFloatConstants(std::string_view text) {
    return replaced(text, "#define LS_VALUE_F16(v) ((half)(v))", "#define LS_VALUE_F16(v) (v)");
}

/// A kernel that names one of these needs whole groups.
bool observesGroup(const Token& token) {
    return isAnyOf(stripUnderscores(token.text),
                   {"get_local_id", "get_local_size", "get_group_id", "get_num_groups", "barrier", "local"});
}

/// Translates the program once for each outcome of the conditions on variable macros that change its meaning.
class VariantTranslator {
public:
    VariantTranslator(const Program& program, const VariableMacros& variableMacros)
        : source_({}, formatText("{}{}{}{}", embeddedKernel("opencl_macros.h"),
                                 std::ranges::contains(program.flags, "-cl-fast-relaxed-math")
                                     ? "#define __FAST_RELAXED_MATH__ 1\n"
                                     : "",
                                 formatMacroFlags(program.flags), keepFloatConstants(program.text))),
          tokens_(tokenize(source_.text())),
          hasFloatConstants_(std::ranges::contains(program.flags, "-cl-single-precision-constant")) {
        options_.listBuiltInInfixes = listBuiltInInfixes;
        options_.environment = [&variableMacros](std::string_view name) {
            if (const auto found = variableMacros.find(name); found != variableMacros.end())
                return Macro::makeVariable(found->second ? std::optional(true) : std::nullopt);
            return name.starts_with("__CUDA_") || name.starts_with("__CUDACC_VER") ? Macro::makeVariable() : Macro();
        };
    }

    std::string translate(Assumptions assumptions) {
        std::string condition;
        Preprocessor preprocessor(source_, tokens_, options_, assumptions);
        try {
            return translateVariant(preprocessor);
        } catch (const UndecidedCondition& undecided) {
            condition = undecided.text;
        } catch (const SourceError& error) {
            const Location location = preprocessor.locate(error.offset);
            if (!assumptions.empty())
                return formatText("#line {} \"{}\"\n#error {}\n", location.line, location.file, error.message);
            throw FaultError(code::compile,
                             formatText("{}:{}:{}: error: {}", location.file, location.line,
                                        source_.position(error.offset).column, error.message),
                             Fault::Place::Program);
        }
        if (++variantCount_ > maxVariants)
            throw FaultError(code::compile,
                             formatText("error: the conditions on shapes and <Define>s that choose macros, types or "
                                        "parts of statements give more than {} variants of this kernel",
                                        maxVariants),
                             Fault::Place::Program);
        assumptions[condition] = true;
        const std::string ifTrue = translate(assumptions);
        assumptions[condition] = false;
        return formatText("#if {}\n{}#else\n{}#endif\n", condition, ifTrue, translate(assumptions));
    }

    bool guardsBounds = true, allowsContraction = true;

private:
    std::string translateVariant(Preprocessor& preprocessor) {
        Rewriter rewriter(preprocessor.run());
        allowsContraction = translatePragmas(rewriter) && allowsContraction;
        const bool guards = std::ranges::none_of(rewriter.tokens(), observesGroup);
        guardsBounds = guardsBounds && guards;
        const Declarations declarations = translateDeclarations(rewriter, guards);
        translateNames(rewriter, declarations, hasFloatConstants_);
        translateExpressions(rewriter, declarations);
        return rewriter.print(preprocessor);
    }

    Source source_;
    Tokens tokens_;
    Preprocessor::Options options_;
    bool hasFloatConstants_;
    int variantCount_ = 1;
};

const Prelude& getBuiltIns() {
    static const Prelude builtIns = [] {
        Prelude prelude;
        for (const char* part : {"types", "vectors", "work_items", "conversions", "integers", "math", "relations"})
            prelude.addSections(embeddedKernel(formatText("portable_{}.cu", part)));
        return prelude;
    }();
    return builtIns;
}

} // namespace

PortableProgram translateToCuda(const Program& program, const VariableMacros& variableMacros) {
    VariantTranslator translator(program, variableMacros);
    PortableProgram result{.body = translator.translate({}), .options = translateFlags(program.flags)};
    result.guardsBounds = translator.guardsBounds;
    if (!translator.allowsContraction)
        result.options.emplace_back("--fmad=false");
    if (result.body.contains("__int128"))
        result.options.emplace_back("--device-int128");

    // The definitions of variable macros are written in these terms.
    const std::string support =
        variableMacros.empty() ? "" : "#define LS_TABLE const\n#define INFINITY ls_infinity\n#define NAN ls_nan\n";
    Vocabulary vocabulary;
    vocabulary.add(tokenizeC(support + result.body));
    const bool defersOperators = vocabulary.reaches("ls_paste") || vocabulary.reaches("ls_stringify");
    // Our names hide CUDA's, and the user's hide both.
    result.head =
        formatText("namespace ls_builtin {{\n{}{}{}namespace user {{\n", getBuiltIns().reachableFrom(vocabulary),
                   support, defersOperators ? deferredOperators : "");
    result.body += "}}\n";
    return result;
}

std::string portableName(std::string_view entry) {
    return "ls_builtin::user::" + escapeKeyword(entry);
}

} // namespace ls
