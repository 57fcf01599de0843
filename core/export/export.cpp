#include "core/export/exporter.h"

#include "core/exchange/export_node.h"
#include "core/export/spelling.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

namespace fs = std::filesystem;

/// The settings that some tensor's `type` reads.
std::vector<const Setting*> settingsThatChooseTypes(const Analysis& analysis) {
    std::vector<const Setting*> found;
    for (const Setting& setting : analysis.settings) {
        const auto isUse = [&](const Node& node) {
            return node.name == setting.name && node.kind == (setting.isOption ? Node::Kind::Option : Node::Kind::Name);
        };
        const auto choosesFor = [&](const Port& port) {
            const XmlAttribute* type = port.element->find("type");
            return type && (type->tree ? std::ranges::any_of(type->tree->nodes, isUse) : type->text() == setting.key());
        };
        if (std::ranges::any_of(analysis.ports, choosesFor))
            found.push_back(&setting);
    }
    return found;
}

void noteWhatStaysBehind(Exporter& exporter) {
    for (const Setting* setting : settingsThatChooseTypes(exporter.example)) {
        exporter.fixedSettings.insert(setting->key());
        exporter.note(setting->element->tagSpan(),
                      "'{}' chooses a type, so it is fixed at {}; export again for another", setting->name,
                      setting->text);
    }
    for (const Port& port : exporter.example.ports) {
        if (port.element->find("mean"))
            exporter.note(port.element->spanOf("mean"),
                          "the mean belongs to the example data: the caller must apply it");
        if (const auto* fill =
                std::get_if<Fill>(&exporter.example.plan->buffers[&port - exporter.example.ports.data()].contents);
            fill && !isReadOnly(port.role) && fill->kind != Fill::Kind::Constant)
            exporter.refuse(port.element->spanOf("fill"),
                            "exported code has no seeded generator; fill with a constant");
    }
}

void listNodeContents(Exporter& exporter, const std::vector<fs::path>& dataFiles) {
    ExportOutcome& outcome = exporter.outcome;
    const bool isOnnx = exporter.request.target == ExportTarget::Onnx;
    const std::string nodeFile = isOnnx ? "model.onnx" : "predict_net.pb";
    // A constant may also have become an attribute of the node.
    for (const fs::path& path : dataFiles)
        outcome.carried.addFile(CarriedFile::Kind::Weights, path,
                                outcome.files.contains("init_net.pb") ? "init_net.pb" : nodeFile);
    for (const XmlElement& element : exporter.layer().children) {
        if (element.name == "Origin")
            outcome.carried.addFile(CarriedFile::Kind::Origin, exporter.path.parent_path() / element.value("source"),
                                    nodeFile);
    }
}

void exportCode(Exporter& exporter) {
    // PoCL would otherwise compile again for each size of group.
    exporter.runner.launcher.command = {"env", "POCL_WORK_GROUP_SPECIALIZATION=0"};
    exporter.runner.timeoutSeconds = exporter.request.timeoutSeconds;
    exporter.runner.shouldCancel = exporter.request.shouldCancel;
    exporter.runner.catalog(); // of both back ends, whichever one the first lookup names
    if (const auto device = exporter.runner.findDevice(exporter.request.deviceId);
        !device && !exporter.request.deviceId.empty())
        return exporter.add(errorAt(nullptr, {}, device.error()));
    noteWhatStaysBehind(exporter);
    if (exporter.request.target == ExportTarget::Cpp)
        exportCppProject(exporter);
    else if (exporter.request.target == ExportTarget::PyTorch)
        exportPyTorchPackage(exporter);
    else
        exportOpenVinoLayer(exporter);
}

} // namespace

void Exporter::add(Diagnostic diagnostic) {
    const auto isSame = [&](const Diagnostic& other) {
        return other.message == diagnostic.message && other.span == diagnostic.span;
    };
    if (std::ranges::none_of(outcome.report, isSame))
        outcome.report.push_back(std::move(diagnostic));
}

void Exporter::addVerificationError(Diagnostic diagnostic, const std::string& reason) {
    if (diagnostic.code == cancelledCode)
        return add(std::move(diagnostic));
    ExportVerification& verification = outcome.verification;
    if (verification.status != ExportVerification::Status::Unverified)
        verification = {ExportVerification::Status::Unverified, {}};
    if (!std::ranges::contains(verification.details, reason))
        verification.details.push_back(reason);
    diagnostic.severity = request.allowsUnverified ? Severity::Warning : Severity::Error;
    add(std::move(diagnostic));
}

std::map<std::string, std::string> Exporter::getFixedValues() const {
    std::map<std::string, std::string> values;
    for (const Setting& setting : example.settings) {
        if (fixedSettings.contains(setting.key()))
            values[setting.key()] = setting.text;
    }
    return values;
}

std::string ExportVerification::describe() const {
    const std::string text = joinItems(details, "; ");
    if (status == Status::Unverified)
        return formatText("This export is unverified: {}. Its results may be wrong, even if its test passes.", text);
    if (status == Status::Passed)
        return formatText("Verified: {}.", text);
    return "The layer has no reference, so the test holds only the results that its kernel gave.";
}

void addProjectFiles(Exporter& exporter, const std::string& directory, Fields& fields) {
    const ExportVerification& verification = exporter.outcome.verification;
    fields.texts["verification"] = commentText(verification.describe());
    fields.showIf("is_unverified", verification.status == ExportVerification::Status::Unverified);
    for (const int index : exporter.example.scope.weights) {
        const std::string name = formatText("weights/{}.npy", exporter.example.plan->buffers[index].name);
        if (exporter.outcome.files.contains(name))
            exporter.outcome.carried.addTensorData(exporter.example, index, name);
    }
    exporter.outcome.files.merge(renderFolder(directory, fields));
}

ExportOutcome exportLayer(const fs::path& layer, Files files, Overrides overrides, const ExportRequest& request) {
    overrides.backend = request.target == ExportTarget::OpenVino ? Backend::OpenCL : Backend::Cuda;
    const Analysis example = analyse(layer, files, overrides);
    Exporter exporter{layer, files, example, request};
    ExportOutcome& outcome = exporter.outcome;
    outcome.report = example.diagnostics;
    outcome.sources = example.kernelPaths;
    outcome.sources.push_back(layer);
    for (const SourcePtr& source : example.kernelSources)
        outcome.sources.push_back(source->path());

    if (example.simpleGpu) {
        outcome.report.clear();
        exporter.refuse({}, "this is already an OpenVINO layer; convert it to the native format, then export that");
    } else if (example.plan && !carriesKernels(request.target)) {
        ExportedNode node =
            exportNode(example, files, request.target == ExportTarget::Onnx ? NodeFormat::Onnx : NodeFormat::Caffe2);
        std::ranges::move(node.diagnostics, std::back_inserter(outcome.report));
        outcome.files = std::move(node.files);
        listNodeContents(exporter, node.dataFiles);
    } else if (example.plan) {
        exportCode(exporter);
    }
    for (const CarriedFile& file : outcome.carried.getFiles())
        outcome.sources.push_back(file.path);
    if (hasErrors(outcome.report)) {
        outcome.files.clear();
        outcome.carried = {};
    }
    return std::move(outcome);
}

std::vector<std::string> filesInTheWay(const ExportOutcome& outcome, const fs::path& folder) {
    std::vector<std::string> names;
    for (const auto& [name, bytes] : outcome.files) {
        std::error_code error;
        if (fs::exists(fs::symlink_status(folder / name, error)) && readBytes(folder / name, bytes.size()) != bytes)
            names.push_back(name);
    }
    return names;
}

Result<void> writeExport(const ExportOutcome& outcome, const fs::path& folder, bool mayReplace) {
    const std::vector<std::string> inTheWay = filesInTheWay(outcome, folder);
    std::error_code error;
    for (const std::string& name : inTheWay) {
        const auto isIt = [&](const fs::path& source) { return fs::equivalent(source, folder / name, error); };
        if (std::ranges::any_of(outcome.sources, isIt))
            return fail(code::badFile, "'{}' is the layer's own file; choose another folder", (folder / name).string());
    }
    if (!inTheWay.empty() && !mayReplace)
        return fail(code::duplicate, "'{}' already holds {}; nothing was written. Add --force to replace {}",
                    folder.string(), joinItems(inTheWay, ", "), inTheWay.size() == 1 ? "it" : "them");
    for (const auto& [name, bytes] : outcome.files) {
        if (fs::create_directories((folder / name).parent_path(), error); error)
            return fail(code::badFile, "cannot make '{}': {}", (folder / name).parent_path().string(), error.message());
        if (auto written = writeBytes(folder / name, {bytes}); !written)
            return written;
    }
    return {};
}

} // namespace ls
