#pragma once

#include "core/export/export.h"
#include "core/export/templates.h"

#include <set>

// What the steps of one export share.
namespace ls {

struct Exporter {
    const std::filesystem::path& path;
    Files& files;
    const Analysis& example; ///< It has a plan.
    const ExportRequest& request;
    ExportOutcome outcome;
    std::set<std::string> fixedSettings; ///< By Setting::key: those that the exported code takes as constants.

    bool fixesRanks = false;    ///< And the length of a list of inputs, at the example's.
    bool fixesLaunches = false; ///< The export has only the launches that the example runs.
    Runner runner;

    const XmlElement& layer() const { return *example.file->root; }
    bool hasFailed() const { return hasErrors(outcome.report); }

    /// The example's value of each of `fixedSettings`, as overrides.
    std::map<std::string, std::string> getFixedValues() const;

    /// Leaves out repeats, since most steps run once for each type.
    void add(Diagnostic diagnostic);
    /// It stays an error unless the request `allowsUnverified`. `reason` is for ExportVerification::details.
    void addVerificationError(Diagnostic diagnostic, const std::string& reason);
    template <class... Args>
    void refuse(Span span, std::format_string<Args...> format, Args&&... args) {
        add(errorAt(example.file->source, span, {portabilityCode, formatText(format, std::forward<Args>(args)...)}));
    }
    template <class... Args>
    void note(Span span, std::format_string<Args...> format, Args&&... args) {
        add(warningAt(example.file->source, span, {portabilityCode, formatText(format, std::forward<Args>(args)...)}));
    }
};

/// Adds the files of the templates under `directory`. Call it last, since the README tells how the export was verified.
void addProjectFiles(Exporter& exporter, const std::string& directory, Fields& fields);

void exportCppProject(Exporter& exporter);
void exportPyTorchPackage(Exporter& exporter);
void exportOpenVinoLayer(Exporter& exporter);

} // namespace ls
