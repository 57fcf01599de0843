#pragma once

#include "core/verify/trial.h"

// Patterns of failure, as a person would say them.
namespace ls {

/// Such as "only the last column", "everywhere" or "in scattered cells".
std::string whereWrong(const Mismatch& mismatch);

/// Such as "is odd", given whether each size of one axis fails. Empty if all fail, or if no simple rule fits.
std::string whenWrong(const std::map<int64_t, bool>& failsAt);

} // namespace ls
