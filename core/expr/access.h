#pragma once

#include "core/expr/scope.h"

// Members, indices and slices.
namespace ls {

/// What may stand alone in an expression, for suggestions.
std::vector<std::string> knownNames(const Scope& scope);

/// The members that `object` has, for suggestions and messages.
std::vector<std::string> memberNames(const Scope& scope, const Value& object);

/// Fails with unknown-name if there is no such member. The tensors involved must be ready.
/// Of `in` it gives input 0's, without asking whether the others agree.
Result<Value> memberOf(const Scope& scope, const Value& object, std::string_view name);
/// `index` is a number, or a list that picks several items. Negative ones count from the end.
Result<Value> itemOf(const Scope& scope, const Value& object, const Value& index);
Result<Value> sliceOf(const Value& object, const std::optional<Value>& from, const std::optional<Value>& to);

} // namespace ls
