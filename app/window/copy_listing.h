#pragma once

#include "core/layer/layer_copy.h"

#include <QString>

class QWidget;

namespace ls {

/// What a copy of a layer carries, for the user to review before sharing it.
class CopyListing {
public:
    /// `sourceLayer` is the XML file that was copied.
    CopyListing(const LayerCopy& copy, const std::filesystem::path& sourceLayer);

    /// The first few files, and those that came from outside the layer's directory.
    QString formatSummary() const;
    /// Lists every file, with its size and its origin.
    void showDialog(QWidget* parent) const;

private:
    struct Entry {
        QString name, size, origin;
        bool isExternal;
    };

    std::vector<Entry> entries_;
};

} // namespace ls
