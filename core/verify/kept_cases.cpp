#include "core/verify/kept_cases.h"

#include "core/simplegpu/setup.h"
#include "core/text/strings.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <set>

namespace ls {
namespace {

namespace fs = std::filesystem;

constexpr int caseVersion = 1;

/// Named after the layer's file too, since several layers may share a folder.
fs::path casesFolder(const Analysis& analysis) {
    const fs::path& layer = analysis.file->source->path();
    const fs::path folder = layer.parent_path() / "tests" / layer.stem();
    return analysis.simpleGpu ? folder / simplegpu::asName(analysis.name) : folder;
}

/// What the overrides call each stored tensor, and its file's name.
std::vector<std::tuple<int, std::string, std::string>> storedTensors(const Scope& scope, const std::vector<int>& group,
                                                                     std::string_view prefix) {
    std::vector<std::tuple<int, std::string, std::string>> result;
    for (const int index : group) {
        const std::string key = &group == &scope.weights ? scope.tensors[index].name : toText(result.size());
        result.emplace_back(index, key, formatText("{}{}.npy", prefix, key));
    }
    return result;
}

Result<StoredCase> readCase(const fs::path& folder, const Analysis& example) {
    const auto file = readText(folder / "case.json");
    if (!file)
        return failureOf(file);
    const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(file->text)).object();
    const auto type = parseElementType(json["type"].toString().toStdString());
    if (json["version"].toInt() != caseVersion || !type)
        return fail(code::badFile, "'{}' is not a kept case of version {} with a type", (folder / "case.json").string(),
                    caseVersion);
    StoredCase stored{folder.filename().string(), {.type = type, .backend = example.overrides.backend}, {}};
    stored.overrides.layer = example.overrides.layer;
    stored.overrides.outputShapes = example.overrides.outputShapes;
    if (json.contains("kernel"))
        stored.overrides.kernel = json["kernel"].toInt();
    for (const Setting& setting : example.settings) {
        if (const QJsonValue value = json["set"][QString::fromStdString(setting.key())]; value.isString())
            stored.overrides.values[setting.key()] = value.toString().toStdString();
    }
    for (const QString& key : json["set"].toObject().keys()) {
        if (!stored.overrides.values.contains(key.toStdString()))
            stored.unknownSettings.push_back(key.toStdString());
    }
    const Scope& scope = example.scope;
    for (const auto& [group, prefix] :
         {std::pair(&scope.inputs, "in"), {&scope.weights, "weights-"}, {&scope.outputs, "out"}}) {
        for (const auto& [index, key, name] : storedTensors(scope, *group, prefix))
            (group == &scope.outputs ? stored.expected : stored.overrides.files)[key] = folder / name;
    }
    if (scope.inputList) { // its length is the case's own
        std::erase_if(stored.overrides.files, [](const auto& file) { return isDigit(file.first[0]); });
        std::error_code error;
        for (size_t input = 0; fs::exists(folder / formatText("in{}.npy", input), error); ++input)
            stored.overrides.files[toText(input)] = folder / formatText("in{}.npy", input);
    }
    return stored;
}

Result<void> writeCase(const fs::path& folder, const Trial& trial) {
    const Analysis& analysis = *trial.analysis;
    const Scope& scope = analysis.scope;
    for (const auto& [group, prefix] :
         {std::pair(&scope.inputs, "in"), {&scope.weights, "weights-"}, {&scope.outputs, "out"}}) {
        size_t position = 0;
        for (const auto& [index, key, name] : storedTensors(scope, *group, prefix)) {
            if (auto saved = saveTensor(folder / name,
                                        group == &scope.outputs ? trial.expected[position++] : trial.operands[index]);
                !saved)
                return saved;
        }
    }
    QJsonObject values;
    for (const Setting& setting : analysis.settings)
        values[QString::fromStdString(setting.key())] = QString::fromStdString(setting.text);
    QJsonObject json{{"version", caseVersion},
                     {"type", QString::fromStdString(std::string(typeName(analysis.type)))},
                     {"set", values}};
    if (analysis.overrides.kernel)
        json["kernel"] = static_cast<int>(*analysis.overrides.kernel);
    // Last, so that a folder that could not be finished is no case.
    return writeBytes(folder / "case.json", {QJsonDocument(json).toJson().toStdString()});
}

} // namespace

Result<std::vector<StoredCase>> readKeptCases(const Analysis& example) {
    std::error_code error;
    std::vector<StoredCase> cases;
    for (const auto& folder : std::set(fs::directory_iterator(casesFolder(example), error), {})) {
        if (!fs::exists(folder.path() / "case.json", error))
            continue;
        auto stored = readCase(folder.path(), example);
        if (!stored)
            return failureOf(stored);
        cases.push_back(std::move(*stored));
    }
    return cases;
}

Result<Tensors> loadExpected(const StoredCase& stored, const Analysis& analysis) {
    std::map<int, fs::path> byTensor;
    for (const auto& [key, path] : stored.expected) {
        const auto index = analysis.findTensor(Role::Output, key);
        if (!index)
            return fail(code::usage, "the layer has no output '{}'", key);
        byTensor[*index] = path;
    }
    Tensors tensors;
    for (const int index : analysis.scope.outputs) {
        if (!byTensor.contains(index))
            return fail(code::usage, "no array is given for the output '{}'", analysis.scope.tensors[index].name);
        auto tensor = readDataHeader(byTensor[index]).and_then([&](const DataHeader& header) -> Result<Tensor> {
            if (header.isPicture)
                return fail(code::usage, "'{}' is a picture, which is too coarse to compare with",
                            byTensor[index].string());
            return loadData(
                {.file = byTensor[index], .stamp = header.stamp, .type = header.type, .shape = header.shape});
        });
        if (!tensor)
            return failureOf(tensor);
        tensors.push_back(std::move(*tensor));
    }
    return tensors;
}

Result<fs::path> keepCase(const Trial& trial) {
    for (int number = 1;; ++number) {
        fs::path folder = casesFolder(*trial.analysis) / formatText("case-{}", number);
        std::error_code error;
        if (fs::create_directories(folder, error))
            return writeCase(folder, trial).transform([&] { return folder; });
        if (error)
            return fail(code::badFile, "cannot make '{}': {}", folder.string(), error.message());
    }
}

} // namespace ls
