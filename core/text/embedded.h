#pragma once

#include <string_view>

namespace ls {

/// The text of NAME in resources/kernels or resources/python. The build compiles these in, since the worker is one file
/// with no Qt.
std::string_view embeddedKernel(std::string_view name);

} // namespace ls
