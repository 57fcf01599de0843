#pragma once

#include "core/preprocessor/macro_table.h"

#include <deque>
#include <unordered_set>

namespace ls::preprocessor {

/// Macro expansion, as C99 6.10.3 defines it. The tokens that it returns point into it.
class Expander {
public:
    struct Hooks {
        /// The replacement of `__LINE__` and its like, or nothing for any other name.
        std::function<std::optional<std::string>(const Token&)> expandBuiltIn;
        /// The value to paste for a variable token, between `prefix` and `suffix`. Nothing leaves it to the compiler.
        std::function<std::optional<std::string>(const Token&, std::string_view prefix, std::string_view suffix)>
            chooseValue;
    };

    explicit Expander(const MacroTable& macros, Hooks hooks = {}) : macros_(macros), hooks_(std::move(hooks)) {}

    /// With `isCondition`, `defined` is evaluated too.
    Tokens expand(TokenSpan tokens, bool isCondition = false);
    /// A token that owns its text, at the position of `origin`.
    Token makeToken(std::string text, CToken::Kind kind, const Token& origin);

private:
    /// The tokens still to scan, the next one last. An empty text ends the innermost active macro.
    struct Input {
        Tokens pending;
        std::vector<std::string_view> activeMacros;
    };
    using Arguments = std::vector<Tokens>;

    const Token* peek(Input& input);
    Token take(Input& input);
    Token evaluateDefined(const Token& keyword, Input& input);
    Arguments readArguments(const Token& name, const Definition& definition, Input& input);
    Tokens substitute(const Token& name, const Definition& definition, const Arguments& arguments, bool isCondition);
    Token paste(Token left, Token right);
    Token stringify(TokenSpan tokens, const Token& origin);
    void countWork(size_t tokenCount, size_t offset);

    const MacroTable& macros_;
    Hooks hooks_;
    std::deque<std::string> texts_;
    std::unordered_set<std::string_view> activeMacros_;
    size_t depth_ = 0, work_ = 0;
};

/// What the compiler needs for the pastes and strings that were left to it.
inline constexpr std::string_view deferredOperators = "#define ls_paste_expanded(left, right) left##right\n"
                                                      "#define ls_paste(left, right) ls_paste_expanded(left, right)\n"
                                                      "#define ls_stringify_expanded(...) #__VA_ARGS__\n"
                                                      "#define ls_stringify(...) ls_stringify_expanded(__VA_ARGS__)\n";

} // namespace ls::preprocessor
