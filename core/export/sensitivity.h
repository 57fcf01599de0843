#pragma once

#include "core/export/vectors.h"

namespace ls {

/// Reruns a stored case with perturbed floats, and gives a margin to each output element that this moves.
/// False if the search does not converge: further perturbed runs, at the size of real rounding errors, still moved
/// other elements. Such a case would fail on another device.
bool findSensitiveElements(Exporter& exporter, StoredVector& vector);

} // namespace ls
