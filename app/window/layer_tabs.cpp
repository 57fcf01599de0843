#include "app/window/layer_tabs.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QToolButton>

#include <ranges>

namespace ls {

LayerTabs::LayerTabs() {
    setAccessibleName("Open layers");
    setDrawBase(false);
    setExpanding(false);
    setFocusPolicy(Qt::NoFocus);
    connect(this, &QTabBar::tabBarClicked, this, [this](int index) {
        if (index >= 0)
            emit chosen(layers().at(index));
    });
}

std::vector<std::filesystem::path> LayerTabs::layers() const {
    std::vector<std::filesystem::path> paths(count());
    for (int index = 0; index < count(); ++index)
        paths[index] = tabData(index).toByteArray().toStdString();
    return paths;
}

QSize LayerTabs::sizeHint() const {
    const int menus = 60 * fontMetrics().averageCharWidth();
    return QTabBar::sizeHint().boundedTo({std::max(window()->width() - menus, 120), QWIDGETSIZE_MAX});
}

int LayerTabs::indexOf(const std::filesystem::path& layer) const {
    const QByteArray path = QByteArray::fromStdString(layer.string());
    int index = 0;
    while (index < count() && tabData(index).toByteArray() != path)
        ++index;
    return index;
}

void LayerTabs::showLayer(const std::filesystem::path& layer, const QString& name) {
    const int index = indexOf(layer);
    if (index == count()) {
        setTabData(addTab({}), QByteArray::fromStdString(layer.string()));
        setTabToolTip(index, plainTip(qt(layer.string())));
        QToolButton* close = makeToolButton(icon("x-lg"), "Close the layer");
        close->setIconSize({11, 11});
        close->setFixedSize(17, 17);
        close->setFocusPolicy(Qt::NoFocus);
        setTabButton(index, RightSide, close);
        connect(close, &QToolButton::clicked, this, [this, layer] { emit closeWanted(layer); }, Qt::QueuedConnection);
    }
    setAccessibleTabName(index, name);
    setCurrentIndex(index);
}

void LayerTabs::setLayerModified(const std::filesystem::path& layer, bool isModified) {
    const int index = indexOf(layer);
    QString text = accessibleTabName(index);
    const auto hasSameName = [&](int other) { return other != index && accessibleTabName(other) == text; };
    if (std::ranges::any_of(std::views::iota(0, count()), hasSameName)) // as a layer and its copy do
        text += " (" + qt((layer.stem() == "layer" ? layer.parent_path() : layer).filename().string()) + ")";
    if (text.replace("&", "&&").append(isModified ? " •" : "") != tabText(index))
        setTabText(index, text);
}

void LayerTabs::removeLayer(const std::filesystem::path& layer) {
    removeTab(indexOf(layer));
}

} // namespace ls
