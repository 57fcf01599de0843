#include "core/layer/files.h"

#include "core/layer/archives.h"
#include "core/layer/data_files.h"
#include "core/layer/real_path.h"
#include "core/text/strings.h"

#include <QFile>
#include <QSaveFile>
#include <QStringConverter>

#include <sys/stat.h>

namespace ls {

namespace fs = std::filesystem;

Result<FileStamp> stampOf(const fs::path& path) {
    std::error_code error;
    const uint64_t bytes = fs::file_size(path, error);
    if (error == std::errc::no_such_file_or_directory)
        return fail(code::missingFile, "there is no file '{}'", path.string());
    if (error)
        return fail(code::missingFile, "'{}' is not a file that can be read: {}", path.string(), error.message());
    return FileStamp{fs::last_write_time(path, error), bytes};
}

Result<std::string> readBytes(const fs::path& path, uint64_t limit) {
    const auto stamp = stampOf(path);
    if (!stamp)
        return failureOf(stamp);
    if (stamp->bytes > limit)
        return fail(code::tooLarge, "'{}' has {} bytes; the limit is {} MiB", path.string(), stamp->bytes, limit >> 20);
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return fail(code::missingFile, "cannot read '{}': {}", path.string(), file.errorString().toStdString());
    return file.read(static_cast<qint64>(stamp->bytes)).toStdString();
}

Result<TextFile> readText(const fs::path& path) {
    const auto bytes = readBytes(path, maxTextBytes);
    if (!bytes)
        return failureOf(bytes);
    const auto marked = QStringConverter::encodingForData(*bytes);
    const auto encoding = marked.value_or(QStringConverter::Utf8);
    QStringDecoder decoder(encoding, QStringConverter::Flag::Stateless);
    const QString text = decoder(QByteArrayView(*bytes));
    if (decoder.hasError() || text.contains(QChar::Null)) {
        const qsizetype place = text.indexOf(decoder.hasError() ? QChar::ReplacementCharacter : QChar::Null);
        return fail(code::badFile, "line {} of '{}' is not {} text; save the file as UTF-8",
                    text.left(place).count('\n') + 1, path.string(), decoder.name());
    }
    return TextFile{text.toStdString(), {encoding, marked.has_value()}};
}

bool hasByteOrderMark(const fs::path& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && QStringConverter::encodingForData(file.read(4));
}

Result<void> writeBytes(const fs::path& path, std::initializer_list<std::string_view> parts) {
    QSaveFile file(QString::fromStdString(path.string()));
    bool written = file.open(QIODevice::WriteOnly);
    for (const std::string_view part : parts)
        written = written && file.write(part.data(), std::ssize(part)) == std::ssize(part);
    if (written && file.flush() && file.commit())
        return {};
    // To Qt, a write that a full disk cuts short is no error.
    return fail(code::badFile, "cannot write '{}': {}", path.string(),
                file.error() == QFile::NoError ? std::generic_category().message(errno)
                                               : file.errorString().toStdString());
}

Result<void> writeText(const fs::path& path, const TextFile& file) {
    QStringEncoder encoder(static_cast<QStringConverter::Encoding>(file.encoding.converter),
                           file.encoding.hasByteOrderMark ? QStringConverter::Flag::WriteBom
                                                          : QStringConverter::Flag::Default);
    const QByteArray bytes = encoder(QString::fromStdString(file.text));
    return writeBytes(path, {std::string_view(bytes.constData(), bytes.size())});
}

bool DataHeader::canTake(const Shape& wanted) const {
    return isPicture ? fitsPicture(wanted) : shape == wanted;
}

void Files::setOpenText(const fs::path& path, std::string text) {
    texts_.erase(path);
    open_[path] = std::make_shared<Source>(path, std::move(text));
}

Result<SourcePtr> Files::text(const fs::path& path) {
    if (const auto edited = open_.find(path); edited != open_.end())
        return edited->second;
    // Another name of an open file gets its text, under the requested name, since includes are relative to that.
    if (const auto edited = open_.empty() ? open_.end() : open_.find(getRealPath(path)); edited != open_.end()) {
        auto& alias = texts_[path];
        if (!alias.second || alias.second->text() != edited->second->text())
            alias = {FileStamp(), std::make_shared<Source>(path, edited->second->text())};
        return alias.second;
    }
    auto stamp = stampOf(path);
    if (!stamp)
        return failureOf(stamp);
    // The status change time, since an edit can restore the modification time but not that.
    if (struct stat status{}; ::stat(path.c_str(), &status) == 0)
        stamp->modified = fs::file_time_type(std::chrono::seconds(status.st_ctim.tv_sec) +
                                             std::chrono::nanoseconds(status.st_ctim.tv_nsec));
    if (const auto known = texts_.find(path); known != texts_.end() && known->second.first == *stamp)
        return known->second.second;
    return readText(path).transform([&](TextFile file) {
        return (texts_[path] = {*stamp, std::make_shared<Source>(path, std::move(file.text))}).second;
    });
}

Result<DataHeader> Files::header(const fs::path& path) {
    if (const auto known = headers_.find(path);
        known != headers_.end() && stampOf(containerOf(path)) == known->second.stamp)
        return known->second;
    return readDataHeader(path).transform([&](DataHeader header) { return headers_[path] = std::move(header); });
}

} // namespace ls
