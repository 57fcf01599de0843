#include "widgets/present/keepsakes.h"

#include "core/text/strings.h"
#include "widgets/theme/parts.h"

#include <QBuffer>
#include <QFile>

#include <kainjow/mustache.hpp>

#include <cmath>

namespace ls {
namespace {

namespace mustache = kainjow::mustache;

/// Two digits, with commas between thousands.
std::string roundFigure(double value) {
    const int decimals = 1 - static_cast<int>(std::floor(std::log10(value)));
    const double unit = std::pow(10, -decimals);
    return QLocale(QLocale::English)
        .toString(QString::number(std::round(value / unit) * unit, 'g', 2).toDouble(), 'f',
                  QLocale::FloatingPointShortest)
        .toStdString();
}

QImage wholePicture(Runner& runner, int buffer) {
    constexpr double mostPixels = 8192, leastPixels = 640;
    const ViewSettings settings{.buffer = buffer,
                                .mode = presentedMode(*runner.lastRun(), buffer),
                                .viewport = {mostPixels, mostPixels * 0.625}};
    const QImage image = renderFrame(runner, settings).image;
    // A few cells become squares that can be seen.
    const int factor = static_cast<int>(leastPixels) / std::max({image.width(), image.height(), 1});
    return factor > 4 && !image.isNull() ? image.scaled(image.size() * factor) : image;
}

QByteArray encoded(const QImage& image, const char* format) {
    QBuffer buffer;
    image.save(&buffer, format, std::string_view(format) == "png" ? -1 : 92);
    return buffer.data();
}

mustache::data dataUrl(const QImage& image) {
    const char* format = image.hasAlphaChannel() || image.width() < 700 ? "png" : "jpeg";
    if (image.isNull())
        return false;
    return formatText("data:image/{};base64,{}", format, encoded(image, format).toBase64().constData());
}

mustache::data namedValue(const std::string& name, const std::string& value) {
    return mustache::object{{"name", name}, {"value", value}};
}

mustache::data timingOf(const Timing& timing, bool makesPicture) {
    mustache::list rows;
    for (const auto& [name, series] : {std::pair("Cold caches", &timing.cold), {"Back to back", &timing.hot}}) {
        const Distribution& times = series->times;
        rows.push_back(
            namedValue(name, formatText("median {}; quartiles {} to {}; {}", formatDuration(times.median()),
                                        formatDuration(times.quantile(0.25)), formatDuration(times.quantile(0.75)),
                                        counted(times.samples.size(), "sample"))));
    }
    return mustache::object{{"sentence", speedSentence(timing.cold.times.median(), makesPicture)}, {"rows", rows}};
}

std::vector<SourcePtr> getReportSources(const Analysis& analysis) {
    std::vector<SourcePtr> sources = analysis.kernelSources;
    sources.insert(sources.begin(), analysis.file->source);
    return sources;
}

void describeLayer(const Analysis& analysis, mustache::object& page) {
    mustache::list settings, tensors, sources;
    for (const Setting& setting : analysis.settings)
        settings.push_back(namedValue(setting.legend, std::string(trimmed(setting.text + " " + setting.unit))));
    for (const Buffer& buffer : analysis.plan->buffers)
        tensors.push_back(namedValue(
            buffer.name, formatText("{}, {}", formatShape(buffer.storage.shape), typeName(buffer.storage.type))));
    for (const SourcePtr& source : getReportSources(analysis))
        sources.push_back(namedValue(source->path().filename().string(), source->text()));
    page.insert({{"title", analysis.name},
                 {"description", analysis.description},
                 {"settings", settings},
                 {"tensors", tensors},
                 {"sources", sources}});
}

} // namespace

std::string speedSentence(double microseconds, bool makesPicture) {
    const double seconds = std::max(microseconds, 0.01) / 1e6;
    const std::string noun = makesPicture ? "picture" : "run";
    const std::string rate = roundFigure((seconds > 1 ? 60 : 1) / seconds);
    return formatText("{} {} a {}: {} {}{} a {}", roundFigure(seconds < 1 ? 1000 * seconds : seconds),
                      seconds < 1 ? "ms" : "s", noun, rate, noun, rate == "1" ? "" : "s",
                      seconds > 1 ? "minute" : "second");
}

ViewMode presentedMode(const Analysis& analysis, int buffer) {
    const ViewMode mode = defaultMode(analysis, buffer);
    const bool hasChannels = asFourAxes(analysis.scope.tensors[buffer].storage.shape)[1] > 1;
    return mode < ViewMode::Numbers ? mode : hasChannels ? ViewMode::Grid : ViewMode::Channel;
}

Snapshot takeSnapshot(Runner& runner) {
    Snapshot snapshot{runner.lastRun()};
    const Scope& scope = snapshot.analysis->scope;
    snapshot.after = wholePicture(runner, scope.outputs[0]);
    if (runner.lastRun() && !scope.inputs.empty() && snapshot.analysis->ports[scope.inputs[0]].holdsPicture)
        snapshot.before = wholePicture(runner, scope.inputs[0]);
    return snapshot;
}

Result<void> savePicture(const std::filesystem::path& path, const QImage& image) {
    const std::string ending = lowered(path.extension().string());
    if (image.isNull())
        return fail(code::badValue, "the result is empty, so there is no picture to save");
    if (ending != ".png" && ending != ".jpg" && ending != ".jpeg")
        return fail(code::badFile, "a picture's name must end in .png or .jpg");
    return writeBytes(path, {encoded(image, ending == ".png" ? "png" : "jpeg").toStdString()});
}

std::vector<std::pair<std::string, std::string>> listReportContents(const Snapshot& snapshot) {
    const Analysis& analysis = *snapshot.analysis;
    std::vector<std::pair<std::string, std::string>> contents;
    for (const SourcePtr& source : getReportSources(analysis))
        contents.emplace_back(source->path().filename().string(),
                              "The full text, " + formatBytes(static_cast<double>(source->text().size())));
    const auto addImage = [&](const std::string& name, std::string_view role, const QImage& image) {
        contents.emplace_back(name, formatText("The {} as a picture of {} × {}", role, image.width(), image.height()));
    };
    if (snapshot.after.isNull()) // the page then shows no input either
        return contents;
    if (!snapshot.before.isNull()) {
        const std::filesystem::path& file = analysis.ports[analysis.scope.inputs[0]].file;
        addImage(file.empty() ? "the generated input" : file.filename().string(), "input", snapshot.before);
    }
    addImage("the result", "output", snapshot.after);
    return contents;
}

Result<void> saveReport(const std::filesystem::path& path, const Snapshot& snapshot, const std::string& device,
                        const std::optional<Timing>& timing) {
    const Analysis& analysis = *snapshot.analysis;
    const bool makesPicture = presentedMode(analysis, analysis.scope.outputs[0]) == ViewMode::Picture;
    mustache::object page{{"before", dataUrl(snapshot.before)},
                          {"after", dataUrl(snapshot.after)},
                          {"device", device},
                          {"version", LAYERSMITH_VERSION},
                          {"timing", timing ? timingOf(*timing, makesPicture) : false}};
    describeLayer(analysis, page);
    mustache::list contents;
    for (const auto& [name, description] : listReportContents(snapshot))
        contents.push_back(namedValue(name, description));
    page.emplace("contents", contents);
    QFile pattern(":/report.html");
    pattern.open(QIODevice::ReadOnly);
    return writeBytes(path, {mustache::mustache(pattern.readAll().toStdString()).render(page)});
}

} // namespace ls
