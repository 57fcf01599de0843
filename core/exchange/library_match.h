#pragma once

#include "core/exchange/operators.h"
#include "core/layer/analysis.h"

// Whether a layer still computes what the library's layer of the same name does. Running both could not show that,
// since an edit may matter only at some sizes or values, so their definitions are compared.
namespace ls::exchange {

struct LibraryMatch {
    Analysis analysis; ///< Of the library's layer, with the other's values, shapes and types.
    int definitionVersion = 0;
};

/// Fails with `unknownOperatorCode`, and the reason, if the layer may compute anything else than the rule's layer.
Result<LibraryMatch> matchLibraryLayer(const Analysis& layer, Files& files, const OperatorRule& rule);

} // namespace ls::exchange
