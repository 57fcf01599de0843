#include "core/expr/budget.h"

namespace ls {
namespace {

constexpr size_t formulaCharactersPerItem = 4, itemsPerDiagnostic = 16;

struct Budget {
    explicit Budget(size_t itemLimit) : itemLimit(itemLimit), outer(std::exchange(innermost, this)) {}
    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;
    ~Budget() { innermost = outer; }

    size_t itemLimit, itemCount = 0, formulaCharacterCount = 0;
    Budget* outer;

    static inline thread_local Budget* innermost = nullptr;
};

struct BudgetExceeded : std::exception {
    BudgetExceeded(const Budget* budget, SourcePtr source, Span span)
        : budget(budget), source(std::move(source)), span(span) {}

    const Budget* budget;
    SourcePtr source;
    Span span;
};

} // namespace

std::optional<Diagnostic> runWithBudget(std::string_view subject, size_t itemLimit, const std::function<void()>& work) {
    Budget budget(itemLimit);
    try {
        work();
    } catch (const BudgetExceeded& exceeded) {
        if (exceeded.budget != &budget)
            throw;
        return errorAt(exceeded.source, exceeded.span,
                       {code::tooLarge, formatText("the lists, text and expressions of the {} exceed the total limit "
                                                   "of {} items",
                                                   subject, itemLimit)});
    }
    return std::nullopt;
}

void chargeItems(size_t itemCount, const SourcePtr& source, Span span) {
    const Budget* exceeded = nullptr;
    for (Budget* budget = Budget::innermost; budget; budget = budget->outer) {
        budget->itemCount += itemCount;
        if (budget->itemCount > budget->itemLimit)
            exceeded = budget;
    }
    if (exceeded)
        throw BudgetExceeded(exceeded, source, span);
}

void chargeText(size_t byteCount, const SourcePtr& source, Span span) {
    chargeItems(byteCount / textBytesPerItem, source, span);
}

void chargeDiagnostic(const Diagnostic& diagnostic) {
    size_t byteCount = diagnostic.message.size();
    for (const std::string& note : diagnostic.notes)
        byteCount += note.size();
    chargeItems(itemsPerDiagnostic + byteCount / textBytesPerItem, diagnostic.source, diagnostic.span);
}

bool tryChargeFormula(size_t characterCount) {
    for (Budget* budget = Budget::innermost; budget; budget = budget->outer) {
        budget->formulaCharacterCount += characterCount;
        if (budget->formulaCharacterCount > budget->itemLimit * formulaCharactersPerItem)
            return false;
    }
    return true;
}

} // namespace ls
