#pragma once

#include "core/export/expected_output.h"
#include "core/export/exporter.h"
#include "core/export/spelling.h"

// The stored test vectors of an export: what the workbench gave for a few cases.
namespace ls {

struct StoredVector {
    AnalysisPtr analysis;
    std::vector<Tensor> tensors; ///< By index of the scope. Scratch is empty, and so is all if the case could not run.
    std::vector<ExpectedOutput> outputs; ///< One for each output, if there are `tensors`.
};

/// Runs the layer's own cases and some drawn ones, of those that `wants`. A failure goes into the report.
std::vector<StoredVector> makeVectors(Exporter& exporter, const std::function<bool(const Analysis&)>& wants);
/// Adds the section `cases`, and the file `fileName` that it points into.
void addVectors(Exporter& exporter, const std::vector<StoredVector>& vectors, const std::string& fileName,
                const Spelling& spelling, Identifiers& identifiers, Fields& fields);

int64_t countSensitiveElements(const StoredVector& vector);

} // namespace ls
