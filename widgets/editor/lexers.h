#pragma once

#include <Qsci/qscilexer.h>

namespace ls {

enum class Syntax : uint8_t { Layer, Kernel, Python, Plain };

/// A lexer in the current theme's colours.
QsciLexer* makeLexer(Syntax syntax, QObject* parent);

} // namespace ls
