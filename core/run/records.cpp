#include "core/run/records.h"

#include "core/run/bound.h"
#include "core/text/csv.h"
#include "core/text/strings.h"

#include <nlohmann/json.hpp>

namespace ls {
namespace {

using Json = nlohmann::ordered_json;

Json seriesJson(const Series& series) {
    const Distribution& times = series.times;
    return {{"median_us", times.median()},     {"q1_us", times.quantile(0.25)}, {"q3_us", times.quantile(0.75)},
            {"min_us", times.quantile(0)},     {"max_us", times.quantile(1)},   {"noise", times.noise()},
            {"samples", times.samples.size()}, {"stopped", series.stopReason}};
}

Json launchJson(const LaunchTiming& launch) {
    Json json{{"entry", launch.entry}, {"median_us", launch.microseconds}, {"occupancy", nullptr}};
    if (const auto& occupancy = launch.occupancy)
        json.update({{"occupancy", occupancy->share},
                     {"limited_by", occupancy->limiter},
                     {"registers", occupancy->registers},
                     {"shared_bytes", occupancy->sharedBytes},
                     {"spill_bytes", occupancy->spillBytes}});
    return json;
}

Json duelJson(const Duel& duel) {
    if (!duel.problem.empty())
        return {{"against", duel.rival}, {"problem", duel.problem}};
    return {{"against", duel.rival},
            {"verdict", verdictName(duel.standing.verdict)},
            {"speed_up", duel.standing.speedUp},
            {"speed_up_low", duel.standing.low},
            {"speed_up_high", duel.standing.high},
            {"rounds", duel.standing.rounds},
            {"median_us", duel.ours},
            {"other_median_us", duel.theirs}};
}

std::vector<std::string> timingFields(const Measurement& measurement) {
    const Timing& timing = *measurement.timing;
    std::vector<std::string> fields;
    for (const Distribution* times : {&timing.cold.times, &timing.hot.times}) {
        for (const double share : {0.5, 0.25, 0.75, 0.0})
            fields.push_back(formatText("{:.3f}", times->quantile(share)));
        fields.push_back(toText(times->samples.size()));
    }
    for (const double value : {measurement.compileMilliseconds, timing.uploadMicroseconds, timing.downloadMicroseconds,
                               static_cast<double>(timing.bytes), timing.shareOfCopy()})
        fields.push_back(formatText("{:.12g}", value));
    fields.emplace_back(boundOf(timing, measurement.device.info).kind);
    return fields;
}

std::string measurementsCsv(const std::vector<Measurement>& measurements) {
    std::vector<std::string> columns = setupColumns();
    std::ranges::move(splitWords("label problem cold_median_us cold_q1_us cold_q3_us cold_min_us cold_samples "
                                 "hot_median_us hot_q1_us hot_q3_us hot_min_us hot_samples compile_ms upload_us "
                                 "download_us bytes share_of_copy bound"),
                      std::back_inserter(columns));
    std::string text = csvLine(columns);
    for (const Measurement& measurement : measurements) {
        std::vector<std::string> fields = setupFields(*measurement.layer, measurement.device);
        fields.insert(fields.end(), {measurement.label, measurement.problem});
        if (measurement.timing)
            std::ranges::move(timingFields(measurement), std::back_inserter(fields));
        fields.resize(columns.size());
        text += csvLine(fields);
    }
    return text;
}

} // namespace

Json deviceJson(const DeviceEntry& device) {
    const DeviceInfo& info = device.info;
    return {{"id", device.id},
            {"name", info.name},
            {"kind", info.isGpu ? "gpu" : "cpu"},
            {"driver", info.driver},
            {"compiler", info.compiler},
            {"cores", info.cores},
            {"memory_bytes", info.memoryBytes},
            {"max_buffer_bytes", info.maxBufferBytes},
            {"local_memory_bytes", info.localMemoryBytes},
            {"cache_bytes", info.cacheBytes},
            {"max_group_items", info.maxGroupItems},
            {"max_group", info.maxGroup},
            {"f16_arithmetic", info.hasHalfArithmetic},
            {"f64", info.hasDoubles}};
}

Json timingJson(const Timing& timing, const DeviceInfo& device) {
    const Bound bound = boundOf(timing, device);
    Json json{{"cold", seriesJson(timing.cold)},
              {"hot", seriesJson(timing.hot)},
              {"bytes", timing.bytes},
              {"bytes_per_second", timing.bandwidth()},
              {"copy_bytes_per_second", timing.limits.bytesPerSecond},
              {"flops", timing.flops ? Json(*timing.flops) : Json()},
              {"peak_flops_per_second", timing.limits.flopsPerSecond},
              {"bound", bound.kind},
              {"bound_text", bound.sentence},
              {"upload_us", timing.uploadMicroseconds},
              {"download_us", timing.downloadMicroseconds},
              {"timer_overhead_us", timing.timerOverhead},
              {"launches", Json::array()},
              {"comparisons", Json::array()}};
    std::ranges::transform(timing.launches, std::back_inserter(json["launches"]), launchJson);
    std::ranges::transform(timing.duels, std::back_inserter(json["comparisons"]), duelJson);
    return json;
}

Json setupJson(const Analysis& layer) {
    Json json{{"layer", layer.name},
              {"type", typeName(layer.type)},
              {"kernel", layer.kernelPath.filename().string()},
              {"flags", layer.plan ? layer.plan->programs[0].flags : std::vector<std::string>()},
              {"settings", Json::object()},
              {"shapes", Json::object()}};
    for (const Setting& setting : layer.settings)
        json["settings"][setting.key()] = setting.text;
    for (const ScopeTensor& tensor : layer.scope.tensors)
        json["shapes"][tensor.name] = tensor.storage.shape;
    return json;
}

Json measurementJson(const Measurement& measurement) {
    Json json{{"label", measurement.label},
              {"setup", setupJson(*measurement.layer)},
              {"device", deviceJson(measurement.device)}};
    if (measurement.timing)
        json.update({{"compile_ms", measurement.compileMilliseconds},
                     {"timing", timingJson(*measurement.timing, measurement.device.info)}});
    else
        json["problem"] = measurement.problem;
    return json;
}

std::vector<std::string> setupColumns() {
    return splitWords("layer kernel type shapes settings flags device_id device driver compiler");
}

std::vector<std::string> setupFields(const Analysis& layer, const DeviceEntry& device) {
    std::vector<std::string> shapes, settings;
    for (const ScopeTensor& tensor : layer.scope.tensors)
        shapes.push_back(formatText("{}={}", tensor.name, joinItems(tensor.storage.shape, "x")));
    for (const Setting& setting : layer.settings)
        settings.push_back(formatText("{}={}", setting.name, setting.text));
    const auto joined = [](const std::vector<std::string>& words) { return joinItems(words, " "); };
    return {layer.name,
            layer.kernelPath.filename().string(),
            std::string(typeName(layer.type)),
            joined(shapes),
            joined(settings),
            layer.plan ? joined(layer.plan->programs[0].flags) : "",
            device.id,
            device.info.name,
            device.info.driver,
            device.info.compiler};
}

Result<bool> isCsvFile(const std::filesystem::path& path) {
    const std::string ending = lowered(path.extension().string());
    if (ending != ".csv" && ending != ".json")
        return fail(code::usage, "'{}' must end in .json or .csv", path.string());
    return ending == ".csv";
}

Result<void> saveJson(const std::filesystem::path& path, Json json) {
    constexpr int formatVersion = 1;
    json.update({{"version", formatVersion}, {"program", "Layersmith " LAYERSMITH_VERSION}});
    return writeBytes(path, {json.dump(2, ' ', false, Json::error_handler_t::replace), "\n"});
}

Result<void> saveMeasurements(const std::filesystem::path& path, const std::vector<Measurement>& measurements) {
    return isCsvFile(path).and_then([&](bool isCsv) {
        if (isCsv)
            return writeBytes(path, {measurementsCsv(measurements)});
        Json all = Json::array();
        for (const Measurement& measurement : measurements) {
            all.push_back(measurementJson(measurement));
            if (measurement.timing) {
                all.back()["timing"]["cold"]["samples_us"] = measurement.timing->cold.times.samples;
                all.back()["timing"]["hot"]["samples_us"] = measurement.timing->hot.times.samples;
            }
        }
        return saveJson(path, {{"measurements", std::move(all)}});
    });
}

} // namespace ls
