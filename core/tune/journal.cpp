#include "core/tune/journal.h"

#include "core/text/strings.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>

namespace ls {
namespace {

constexpr int journalVersion = 1;
constexpr qsizetype mostJournals = 16;

QDir journalFolder() {
    QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/layersmith/tuning");
    folder.mkpath(".");
    for (const QString& old : folder.entryList({"*.jsonl"}, QDir::Files, QDir::Time).mid(mostJournals - 1))
        folder.remove(old);
    return folder;
}

std::string journalName(const Analysis& layer, const DeviceInfo& device) {
    const auto& reference = layer.reference;
    const std::string standard = reference && reference->source ? formatText("{} {} {}", reference->source->text(),
                                                                             toText(reference->rtol.value_or(-1)),
                                                                             toText(reference->atol.value_or(-1)))
                                                                : keyOf(*layer.plan);
    return digest(formatText("{}\n{} {} {}\n{}",
                             std::filesystem::absolute(layer.file->source->path()).lexically_normal().string(),
                             device.name, device.driver, device.compiler, standard)) +
           ".jsonl";
}

} // namespace

Journal::Journal(const Analysis& layer, const DeviceInfo& device, bool resumes)
    : path_(journalFolder().filesystemPath() / journalName(layer, device)) {
    if (resumes)
        read();
    file_.open(path_, resumes ? std::ios::app : std::ios::trunc);
    file_ << '\n'; // ends a line that a kill cut short
}

void Journal::read() {
    std::ifstream file(path_);
    for (std::string line; std::getline(file, line);) {
        const QJsonObject entry = QJsonDocument::fromJson(QByteArray::fromStdString(line)).object();
        const auto text = [&](const char* key) { return entry[key].toString().toStdString(); };
        if (entry["version"] != journalVersion)
            continue;
        Candidate candidate{.planKey = text("plan"),
                            .microseconds = entry["us"].toDouble(),
                            .samples = static_cast<size_t>(entry["samples"].toInt()),
                            .isRecalled = true};
        const QJsonObject values = entry["values"].toObject();
        for (const QString& key : values.keys())
            candidate.values[key.toStdString()] = values[key].toString().toStdString();
        if (entry.contains("code"))
            candidate.rejection = {text("code"), text("message")};
        earlier_[candidate.planKey] = candidate;
    }
}

void Journal::add(const Candidate& candidate) {
    QJsonObject values;
    for (const auto& [key, value] : candidate.values)
        values[key.c_str()] = value.c_str();
    QJsonObject entry{{"version", journalVersion},
                      {"plan", candidate.planKey.c_str()},
                      {"values", values},
                      {"us", candidate.microseconds},
                      {"samples", static_cast<int>(candidate.samples)}};
    if (candidate.rejection) {
        entry["code"] = candidate.rejection->code.c_str();
        entry["message"] = candidate.rejection->message.c_str();
    }
    file_ << QJsonDocument(entry).toJson(QJsonDocument::Compact).constData() << '\n' << std::flush;
}

void Journal::discard() {
    file_.close();
    std::error_code error;
    std::filesystem::remove(path_, error);
}

} // namespace ls
