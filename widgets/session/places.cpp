#include "widgets/session/places.h"

#include "core/layer/real_path.h"

#include <QCoreApplication>
#include <QSettings>

namespace ls {
namespace {

namespace fs = std::filesystem;

constexpr auto trustedKey = "trustedFolders", recentKey = "recentLayers", crashesKey = "crashedPlans";

/// The folder that relative paths start from, which for a linked file is not its target's.
QString folderOf(const fs::path& layer) {
    return QString::fromStdString(getRealPath(layer.parent_path()).string());
}

bool isSample(const fs::path& layer) {
    return getRealPath(layer.parent_path()).parent_path() == samplesFolder();
}

void remember(const char* key, const QString& entry, qsizetype most, bool isKept = true) {
    QSettings settings;
    QStringList entries = settings.value(key).toStringList();
    entries.removeAll(entry);
    if (isKept)
        entries.prepend(entry);
    settings.setValue(key, entries.mid(0, most));
}

} // namespace

fs::path samplesFolder() {
    return getRealPath(fs::path(QCoreApplication::applicationDirPath().toStdString()) / "../share/layersmith/samples");
}

bool isTrusted(const fs::path& layer) {
    return isSample(layer) || QSettings().value(trustedKey).toStringList().contains(folderOf(layer));
}

void trustFolderOf(const fs::path& layer) {
    remember(trustedKey, folderOf(layer), -1);
}

std::vector<fs::path> getTrustedDirectories() {
    std::vector<fs::path> directories;
    for (const QString& entry : QSettings().value(trustedKey).toStringList())
        directories.emplace_back(entry.toStdString());
    return directories;
}

void revokeDirectoryTrust(const fs::path& directory) {
    // Both, since a listed directory may have been replaced by a link.
    for (const fs::path& path : {directory, getRealPath(directory)})
        remember(trustedKey, QString::fromStdString(path.string()), -1, false);
}

std::set<std::string> knownCrashes() {
    std::set<std::string> crashes;
    for (const QString& entry : QSettings().value(crashesKey).toStringList())
        crashes.insert(entry.toStdString());
    return crashes;
}

void setKnownCrash(const std::string& fingerprint, bool hasCrashed) {
    remember(crashesKey, QString::fromStdString(fingerprint), 50, hasCrashed);
}

std::vector<fs::path> recentLayers() {
    std::vector<fs::path> layers;
    std::error_code error;
    for (const QString& entry : QSettings().value(recentKey).toStringList()) {
        if (fs::exists(entry.toStdString(), error))
            layers.emplace_back(entry.toStdString());
    }
    return layers;
}

void addRecentLayer(const fs::path& layer) {
    if (!isSample(layer))
        remember(recentKey, QString::fromStdString(layer.string()), 6);
}

} // namespace ls
