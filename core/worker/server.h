#pragma once

namespace ls {

/// Answers a parent's requests on standard input and output until the parent goes.
[[noreturn]] void serveParent();

} // namespace ls
