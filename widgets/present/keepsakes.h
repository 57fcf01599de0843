#pragma once

#include "core/run/timing.h"
#include "widgets/viewer/frames.h"

// What an audience takes home.
namespace ls {

/// "0.2 ms a picture: 5,000 pictures a second".
std::string speedSentence(double microseconds, bool makesPicture);

/// How Present shows a tensor: always as a picture of some kind.
ViewMode presentedMode(const Analysis& analysis, int buffer);

struct Snapshot {
    AnalysisPtr analysis;
    QImage before, after; ///< At full size. `before` is null unless the first input is a picture.
};

/// Of the runner's last run, on the engine's thread.
Snapshot takeSnapshot(Runner& runner);

/// PNG or JPEG, by the path's ending.
Result<void> savePicture(const std::filesystem::path& path, const QImage& image);
/// The source files and the images that `saveReport` embeds, each as a name and a description.
std::vector<std::pair<std::string, std::string>> listReportContents(const Snapshot& snapshot);
/// One HTML file that needs no other, and no network.
Result<void> saveReport(const std::filesystem::path& path, const Snapshot& snapshot, const std::string& device,
                        const std::optional<Timing>& timing);

} // namespace ls
