#include "core/run/remote_start.h"

#include "core/text/embedded.h"
#include "core/text/strings.h"
#include "core/worker/release.h"

#include <algorithm>

namespace ls {
namespace {

constexpr std::string_view scriptMark = "@layersmith";

std::string startScript() {
    std::vector<std::string_view> lines = splitList(embeddedKernel("start-worker.sh"), '\n');
    std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
    return joinItems(lines, " ");
}

} // namespace

std::vector<std::string> startingCommand(const Remote& remote, const std::filesystem::path& ownWorker,
                                         size_t workerBytes, const std::vector<std::string>& before) {
    std::vector<std::string> words{"sh", "-c", startScript(), "sh", toText(workerBytes), ownWorker.string()};
    words.insert(words.end(), before.begin(), before.end());
    return commandOn(remote, words);
}

std::optional<Result<void>> readGreeting(const Remote& remote, std::string_view line) {
    if (!line.starts_with(scriptMark))
        return std::nullopt;
    const std::string_view theirs = trimmed(line.substr(scriptMark.size()));
    const std::string ours = workerRelease(),
                      remedy = formatText("`layersmith remote install {}` copies", remote.address);
    if (theirs == ours)
        return Result<void>();
    if (line == scriptMark)
        return fail(missingWorkerCode, "{} has no layersmith-worker; {} it there", remote.name(), remedy);
    if (constexpr std::string_view prefix = "untrusted "; theirs.starts_with(prefix))
        return fail(missingWorkerCode,
                    "another user could have replaced the worker on {}, so it was not run: {}; correct the "
                    "permissions, or {} one to your own directory",
                    remote.name(), theirs.substr(prefix.size()), remedy);
    if (constexpr std::string_view prefix = "cannot-install "; theirs.starts_with(prefix))
        return fail(code::device,
                    "cannot install the worker on {}: {}; correct the permissions, or set XDG_DATA_HOME there to a "
                    "private directory",
                    remote.name(), theirs.substr(prefix.size()));
    // The first release answered with a packet, or with nothing.
    const bool isFirstRelease = theirs.empty() || theirs.starts_with("LSWK");
    if (isFirstRelease || theirs.starts_with("layersmith-worker "))
        return fail(code::version, "{} has {}, and this program needs {}; {} that there", remote.name(),
                    isFirstRelease ? "an older worker" : theirs, ours, remedy);
    return fail(missingWorkerCode, "the worker on {} cannot start: {}", remote.name(), theirs);
}

std::optional<int> takeExitStatus(std::string& lastWords) {
    const size_t mark = lastWords.rfind(scriptMark);
    if (mark == std::string::npos)
        return std::nullopt;
    const int status = static_cast<int>(std::strtol(lastWords.c_str() + mark + scriptMark.size(), nullptr, 10));
    lastWords.erase(mark);
    return status;
}

} // namespace ls
