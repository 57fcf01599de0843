#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ls {

/// A half-open range of bytes.
struct Span {
    size_t begin = 0;
    size_t end = 0;

    size_t size() const { return end - begin; }
    /// Both ends count, as they do for a caret.
    bool touches(size_t offset) const { return begin <= offset && offset <= end; }
    bool operator==(const Span&) const = default;
};

struct TextEdit {
    Span span;
    std::string text;
};

/// The one edit that turns `before` into `after` and spares their common start and end.
TextEdit differenceBetween(std::string_view before, std::string_view after);

/// The edits' spans are all in `text` as it is given, and must not overlap.
std::string withEdits(std::string_view text, std::vector<TextEdit> edits);

/// Both count from 1; the column counts characters.
struct Position {
    int line = 1;
    int column = 1;
};

/// One revision of a file's text, as UTF-8 with its own line ends.
class Source {
public:
    Source(std::filesystem::path path, std::string text);

    const std::filesystem::path& path() const { return path_; }
    const std::string& text() const { return text_; }
    std::string_view text(Span span) const { return std::string_view(text_).substr(span.begin, span.size()); }

    Position position(size_t offset) const;
    /// The line without its line end. Numbers past the last line give the last line.
    Span line(int number) const;
    /// The same without the blanks around it.
    Span trimmedLine(int number) const;
    Span lineAround(size_t offset) const { return line(lineNumber(offset)); }
    int lineNumber(size_t offset) const;

private:
    std::filesystem::path path_;
    std::string text_;
    std::vector<size_t> lineStarts_;
};

using SourcePtr = std::shared_ptr<const Source>;

} // namespace ls
