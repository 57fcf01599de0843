#pragma once

#include "core/layer/analysis.h"
#include "core/run/catalog.h"
#include "core/run/records.h"
#include "core/verify/verify.h"

#include <nlohmann/json.hpp>

namespace ls {

inline constexpr int exitFine = 0, exitFailed = 1, exitUsage = 2;

/// What a verb has to say, gathered both as text for people and as one JSON object.
class Report {
public:
    void add(const Diagnostics& diagnostics);
    void add(Failure failure) { add({errorAt(nullptr, {}, std::move(failure))}); }
    bool hasFailed() const { return hasErrors(diagnostics_); }

    template <class... Args>
    void line(std::format_string<Args...> format, Args&&... args) {
        text_.append(formatText(format, std::forward<Args>(args)...)).append("\n");
    }

    void addLayer(const Analysis& analysis);
    void addDevice(const DeviceEntry& device);
    void addRun(const message::RunReport& run);
    void addSummaries(const Analysis& analysis, const std::vector<Summary>& summaries);
    void addWritten(const std::filesystem::path& file, const Result<void>& outcome);
    void addVerification(const VerifyOutcome& outcome);

    /// Prints one of the two forms and gives the exit status.
    int finish(bool asJson);

    nlohmann::ordered_json json = nlohmann::ordered_json::object();

private:
    Diagnostics diagnostics_;
    std::string text_;
};

} // namespace ls
