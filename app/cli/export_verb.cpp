#include "app/cli/verbs.h"

#include "core/text/strings.h"

#include <QCoreApplication>

namespace ls {
namespace {

void reportCarriedFiles(const ExportOutcome& outcome, const std::filesystem::path& layerPath, Report& report) {
    const std::vector<CarriedFile>& files = outcome.carried.getFiles();
    report.line("Besides the layer's own description, it carries the contents of {}{}",
                files.empty() ? "no file" : counted(files.size(), "file"), files.empty() ? "." : ":");
    report.json["carried"] = nlohmann::ordered_json::array();
    for (const CarriedFile& file : files) {
        report.line("  {}", describeCarriedFile(file, layerPath));
        report.json["carried"].push_back({{"kind", CarriedFile::kindNames.at(std::to_underlying(file.kind))},
                                          {"path", file.path.string()},
                                          {"exported_in", file.destinations}});
    }
}

} // namespace

void exportVerb(const Invocation& invocation, Report& report) {
    int noArguments = 0;
    const QCoreApplication application(noArguments, nullptr); // for the process of the reference
    ExportRequest request = invocation.exporting;
    request.deviceId = invocation.device;
    request.timeoutSeconds = invocation.timeoutSeconds;
    report.json["target"] = exportTargetNames[static_cast<size_t>(request.target)];
    report.json["files"] = nlohmann::ordered_json::array();
    if (invocation.folder.empty() && !invocation.isDryRun)
        return report.add(Failure{code::usage, "export needs --dir, or --dry-run for the report alone"});
    ExportOutcome outcome = exportLayer(invocation.file, {}, invocation.overrides, request);
    const ExportVerification::Status status = outcome.verification.status;
    report.json["verification"] = ExportVerification::statusNames.at(std::to_underlying(status));
    if (const auto error = std::ranges::find(outcome.report, Severity::Error, &Diagnostic::severity);
        error != outcome.report.end() && status == ExportVerification::Status::Unverified && !request.allowsUnverified)
        error->notes.emplace_back("--unverified exports the layer anyway, and says so in the export's README");
    report.add(outcome.report);
    if (report.hasFailed())
        return;
    if (const auto written =
            invocation.isDryRun ? Result<void>() : writeExport(outcome, invocation.folder, invocation.replaces);
        !written)
        return report.add(written.error());
    report.line("{} {}{}:", invocation.isDryRun ? "It would write" : "Wrote", counted(outcome.files.size(), "file"),
                invocation.folder.empty() ? "" : " in " + invocation.folder.string());
    for (const auto& [name, bytes] : outcome.files) {
        report.line("  {}", name);
        report.json["files"].push_back(name);
    }
    reportCarriedFiles(outcome, invocation.file, report);
    if (carriesKernels(request.target))
        report.line("{}", outcome.verification.describe());
}

} // namespace ls
