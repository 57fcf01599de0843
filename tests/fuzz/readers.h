#pragma once

#include <string>

// Each takes any bytes through one reader and all that looks at its result, and throws if a promise is broken.
namespace ls::fuzz {

void expression(const std::string& bytes);
/// The text after a form feed, if there is one, is the file kernel.cl.
void layer(const std::string& bytes);
/// OpenCL C, through the translation to CUDA, with MODE as a variable macro.
void kernel(const std::string& bytes);
void npy(const std::string& bytes);

} // namespace ls::fuzz
