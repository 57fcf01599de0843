#include "widgets/theme/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QSvgRenderer>

#include <array>

// Outside the namespace, as the macro requires. A static library's resources are not linked unless named.
static void loadResources() {
    Q_INIT_RESOURCE(widgets);
}

namespace ls {
namespace {

const Theme lightTheme{0xEDEFF3, 0xFFFFFF, 0xF5F6F9, 0xD5D9E1, 0x1E232D, 0x646C7C, 0x2D66DB, 0xFFFFFF,
                       0xCF2F3C, 0xA96400, 0x1A7F4B, 0x8A3FC2, 0x14689E, 0xB3520E, 0x23764A, 0x777F8E};
const Theme darkTheme{0x14161B, 0x1D2027, 0x272B34, 0x353A46, 0xDDE1E9, 0x939BAB, 0x6CA0FF, 0x0E1420,
                      0xFF7480, 0xF0B452, 0x5CCB8E, 0xC79BF2, 0x7CC4F0, 0xF2A774, 0x93D1A4, 0x808898};

QByteArray resource(const QString& path) {
    loadResources();
    QFile file(path);
    file.open(QIODevice::ReadOnly);
    return file.readAll();
}

class CalmStyle : public QProxyStyle {
public:
    CalmStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_Slider_AbsoluteSetButtons) // a click puts the handle under the pointer
            return Qt::LeftButton;
        return hint == SH_ComboBox_Popup || hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

class ThemedIcon : public QIconEngine {
public:
    ThemedIcon(QByteArray svg, QColor Theme::* color) : svg_(std::move(svg)), color_(color) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override {
        const QColor color = mode == QIcon::Disabled ? blend(theme().window, theme().muted, 0.5F) : theme().*color_;
        QSvgRenderer(QByteArray(svg_).replace("currentColor", color.name().toLatin1())).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

    QIconEngine* clone() const override { return new ThemedIcon(svg_, color_); }

private:
    QByteArray svg_;
    QColor Theme::* color_;
};

QPalette paletteOf(const Theme& t) {
    QPalette palette(t.raised, t.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, t.text);
        palette.setColor(QPalette::Disabled, role, blend(t.panel, t.muted, 0.7F));
    }
    palette.setColor(QPalette::Base, t.panel);
    palette.setColor(QPalette::AlternateBase, t.raised);
    palette.setColor(QPalette::ToolTipBase, t.raised);
    palette.setColor(QPalette::PlaceholderText, t.muted);
    palette.setColor(QPalette::Highlight, t.accent);
    palette.setColor(QPalette::HighlightedText, t.onAccent);
    palette.setColor(QPalette::Link, t.accent);
    return palette;
}

QString styleSheetOf(const Theme& t) {
    QString sheet = resource(":/theme.qss");
    const std::array<std::pair<const char*, QColor>, 14> colors{{{"@window", t.window},
                                                                 {"@panel", t.panel},
                                                                 {"@raised", t.raised},
                                                                 {"@border", t.border},
                                                                 {"@text", t.text},
                                                                 {"@muted", t.muted},
                                                                 {"@accent", t.accent},
                                                                 {"@onAccent", t.onAccent},
                                                                 {"@error", t.error},
                                                                 {"@warning", t.warning},
                                                                 {"@good", t.good},
                                                                 {"@tint", blend(t.panel, t.accent, 0.18F)},
                                                                 {"@notice", blend(t.panel, t.warning, 0.16F)},
                                                                 {"@handle", blend(t.panel, t.muted, 0.45F)}}};
    for (const auto& [token, color] : colors)
        sheet.replace(token, color.name());
    return sheet.replace("@veil", "#a8" + t.panel.name().mid(1));
}

} // namespace

void applyTheme(bool isDark) {
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new CalmStyle);
        QFont font("Inter");
        font.setPixelSize(12);
        QApplication::setFont(font);
    }
    const Theme& chosen = isDark ? darkTheme : lightTheme;
    QApplication::setPalette(paletteOf(chosen));
    qApp->setStyleSheet(styleSheetOf(chosen));
}

bool isDarkTheme() {
    return QApplication::palette().window().color().lightness() < 128;
}

const Theme& theme() {
    return isDarkTheme() ? darkTheme : lightTheme;
}

QColor blend(const QColor& base, const QColor& tint, float share) {
    return QColor::fromRgbF(std::lerp(base.redF(), tint.redF(), share), std::lerp(base.greenF(), tint.greenF(), share),
                            std::lerp(base.blueF(), tint.blueF(), share));
}

QColor seriesColor(int index) {
    constexpr std::array colors{&Theme::accent,  &Theme::number,  &Theme::good,
                                &Theme::keyword, &Theme::warning, &Theme::muted};
    return theme().*colors[index % colors.size()];
}

QFont codeFont(int pixelSize) {
    QFont font("DejaVu Sans Mono");
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(pixelSize * 0.75); // Scintilla takes only points
    return font;
}

QIcon icon(const char* name, QColor Theme::* color) {
    return QIcon(new ThemedIcon(resource(QString(":/icons/%1.svg").arg(name)), color));
}

} // namespace ls
