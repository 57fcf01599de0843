#include "widgets/session/own_copy.h"

#include "core/layer/layer_copy.h"

#include <QStandardPaths>

namespace ls {

bool isInstalledSample(const std::filesystem::path& layer) {
    std::error_code error;
    return std::filesystem::weakly_canonical(layer, error)
        .parent_path()
        .parent_path()
        .string()
        .ends_with("/share/layersmith/samples");
}

std::filesystem::path ownFolderFor(const std::filesystem::path& layer) {
    const std::filesystem::path documents =
        QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation).toStdString();
    return isInstalledSample(layer) ? documents / "Layersmith" / layer.parent_path().filename() : layer.parent_path();
}

std::filesystem::path findFreeCopyDirectory(const std::filesystem::path& sample) {
    constexpr int mostCopies = 1000;
    const std::filesystem::path usual = ownFolderFor(sample);
    std::filesystem::path folder = usual;
    for (int number = 2; number < mostCopies && !checkFolderIsFree(folder); ++number)
        folder = formatText("{}-{}", usual.string(), number);
    return folder;
}

} // namespace ls
