#pragma once

#include "core/preprocessor/expander.h"

#include <map>

namespace ls::preprocessor {

/// The truth of conditions on variable macros, by their text.
using Assumptions = std::map<std::string, bool>;

/// Thrown where the output depends on a condition that the assumptions lack. The caller tries both answers.
struct UndecidedCondition {
    std::string text;
};

/// A position as `#line` directives give it.
struct Location {
    std::string_view file; ///< Without quotes.
    int line = 1;
    size_t markIndex = 0; ///< Equal for two locations with no `#line` between them.
};

/// Runs the C preprocessor over a program whose includes are in place already.
///
/// An `#if` on variable macros stays in the output if it only chooses among whole statements. The output holds it, and
/// other lines for the compiler, as tokens for which `isDirectiveText` is true.
class Preprocessor {
public:
    struct Options {
        MacroTable::Environment environment;
        /// The integers that make a built-in name between `prefix` and `suffix`, such as 4 after `float`.
        std::function<std::vector<std::string>(std::string_view prefix, std::string_view suffix)> listBuiltInInfixes;
    };

    /// All four must outlive it.
    Preprocessor(const Source& source, TokenSpan tokens, const Options& options, const Assumptions& assumptions);

    /// Throws SourceError or UndecidedCondition.
    Tokens run();
    Location locate(size_t offset) const;

private:
    struct Conditional {
        size_t offset;
        bool isActive = false, wasTaken = false, isKept = false;
    };
    struct LineMark {
        int sourceLine;
        Location location;
    };

    bool isActive() const { return conditionals_.empty() || conditionals_.back().isActive; }
    bool assume(const std::string& condition) const;
    void handleConditional(TokenSpan directive, size_t index);
    void handleDirective(TokenSpan directive);
    void addLineMark(TokenSpan directive);
    void keepDirective(const std::string& text, const Token& origin);
    bool choosesStatements(size_t index) const;
    void flush();
    void addCallback(const Token& macroName, size_t parameterCount);
    std::optional<std::string> expandBuiltIn(const Token& token);
    std::optional<std::string> chooseValue(const Token& token, std::string_view prefix, std::string_view suffix) const;

    const Source& source_;
    TokenSpan tokens_;
    const Options& options_;
    const Assumptions& assumptions_;
    MacroTable macros_;
    Expander expander_;
    std::vector<Conditional> conditionals_;
    std::vector<LineMark> lineMarks_;
    Tokens unexpanded_, output_;
    std::string_view lastText_ = ";"; ///< Of the latest active token outside directives.
    int keptDepth_ = 0, counter_ = 0;
};

} // namespace ls::preprocessor
