#pragma once

#include <QDateTime>

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

class QFile;

namespace ls {

struct DraftContents {
    std::string text;
    /// The version of the file that `text` may overwrite. Empty if unknown, which matches no version.
    std::string baseVersion;
    /// The layers that had the file open.
    std::set<std::filesystem::path> layers;
};

/// Unsaved text of one file, stored outside the user's directories so that it survives a crash. Each editor has its own
/// draft and holds a lock on it, so no other instance reads, replaces or removes it. Destruction leaves it on disk.
class Draft {
public:
    /// A new draft of the file at `realPath`. Nothing is stored until `write`.
    explicit Draft(const std::filesystem::path& realPath);
    Draft(Draft&&) noexcept;
    Draft& operator=(Draft&&) noexcept;
    ~Draft();

    /// Locks the drafts of the file at `realPath` that no running instance holds. The newest is first.
    static std::vector<Draft> claimAbandoned(const std::filesystem::path& realPath);
    /// The files that have such a draft, and that `layer` had open.
    static std::set<std::filesystem::path> findAbandonedFiles(const std::filesystem::path& layer);

    const DraftContents& getContents() const { return contents_; }
    QDateTime getModificationTime() const;
    void write(DraftContents contents);
    void remove();

private:
    bool acquireLock();
    bool read();

    std::filesystem::path realPath_, storagePath_;
    DraftContents contents_;
    std::unique_ptr<QFile> lock_;
};

} // namespace ls
