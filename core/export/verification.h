#pragma once

#include "core/export/variants.h"

namespace ls {

/// Runs the `verify` that the layer asks for, with further cases until each variant and each conditional launch has
/// passed one. Removes the variants whose `if` is false for their types. The verdict goes into the exporter's outcome.
void verifyVariants(Exporter& exporter, std::vector<Variant>& variants);

} // namespace ls
