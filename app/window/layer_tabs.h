#pragma once

#include <QTabBar>

#include <filesystem>

namespace ls {

/// One tab for each open layer.
class LayerTabs : public QTabBar {
    Q_OBJECT
public:
    LayerTabs();

    std::vector<std::filesystem::path> layers() const;
    /// Adds its tab if need be, and makes that the current one.
    void showLayer(const std::filesystem::path& layer, const QString& name);
    /// Updates the title, with or without the mark for unsaved edits.
    void setLayerModified(const std::filesystem::path& layer, bool isModified);
    void removeLayer(const std::filesystem::path& layer);
    /// Leaves room for the menus.
    QSize sizeHint() const override;

signals:
    void chosen(const std::filesystem::path& layer);
    void closeWanted(const std::filesystem::path& layer);

private:
    int indexOf(const std::filesystem::path& layer) const;
};

} // namespace ls
