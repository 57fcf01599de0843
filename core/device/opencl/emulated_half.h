#pragma once

#include <string>

namespace ls {

/// Whether a compiler's log blames the lack of cl_khr_fp16.
bool reportsMissingHalf(std::string_view log);

/// The program with cl_khr_fp16 built on `_Float16`, which Clang has for CPUs from version 15 on.
std::string addEmulatedHalf(const std::string& program);

} // namespace ls
