#pragma once

#include "core/plan/plan.h"

#include <map>

namespace ls {

struct PortableProgram {
    std::string head, body; ///< The built-in functions, and the kernel. Variable macros are defined between them.
    std::vector<std::string> options;
    bool guardsBounds = false; ///< Threads past the global size return at once.
};

/// The macros that get their values after the translation, as in exported code; true for one that is always defined.
using VariableMacros = std::map<std::string, bool, std::less<>>;

/// Preprocesses OpenCL C and rewrites it as CUDA, with `#line` directives that keep each line's number. It throws a
/// FaultError for what lies outside the portable subset, which docs/kernels.md defines.
PortableProgram translateToCuda(const Program& program, const VariableMacros& variableMacros = {});

/// What a kernel of the translated program is called.
std::string portableName(std::string_view entry);

} // namespace ls
