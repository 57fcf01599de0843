#include "widgets/editor/drafts.h"

#include "core/layer/files.h"
#include "core/text/strings.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>

#include <sys/file.h>

// Format 2 is JSON, in `DIGEST.UUID.json`. Format 1 is the plain text, in `DIGEST-FILENAME`; the next write migrates
// it. DIGEST is that of the file's real path.
namespace ls {
namespace {

namespace fs = std::filesystem;

constexpr int draftFormat = 2;
constexpr uint64_t maxDraftBytes = 32 * maxTextBytes;

fs::path getDraftDirectory() {
    return fs::path(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString()) / "drafts";
}

fs::path getFormat1Path(const fs::path& realPath) {
    return getDraftDirectory() / (digest(realPath.string()) + "-" + realPath.filename().string().substr(0, 100));
}

/// Of format 2, and whose names start with `prefix`.
std::vector<fs::path> listDraftPaths(const std::string& prefix) {
    std::vector<fs::path> paths;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(getDraftDirectory(), error)) {
        if (entry.path().extension() == ".json" && entry.path().filename().string().starts_with(prefix))
            paths.push_back(entry.path());
    }
    return paths;
}

} // namespace

Draft::Draft(const fs::path& realPath)
    : realPath_(realPath),
      storagePath_(getDraftDirectory() / formatText("{}.{}.json", digest(realPath.string()),
                                                    QUuid::createUuid().toString(QUuid::Id128).toStdString())) {}

Draft::Draft(Draft&&) noexcept = default;
Draft& Draft::operator=(Draft&&) noexcept = default;
Draft::~Draft() = default;

std::vector<Draft> Draft::claimAbandoned(const fs::path& realPath) {
    std::vector<fs::path> paths = listDraftPaths(digest(realPath.string()) + ".");
    if (stampOf(getFormat1Path(realPath)))
        paths.push_back(getFormat1Path(realPath));
    std::vector<Draft> drafts;
    for (const fs::path& path : paths) {
        Draft draft(realPath);
        draft.storagePath_ = path;
        if (draft.acquireLock() && draft.read())
            drafts.push_back(std::move(draft));
    }
    std::ranges::sort(drafts, std::greater(), &Draft::getModificationTime);
    return drafts;
}

std::set<fs::path> Draft::findAbandonedFiles(const fs::path& layer) {
    std::set<fs::path> files;
    for (const fs::path& path : listDraftPaths("")) {
        Draft draft{fs::path()};
        draft.storagePath_ = path;
        // Locked last, so that an instance that opens another layer is not kept from its draft.
        if (draft.read() && draft.contents_.layers.contains(layer) && draft.acquireLock())
            files.insert(draft.realPath_);
    }
    return files;
}

QDateTime Draft::getModificationTime() const {
    return QFileInfo(storagePath_).lastModified();
}

// Not QLockFile, which judges by process id and host name: a lock from a container would never become stale.
bool Draft::acquireLock() {
    auto file = std::make_unique<QFile>(fs::path(storagePath_.string() + ".lock"));
    // On a full disk, or a file system without locks, the draft must still be recovered.
    if (file->open(QIODevice::ReadWrite) && flock(file->handle(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    lock_ = std::move(file);
    return true;
}

bool Draft::read() {
    auto bytes = readBytes(storagePath_, maxDraftBytes);
    if (!bytes)
        return false;
    if (storagePath_ == getFormat1Path(realPath_)) {
        contents_ = {.text = std::move(*bytes)};
        return true;
    }
    const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(*bytes)).object();
    if (realPath_.empty())
        realPath_ = json["file"].toString().toStdString();
    contents_ = {json["text"].toString().toStdString(), json["base_version"].toString().toStdString(), {}};
    for (const auto layer : json["layers"].toArray())
        contents_.layers.emplace(layer.toString().toStdString());
    return json["format"] == draftFormat && json["text"].isString();
}

void Draft::write(DraftContents contents) {
    if (storagePath_ == getFormat1Path(realPath_)) {
        Draft migrated(realPath_);
        migrated.write(std::move(contents));
        if (stampOf(migrated.storagePath_))
            std::exchange(*this, std::move(migrated)).remove();
        return;
    }
    contents_ = std::move(contents);
    std::error_code error;
    fs::create_directories(storagePath_.parent_path(), error);
    fs::permissions(storagePath_.parent_path(), fs::perms::owner_all, error);
    if (!lock_ || !lock_->isOpen())
        acquireLock();
    QJsonArray layers;
    for (const fs::path& layer : contents_.layers)
        layers.append(layer.c_str());
    const QJsonObject json{{"format", draftFormat},
                           {"file", realPath_.c_str()},
                           {"layers", layers},
                           {"base_version", contents_.baseVersion.c_str()},
                           {"text", QString::fromStdString(contents_.text)}};
    // The text is still in the editor, and saving it reports a full disk.
    std::ignore = writeBytes(storagePath_, {QJsonDocument(json).toJson().toStdString()});
}

void Draft::remove() {
    if (!lock_)
        return;
    QFile::remove(storagePath_);
    lock_->remove();
    *this = Draft(realPath_);
}

} // namespace ls
