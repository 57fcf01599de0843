#pragma once

#include "core/device/description.h"

namespace ls {

/// The parameters in the mangled name of `ls_signature<void (*)(...)>`.
std::vector<KernelParameter> parseMangledSignature(const char* mangled);

} // namespace ls
