#pragma once

#include "core/layer/includes.h"
#include "core/text/diagnostic.h"

namespace ls {

/// A warning, with a fix, for each line on which a literal such as `0.5` makes a kernel compute in double. Statements
/// that name `double` mean to.
Diagnostics findDoubleLiterals(const ExpandedSource& expanded, bool isOpenCl);

} // namespace ls
