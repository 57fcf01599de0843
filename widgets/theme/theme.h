#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace ls {

/// Every colour of the window. Widgets that paint read it as they paint.
struct Theme {
    QColor window, panel, raised, border, text, muted;
    QColor accent, onAccent, error, warning, good;
    QColor keyword, name, number, string, comment;
};

void applyTheme(bool isDark);
bool isDarkTheme();
const Theme& theme();

QColor blend(const QColor& base, const QColor& tint, float share);
/// For the lines of a plot.
QColor seriesColor(int index);
QFont codeFont(int pixelSize = 12);

/// A Bootstrap icon that follows the theme.
QIcon icon(const char* name, QColor Theme::* color = &Theme::text);

} // namespace ls
