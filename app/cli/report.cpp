#include "app/cli/report.h"

#include "core/text/strings.h"

#include <algorithm>
#include <print>

namespace ls {
namespace {

using Json = nlohmann::ordered_json;

Json diagnosticJson(const Diagnostic& diagnostic) {
    const Position position = diagnostic.source ? diagnostic.source->position(diagnostic.span.begin) : Position();
    Json json{{"severity", severityName(diagnostic.severity)},
              {"code", diagnostic.code},
              {"file", diagnostic.source ? diagnostic.source->path().string() : ""},
              {"line", position.line},
              {"column", position.column},
              {"message", diagnostic.message}};
    if (!diagnostic.notes.empty())
        json["notes"] = diagnostic.notes;
    if (diagnostic.fix)
        json["fix"] = diagnostic.fix->title;
    return json;
}

} // namespace

void Report::add(const Diagnostics& diagnostics) {
    diagnostics_.insert(diagnostics_.end(), diagnostics.begin(), diagnostics.end());
}

void Report::addLayer(const Analysis& analysis) {
    json["name"] = analysis.name;
    json["outputs"] = json["launches"] = Json::array();
    if (!analysis.file->root)
        return;
    line("{} ({})", analysis.name, typeName(analysis.type));
    for (int index = 0; index < std::ssize(analysis.ports); ++index) {
        const ScopeTensor& tensor = analysis.scope.tensors[index];
        if (tensor.state != Binding::State::Ready || tensor.isError)
            continue;
        const Port& port = analysis.ports[index];
        const std::string formula = formatFormula(analysis.scope.shapeOf(index));
        const bool showsFormula =
            port.role != Role::Input && !tensor.lengthFrom && formula != formatValue(analysis.scope.shapeOf(index));
        line("  {:<8} {}: {} {}{}", lowered(port.element->name), tensor.name, typeName(tensor.storage.type),
             analysis.scope.shapeText(index), showsFormula ? "  =  " + formula : "");
        if (port.role == Role::Output)
            json["outputs"].push_back({{"name", tensor.name},
                                       {"type", typeName(tensor.storage.type)},
                                       {"shape", tensor.storage.shape},
                                       {"formula", formula}});
        if (port.role == Role::Output && tensor.lengthFrom)
            json["outputs"].back()["shape"][0] = nullptr;
    }
    for (const LaunchSite& site : analysis.launches) {
        const Launch& launch = site.launch;
        line("  launch   {}: {} work-items{}", launch.entry, formatShape(launch.global),
             launch.local.empty() ? "" : " in groups of " + formatShape(launch.local));
        json["launches"].push_back({{"entry", launch.entry}, {"global", launch.global}, {"local", launch.local}});
    }
}

void Report::addDevice(const DeviceEntry& device) {
    line("Ran on {}, {}", device.id, device.info.name);
    json["device"] = deviceJson(device);
}

void Report::addRun(const message::RunReport& run) {
    line("  compiled in {}", formatDuration(1000 * run.compileMilliseconds));
    json["compile_ms"] = run.compileMilliseconds;
    if (!run.printed.empty()) {
        line("The kernel printed:\n{}", trimmed(run.printed));
        json["printed"] = run.printed;
    }
}

void Report::addSummaries(const Analysis& analysis, const std::vector<Summary>& summaries) {
    for (size_t output = 0; !summaries.empty() && output < analysis.scope.outputs.size(); ++output) {
        const int index = analysis.scope.outputs[output];
        const ScopeTensor& tensor = analysis.scope.tensors[index];
        if (Json& shape = json["outputs"][output]["shape"]; !shape.empty() && shape[0].is_null()) {
            line("  {} came out as {}", tensor.name, formatShape(tensor.storage.shape));
            shape = tensor.storage.shape;
        }
        if (const auto& range = summaries[index].range) {
            line("  {} runs from {:.6g} to {:.6g}", analysis.scope.tensors[index].name, range->low, range->high);
            json["outputs"][output].update({{"min", range->low}, {"max", range->high}});
        }
    }
}

void Report::addWritten(const std::filesystem::path& file, const Result<void>& outcome) {
    outcome ? line("  wrote {}", file.string()) : add(outcome.error());
}

void Report::addVerification(const VerifyOutcome& outcome) {
    json.update({{"cases", outcome.cases}, {"skipped", outcome.skipped}, {"failure", nullptr}});
    if (outcome.device)
        addDevice(*outcome.device);
    if (!hasFailed())
        line("Matches {} in {}.", outcome.authority, counted(outcome.cases, "case"));
    if (!outcome.failure)
        return;
    const TestCase& smallest = outcome.failure->smallest;
    line("Case {} failed.", outcome.cases);
    json["failure"] = {{"shapes", smallest.shapes},
                       {"type", typeName(smallest.type)},
                       {"set", smallest.values},
                       {"pattern", outcome.failure->pattern}};
}

int Report::finish(bool asJson) {
    if (asJson) {
        json["diagnostics"] = Json::array();
        std::ranges::transform(diagnostics_, std::back_inserter(json["diagnostics"]), diagnosticJson);
        std::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
    } else {
        std::print("{}", text_);
        std::fflush(stdout);
        for (const Diagnostic& diagnostic : diagnostics_)
            std::print(stderr, "{}", render(diagnostic));
    }
    const bool isUsage = std::ranges::any_of(diagnostics_, [](const Diagnostic& d) {
        return !d.source && (d.code == code::usage || d.code == code::unknownName);
    });
    return isUsage ? exitUsage : hasFailed() ? exitFailed : exitFine;
}

} // namespace ls
