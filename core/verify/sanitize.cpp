#include "core/verify/sanitize.h"

#include "core/text/strings.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <set>

namespace ls {
namespace {

/// Oclgrind interprets, at some ten thousand work-items a second.
constexpr int64_t mostInterpretedItems = 100'000;
constexpr double sanitizerTimeoutSeconds = 300;

std::string findTool(const QString& name) {
    const QString onPath = QStandardPaths::findExecutable(name);
    return (onPath.isEmpty()
                ? QStandardPaths::findExecutable(name, {qEnvironmentVariable("CUDA_HOME", "/usr/local/cuda") + "/bin"})
                : onPath)
        .toStdString();
}

/// `command` must write its logs into `folder`.
Diagnostics runUnder(std::vector<std::string> command, const QTemporaryDir& folder, const AnalysisPtr& analysis,
                     const std::string& deviceId, const WorkerProcess::ShouldCancel& shouldCancel) {
    RunOutcome outcome;
    {
        Runner runner;
        runner.launcher = {std::move(command), true};
        runner.timeoutSeconds = sanitizerTimeoutSeconds;
        runner.shouldCancel = shouldCancel;
        runner.catalog(backendOfId(deviceId));
        outcome = runner.run(analysis, deviceId);
    }
    std::string log;
    for (const auto& file : std::filesystem::directory_iterator(folder.path().toStdString()))
        log += readBytes(file.path(), maxTextBytes).value_or("");
    Diagnostics found = parseSanitizerLog(log, *analysis);
    return found.empty() && !outcome.report ? outcome.diagnostics : found;
}

Diagnostics underOclgrind(const std::string& tool, const Analysis& analysis,
                          const WorkerProcess::ShouldCancel& shouldCancel) {
    const QTemporaryDir folder;
    std::vector<std::string> command{
        tool,      "--data-races",      "--max-errors", "200",   "--local-mem-size",
        "1048576", "--global-mem-size", "2000000000",   "--log", folder.filePath("log").toStdString()};
    const bool isLarge = std::ranges::any_of(analysis.plan->launches, [](const Launch& launch) {
        return elementCount(launch.global) > mostInterpretedItems;
    });
    if (isLarge)
        command.emplace_back("--quick");
    Diagnostics found = runUnder(command, folder, std::make_shared<Analysis>(analysis), "opencl", shouldCancel);
    if (isLarge && !hasErrors(found)) {
        found.push_back(warningAt(
            analysis.file->source, analysis.kernel->spanOf("source"),
            {code::skippedCheck,
             formatText("only the first and last work-group were checked; all are in a launch of up to {} work-items",
                        mostInterpretedItems)}));
    }
    return found;
}

Diagnostics underComputeSanitizer(const std::string& tool, Analysis analysis, const DeviceEntry& device,
                                  const WorkerProcess::ShouldCancel& shouldCancel) {
    analysis.plan->programs[0].flags.emplace_back("-lineinfo");
    const auto withLines = std::make_shared<Analysis>(std::move(analysis));
    Diagnostics found;
    for (const char* check : {"memcheck", "racecheck"}) {
        const QTemporaryDir folder;
        if (!hasErrors(found))
            found = runUnder({tool, "--tool", check, "--print-limit", "200", "--show-backtrace", "device",
                              "--report-api-errors", "no", "--log-file", folder.filePath("log-%p").toStdString()},
                             folder, withLines, device.id, shouldCancel);
    }
    return found;
}

/// A report's first line, without the address and the place, which differ from one work-item to the next.
std::string headlineOf(const QString& report) {
    static const QRegularExpression noise(
        R"(^(Error|Warning): | at (global|local|private|constant) memory address \w+| at \S.*$|__)");
    const QString first = report.section('\n', 0, 0).trimmed();
    const QString space = QRegularExpression(R"( at (\w+) memory)").match(first).captured(1);
    std::string text = QString(first).remove(noise).toStdString();
    text =
        text.starts_with("Race reported") ? "data race in local memory" : lowered(text.substr(0, 1)) + text.substr(1);
    return space.isEmpty() ? text : formatText("{} in {} memory", text, space.toStdString());
}

} // namespace

Diagnostics parseSanitizerLog(const std::string& log, const Analysis& analysis) {
    static const QRegularExpression start(R"(^(?=\S))", QRegularExpression::MultilineOption),
        prefix("^========= ?", QRegularExpression::MultilineOption);
    static const QRegularExpression finding("invalid|race|divergence|misaligned|unaligned|out-of-bounds|fatal",
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression place(
        R"(At line (?<line>\d+) \(column \d+\) of source(?<file>\d+)|source(?<file2>\d+):(?<line2>\d+))");
    static const QRegularExpression who(R"((?:[Ee]ntity: +Global|by thread )\(([\d,]+)\)( in block \([\d,]+\))?)");
    Diagnostics diagnostics;
    std::set<std::pair<std::string, size_t>> seen;
    for (const QString& report : QString::fromStdString(log).remove(prefix).split(start, Qt::SkipEmptyParts)) {
        if (!report.section('\n', 0, 0).contains(finding) || report.contains("SUMMARY"))
            continue;
        const std::string headline = headlineOf(report);
        Diagnostic diagnostic = errorAt(analysis.file->source, analysis.kernel->spanOf("source"),
                                        {headline.starts_with("invalid") ? code::outOfBounds : code::race, headline});
        for (const QRegularExpressionMatch& at : place.globalMatch(report)) {
            const size_t file = (at.captured("file") + at.captured("file2")).toULong();
            const int line = (at.captured("line") + at.captured("line2")).toInt();
            if (file < analysis.kernelSources.size() && diagnostic.source == analysis.file->source) {
                diagnostic.source = analysis.kernelSources[file];
                diagnostic.span = diagnostic.source->trimmedLine(line);
            } else if (diagnostic.code == code::race && diagnostic.notes.empty()) {
                diagnostic.notes.push_back(formatText("the other access is on line {}", line));
            }
        }
        if (const auto culprit = who.match(report); culprit.hasMatch())
            diagnostic.notes.push_back(
                QString("first seen in work-item (%1)%2").arg(culprit.captured(1), culprit.captured(2)).toStdString());
        if (seen.emplace(headline + diagnostic.source->path().string(), diagnostic.span.begin).second)
            diagnostics.push_back(std::move(diagnostic));
    }
    return diagnostics;
}

SanitizeOutcome sanitize(const Analysis& analysis, const DeviceEntry& device,
                         const WorkerProcess::ShouldCancel& shouldCancel) {
    const bool isOpenClC = analysis.plan->programs[0].language == Language::OpenCL;
    if (const std::string tool = findTool("compute-sanitizer");
        !tool.empty() && device.info.backend == Backend::Cuda && !device.remote)
        return {"compute-sanitizer", underComputeSanitizer(tool, analysis, device, shouldCancel)};
    if (const std::string tool = findTool("oclgrind"); !tool.empty() && isOpenClC)
        return {"Oclgrind", underOclgrind(tool, analysis, shouldCancel)};
    return {"",
            {errorAt(nullptr, {},
                     {code::device,
                      isOpenClC ? "Oclgrind is not installed; Debian's package is oclgrind"
                                : "this needs a CUDA device in this machine, and the toolkit's compute-sanitizer"})}};
}

} // namespace ls
