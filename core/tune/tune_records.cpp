#include "core/tune/tune_records.h"

#include "core/text/csv.h"
#include "core/text/strings.h"

#include <nlohmann/json.hpp>

namespace ls {
namespace {

nlohmann::ordered_json valuesJson(const Values& values, const Analysis& layer) {
    auto json = nlohmann::ordered_json::object();
    for (Setting option : layer.settings) {
        const auto given = values.find(option.key());
        if (given == values.end())
            continue;
        const auto value = parseSetting(option, given->second);
        const auto* scalar = value ? std::get_if<Scalar>(&*value) : nullptr;
        if (!scalar || option.kind == Setting::Kind::Choice)
            json[option.name] = given->second;
        else if (option.kind == Setting::Kind::Bool)
            json[option.name] = toDouble(scalar->number) != 0;
        else
            std::visit([&](auto number) { json[option.name] = number; }, scalar->number);
    }
    return json;
}

nlohmann::ordered_json candidateJson(const Candidate& candidate, const Analysis& layer) {
    nlohmann::ordered_json json{{"values", valuesJson(candidate.values, layer)}};
    if (candidate.rejection)
        json.update({{"code", candidate.rejection->code}, {"message", candidate.rejection->message}});
    else
        json.update({{"median_us", candidate.microseconds}, {"samples", candidate.samples}});
    return json;
}

nlohmann::ordered_json finalistJson(const Finalist& finalist, const Analysis& layer) {
    nlohmann::ordered_json json{{"values", valuesJson(finalist.values, layer)}, {"median_us", finalist.microseconds}};
    if (finalist.standing)
        json.update({{"verdict", verdictName(finalist.standing->verdict)}, {"speed_up", finalist.standing->speedUp}});
    return json;
}

std::string tuningCsv(const TuneOutcome& outcome) {
    std::vector<std::string> columns = setupColumns();
    for (const Space::Axis& axis : outcome.space.axes)
        columns.push_back("option_" + axis.key.substr(1));
    columns.insert(columns.end(), {"median_us", "samples", "winner", "code", "message"});
    std::string text = csvLine(columns);
    const std::vector<std::string> setup = setupFields(*outcome.layer, outcome.devices.at(0));
    for (const Candidate& candidate : outcome.tried) {
        std::vector<std::string> fields = setup;
        for (const Space::Axis& axis : outcome.space.axes)
            fields.push_back(candidate.values.at(axis.key));
        const Failure rejection = candidate.rejection.value_or(Failure());
        fields.insert(fields.end(), {candidate.rejection ? "" : formatText("{:.3f}", candidate.microseconds),
                                     toText(candidate.samples),
                                     outcome.winner && outcome.winner->point == candidate.point ? "yes" : "",
                                     rejection.code, rejection.message});
        text += csvLine(fields);
    }
    return text;
}

} // namespace

nlohmann::ordered_json tuningJson(const TuneOutcome& outcome, bool listsAll) {
    using Json = nlohmann::ordered_json;
    constexpr size_t mostRejections = 100;
    const Analysis& layer = *outcome.layer;
    const auto& stages = outcome.secondsByStage;
    Json json{{"tried", outcome.tried.size()},
              {"rejected", outcome.rejected()},
              {"best", outcome.winner ? valuesJson(outcome.winner->values, layer) : Json()},
              {"seconds", outcome.seconds}};
    if (outcome.devices.empty())
        return json;
    json.update({{"best_us", outcome.winner ? Json(outcome.winner->microseconds) : Json()},
                 {"start_us", outcome.startMicroseconds ? Json(*outcome.startMicroseconds) : Json()},
                 {"combinations", outcome.space.size()},
                 {"excluded", outcome.excluded},
                 {"resumed", std::ranges::count_if(outcome.tried, &Candidate::isRecalled)},
                 {"complete", outcome.isComplete},
                 {"checked_against", outcome.authority},
                 {"verified_cases", outcome.verifiedCases},
                 {"stage_seconds",
                  {{"prepare", stages[0]}, {"search", stages[1]}, {"finals", stages[2]}, {"verify", stages[3]}}},
                 {"setup", setupJson(layer)},
                 {"device", deviceJson(outcome.devices[0])},
                 {"finalists", Json::array()}});
    for (const Finalist& finalist : outcome.finalists)
        json["finalists"].push_back(finalistJson(finalist, layer));
    Json& list = json[listsAll ? "candidates" : "rejections"] = Json::array();
    for (const Candidate& candidate : outcome.tried) {
        if (listsAll || (candidate.rejection && list.size() < mostRejections))
            list.push_back(candidateJson(candidate, layer));
    }
    return json;
}

Result<void> saveTuning(const std::filesystem::path& path, const TuneOutcome& outcome) {
    return isCsvFile(path).and_then([&](bool isCsv) {
        return isCsv ? writeBytes(path, {tuningCsv(outcome)}) : saveJson(path, tuningJson(outcome, true));
    });
}

std::string summaryOf(const TuneOutcome& outcome) {
    const auto recalled = std::ranges::count_if(outcome.tried, &Candidate::isRecalled);
    return formatText("Tried {} of {} in {}{}; {} rejected{}.", outcome.tried.size(),
                      counted(outcome.space.size(), "combination"), formatDuration(1e6 * outcome.seconds),
                      recalled > 0 ? formatText(" ({} from before)", recalled) : "", outcome.rejected(),
                      outcome.excluded > 0 ? formatText(", {} against the layer's rules", outcome.excluded) : "");
}

std::string describe(const Finalist& finalist, const TuneOutcome& outcome) {
    const std::string remark = finalist.point == outcome.space.start ? ", as they stand"
                               : finalist.standing ? ", " + describe(*finalist.standing, "the starting options")
                                                   : "";
    return formatDuration(finalist.microseconds) + remark;
}

} // namespace ls
