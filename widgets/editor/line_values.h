#pragma once

#include "core/layer/analysis.h"

namespace ls {

/// What to show beneath the XML's lines, by the byte at which each element's tag ends.
std::map<size_t, std::string> lineValues(const Analysis& analysis);

} // namespace ls
