#pragma once

#include "core/text/diagnostic.h"

#include <functional>

// Bounds the memory and time that a layer file can cost. Whatever allocates or loops by the file's contents charges
// the calling thread's budgets. The unit is one list item, about 32 bytes. With no budget active, charges are free.
namespace ls {

inline constexpr size_t maxLayerItems = size_t{1} << 21;
/// For work that evaluates layers repeatedly: a sweep, or the chain of a fused layer.
inline constexpr size_t maxRepeatedItems = size_t{1} << 25;
inline constexpr size_t itemsPerXmlNode = 8, itemsPerExpressionNode = 4, textBytesPerItem = 8;

/// Calls `work`. If its charges exceed `itemLimit`, it is unwound, and the result is a too-large error that names
/// `subject`. Budgets nest: a charge counts against each, and unwinds to the outermost one that it exceeds.
[[nodiscard]] std::optional<Diagnostic> runWithBudget(std::string_view subject, size_t itemLimit,
                                                      const std::function<void()>& work);

/// `source` and `span` locate the error.
void chargeItems(size_t itemCount, const SourcePtr& source, Span span);
void chargeText(size_t byteCount, const SourcePtr& source, Span span);
void chargeDiagnostic(const Diagnostic& diagnostic);

/// Formulas have a separate allowance in each budget. Exceeding it is no error: this returns false, and the formula
/// becomes unknown.
bool tryChargeFormula(size_t characterCount);

} // namespace ls
