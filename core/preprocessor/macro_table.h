#pragma once

#include "core/preprocessor/token.h"

#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>

namespace ls::preprocessor {

struct Definition {
    std::optional<std::vector<std::string_view>> parameters; ///< None for an object-like macro.
    bool isVariadic = false;
    TokenSpan body;
};

/// What is known of a name. A variable macro is one whose value only the compiler will know.
struct Macro {
    std::optional<bool> isDefined = false;        ///< None if only the compiler can tell.
    std::shared_ptr<const Definition> definition; ///< Null if it is undefined or variable.

    bool isVariable() const { return !definition && isDefined != false; }

    static Macro makeVariable(std::optional<bool> isDefined = std::nullopt) { return {isDefined, nullptr}; }
};

/// The texts and tokens that it is given must outlive it.
class MacroTable {
public:
    /// Answers for the names that no directive has touched.
    using Environment = std::function<Macro(std::string_view name)>;

    explicit MacroTable(Environment environment) : environment_(std::move(environment)) {}

    Macro find(std::string_view name) const;
    void set(std::string_view name, Macro macro) { macros_[name] = std::move(macro); }

private:
    Environment environment_;
    std::unordered_map<std::string_view, Macro> macros_;
};

/// What a `#define` or `#undef` line, given from its `#` on, makes of the name that is its third token.
Macro parseMacroDirective(TokenSpan directive);

/// The `-D` and `-U` options among a compiler's flags, as lines of source.
std::string formatMacroFlags(const std::vector<std::string>& flags);

} // namespace ls::preprocessor
