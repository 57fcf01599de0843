#include "core/preprocessor/branch_tracker.h"

#include "core/preprocessor/condition.h"

#include <utility>

namespace ls::preprocessor {
namespace {

/// The X of `#ifndef X` or `#if !defined(X)`. Empty for any other directive.
std::string_view getNegatedName(TokenSpan directive) {
    if (getText(directive, 1) == "ifndef")
        return getText(directive, 2);
    const bool isNegation = joinTokens(directive.first(std::min<size_t>(4, directive.size()))) == "# if ! defined";
    return !isNegation             ? ""
           : directive.size() == 5 ? directive[4].text
           : directive.size() == 7 ? directive[5].text
                                   : "";
}

/// Whether the directive at `index` is an `#ifndef X` that holds the rest of the file, starting with `#define X`.
bool startsGuard(TokenSpan tokens, size_t index) {
    const TokenSpan test = getDirective(tokens, index);
    const size_t next = index + test.size();
    if (getNegatedName(test).empty() || next == tokens.size() || tokens[next].directive == 0)
        return false;
    const std::string definition = joinTokens(getDirective(tokens, next));
    const std::string guard = "# define " + std::string(getNegatedName(test));
    return (definition == guard || definition == guard + " 1") && !findIncludeGuard(tokens.subspan(index)).empty();
}

} // namespace

void BranchTracker::follow(TokenSpan tokens, size_t index) {
    const TokenSpan directive = getDirective(tokens, index);
    const std::string_view name = getText(directive, 1);
    try {
        if (opensConditional(name)) {
            conditionals_.push_back({.wasTaken = !mayBeActive()});
            enterBranch(tokens, index);
        } else if (continuesConditional(name) && !conditionals_.empty()) {
            leaveBranch();
            enterBranch(tokens, index);
        } else if (name == "endif" && !conditionals_.empty()) {
            leaveBranch();
            const Conditional ended = std::move(conditionals_.back());
            conditionals_.pop_back();
            if (ended.isUncertain)
                uncertainIndices_.pop_back();
            for (const auto& [changed, original] : ended.originals)
                setMacro(changed, Macro::makeVariable());
        } else if (name == "pragma" && getText(directive, 2) == "pop_macro" && getText(directive, 4).size() > 2) {
            setMacro(directive[4].text.substr(1, directive[4].text.size() - 2), Macro::makeVariable());
        } else if ((name == "define" || name == "undef") && mayBeActive()) {
            Macro macro = parseMacroDirective(directive);
            setMacro(directive[2].text, std::move(macro));
        }
    } catch (const SourceError&) { // NOLINT(bugprone-empty-catch): a malformed #define is the compiler's to report
    }
}

void BranchTracker::setMacro(std::string_view name, Macro macro) {
    if (!uncertainIndices_.empty())
        conditionals_[uncertainIndices_.back()].originals.try_emplace(name, macros_.find(name));
    macros_.set(name, std::move(macro));
}

void BranchTracker::enterBranch(TokenSpan tokens, size_t index) {
    Conditional& conditional = conditionals_.back();
    conditional.isActive = false;
    if (conditional.wasTaken)
        return;
    Condition condition;
    try {
        condition = hasFailed_ ? Condition() : evaluateCondition(getDirective(tokens, index), expander_);
    } catch (const SourceError&) {
        hasFailed_ = true;
    }
    // Whether a guarded block is read here or was read before, what it defines is defined afterwards.
    if (!condition.value && !hasFailed_ && (assumptions_.contains(condition.text) || startsGuard(tokens, index)))
        condition.value = true;
    conditional.isActive = condition.value != false;
    conditional.wasTaken = condition.value == true;
    if (condition.value)
        return;
    if (!std::exchange(conditional.isUncertain, true))
        uncertainIndices_.push_back(conditionals_.size() - 1);
    conditional.assumption = *assumptions_.insert(std::move(condition.text));
}

void BranchTracker::leaveBranch() {
    Conditional& conditional = conditionals_.back();
    if (!conditional.assumption.empty())
        assumptions_.erase(assumptions_.find(std::exchange(conditional.assumption, "")));
    for (const auto& [name, original] : conditional.originals)
        macros_.set(name, original);
}

std::string_view findIncludeGuard(TokenSpan tokens) {
    if (tokens.empty() || tokens[0].directive == 0)
        return {};
    int depth = 0;
    for (size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index].directive == 0)
            continue;
        const TokenSpan directive = getDirective(tokens, index);
        const std::string_view name = getText(directive, 1);
        index += directive.size() - 1;
        depth += opensConditional(name) ? 1 : name == "endif" ? -1 : 0;
        if (depth == 0 || (depth == 1 && continuesConditional(name)))
            return depth == 0 && index + 1 == tokens.size() ? getNegatedName(getDirective(tokens, 0)) : "";
    }
    return {};
}

} // namespace ls::preprocessor
