#pragma once

#include "core/layer/files.h"
#include "core/layer/macro_environment.h"

#include <deque>

namespace ls {

struct ScannedSource {
    preprocessor::Tokens tokens;
    std::vector<bool> mayBeActive; ///< For each token: false if the preprocessor excludes it, wherever it is included.
};

/// A kernel's source with its own includes in place. A worker then needs no files, and a cache key
/// that covers the text covers the includes.
struct ExpandedSource {
    std::string text;
    std::vector<SourcePtr> sources;
    std::deque<ScannedSource> scans; ///< One for each of `sources`.
};

/// The `-I` folders of a compiler's flags, which are relative to `base`.
std::vector<std::filesystem::path> includeFolders(const std::vector<std::string>& flags,
                                                  const std::filesystem::path& base);

/// `"name"` or `<name>` at this byte, or nothing.
std::string_view bracketedName(const Source& source, size_t offset);
/// The file that such a name means. Null if it is left to the compiler.
Result<SourcePtr> findInclude(const Source& includer, std::string_view quoted,
                              std::vector<std::filesystem::path> folders, Files& files);

/// Joins the sources. Looks beside the including file, then in the folders. An include that is not found stays, for the
/// compiler, and so does one that the preprocessor excludes: its file is never opened.
Result<ExpandedSource> expandIncludes(const std::vector<SourcePtr>& sources,
                                      const std::vector<std::filesystem::path>& folders, const MacroEnvironment& macros,
                                      Files& files);

/// The file name under which compilers report source `index`. A real path could hold a quote or a colon.
std::string sourceLabel(size_t index);

} // namespace ls
