#pragma once

#include "core/preprocessor/expander.h"

#include <map>
#include <set>

namespace ls::preprocessor {

/// Follows directives, to tell the lines that no compiler will read from those that one may. It takes every branch
/// whose condition depends on a variable macro, and what such a branch defines becomes variable.
class BranchTracker {
public:
    explicit BranchTracker(MacroTable::Environment environment) : macros_(std::move(environment)), expander_(macros_) {}

    /// Takes the directive whose `#` is token `index`. The tokens must outlive the tracker.
    void follow(TokenSpan tokens, size_t index);
    void setMacro(std::string_view name, Macro macro);

    bool mayBeActive() const { return conditionals_.empty() || conditionals_.back().isActive; }
    bool isDefined(std::string_view name) const { return macros_.find(name).isDefined == true; }

private:
    struct Conditional {
        bool isActive = false, wasTaken = false, isUncertain = false;
        std::string assumption;                      ///< The condition of the uncertain branch that we are in.
        std::map<std::string_view, Macro> originals; ///< Of the macros that its uncertain branches changed.
    };

    void enterBranch(TokenSpan tokens, size_t index);
    void leaveBranch();

    MacroTable macros_;
    Expander expander_;
    std::vector<Conditional> conditionals_;
    std::vector<size_t> uncertainIndices_; ///< Into `conditionals_`.
    std::multiset<std::string> assumptions_;
    bool hasFailed_ = false; ///< After an error, which the compiler will report, every condition is uncertain.
};

/// The X of a file that lies wholly inside `#ifndef X`. Empty if it has no such guard.
std::string_view findIncludeGuard(TokenSpan tokens);

} // namespace ls::preprocessor
