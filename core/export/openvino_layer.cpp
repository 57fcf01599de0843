#include "core/export/openvino_kernel.h"
#include "core/export/rules_code.h"
#include "core/export/variants.h"
#include "core/export/vectors.h"
#include "core/export/verification.h"
#include "core/layer/xml_edits.h"
#include "core/text/strings.h"
#include "core/verify/oracle.h"

#include <QTemporaryDir>

#include <algorithm>
#include <cmath>

// The files of a custom layer for OpenVINO, and the proof that they give the layer's numbers.
namespace ls {
namespace {

using AttributeNames = std::set<std::string>;
using TextFiles = std::map<std::string, std::string>;

constexpr size_t mostAttributeItems = 8;

/// "RMS pool" as "RMSPool".
std::string operationName(std::string_view title) {
    std::string name;
    for (size_t i = 0; i < title.size(); ++i) {
        if (isNamePart(title[i]))
            name += i == 0 || !isNamePart(title[i - 1]) ? uppered(title.substr(i, 1))[0] : title[i];
    }
    return name.empty() || isDigit(name[0]) ? "Custom" + name : name;
}

std::string attributeText(const Setting& parameter) {
    std::vector<std::string> items;
    for (const Scalar& item : itemsOf(parameter.value))
        items.push_back(formatNumber(item.number));
    return joinItems(items, ",");
}

/// An operation other than the exported class would have its floats cut to six decimals.
bool canBeAttribute(const Setting& setting) {
    const auto items = itemsOf(setting.value);
    const auto survives = [](const Scalar& item) {
        const double value = toDouble(item.number);
        return isInteger(item.number) ||
               (std::isfinite(value) && static_cast<float>(std::round(value * 1e6) / 1e6) == static_cast<float>(value));
    };
    return !setting.isOption && setting.kind != Setting::Kind::Choice && !items.empty() &&
           items.size() <= mostAttributeItems && std::ranges::all_of(items, survives);
}

class OpenVinoExport {
public:
    explicit OpenVinoExport(Exporter& exporter) : exporter_(exporter), runner_(exporter.runner) {}

    void run() {
        if (!chooseKernels() || !chooseAttributes())
            return;
        exporter_.fixesLaunches = true;
        std::vector<Variant> variants = getVariants();
        verifyVariants(exporter_, variants);
        if (exporter_.hasFailed())
            return;
        vectors_ = makeVectors(exporter_, [&](const Analysis& analysis) { return isCovered(analysis); });
        std::optional<Diagnostic> fault = exporter_.hasFailed() ? std::nullopt : tryOut();
        if (fault && !attributes_.empty()) { // the kernel may need one as a plain constant
            attributes_.clear();
            fixOtherSettings();
            vectors_ = makeVectors(exporter_, [&](const Analysis& analysis) { return isCovered(analysis); });
            fault = tryOut();
        }
        if (fault)
            return exporter_.add(*fault);
        noteLimits();
        addProject();
    }

private:
    std::vector<Variant> getVariants() const {
        std::vector<Variant> variants;
        variants.reserve(lowered_.size());
        for (const auto& [analysis, kernel] : lowered_)
            variants.push_back({Backend::OpenCL, analysis});
        return variants;
    }

    /// Keeps the analyses whose kernel needs no condition, with the example's types first.
    bool chooseKernels() {
        const auto kernels = kernelElements(exporter_.example);
        analyses_ = analysesByType(exporter_, Backend::OpenCL);
        std::erase_if(analyses_, [&](const AnalysisPtr& each) { return kernels[kernelIndex(*each)]->find("if"); });
        std::stable_partition(analyses_.begin(), analyses_.end(),
                              [&](const AnalysisPtr& each) { return each->type == exporter_.example.type; });
        if (analyses_.empty() && !exporter_.hasFailed())
            exporter_.refuse(exporter_.example.kernel->spanOf("source"),
                             "OpenVINO needs a kernel in OpenCL C that has no 'if'");
        return !analyses_.empty();
    }

    void fixOtherSettings() {
        for (const Setting& setting : exporter_.example.settings) {
            if (setting.isOption || !attributes_.contains(setting.name))
                exporter_.fixedSettings.insert(setting.key());
        }
        lowered_.clear();
        leftOut_.clear();
        const OpenVinoKernel first = *lowerForOpenVino(*analyses_[0], attributes_);
        for (const AnalysisPtr& analysis : analyses_) {
            auto kernel = lowerForOpenVino(*analysis, attributes_);
            const bool isAlike = kernel &&
                                 std::tie(kernel->source, kernel->global, kernel->local) ==
                                     std::tie(first.source, first.global, first.local) &&
                                 analysis->plan->programs[0].flags == analyses_[0]->plan->programs[0].flags;
            if (isAlike)
                lowered_.emplace_back(analysis, std::move(*kernel));
            else
                leftOut_.emplace(typeName(analysis->type));
        }
        for (const auto& [analysis, kernel] : lowered_)
            leftOut_.erase(std::string(typeName(analysis->type)));
    }

    /// Each parameter stays an attribute if the launch can still be written with it.
    bool chooseAttributes() {
        if (const auto fixed = lowerForOpenVino(*analyses_[0], {}); !fixed) {
            exporter_.add(fixed.error());
            return false;
        }
        for (const Setting& setting : exporter_.example.settings) {
            if (!canBeAttribute(setting) || exporter_.fixedSettings.contains(setting.key()))
                continue;
            attributes_.insert(setting.name);
            if (!lowerForOpenVino(*analyses_[0], attributes_) || hidesADimension())
                attributes_.erase(setting.name);
        }
        fixOtherSettings();
        return true;
    }

    /// Whether an attribute picks a dim from a list, and so perhaps a rank.
    bool hidesADimension() const {
        const OpenVinoFormulas formulas(*analyses_[0], attributes_);
        return std::ranges::any_of(formulas.ofInputs.tensors, [](const ScopeTensor& tensor) {
            return std::ranges::any_of(tensor.formulas, [](const Formula& dim) { return dim && dim.isUnknown(); });
        });
    }

    /// Whether the exported layer takes this case.
    bool isCovered(const Analysis& analysis) const {
        const auto isAlike = [&](const auto& entry) {
            const auto form = [](const ScopeTensor& tensor) {
                return std::pair(tensor.storage.type, tensor.storage.shape.size());
            };
            return std::ranges::equal(entry.first->scope.tensors, analysis.scope.tensors, {}, form, form);
        };
        const auto length = [](const Setting& setting) { return itemsOf(setting.value).size(); };
        const auto isEmpty = [](const ScopeTensor& tensor) { return elementCount(tensor.storage.shape) == 0; };
        return std::ranges::any_of(lowered_, isAlike) && std::ranges::none_of(analysis.scope.tensors, isEmpty) &&
               std::ranges::equal(analysis.settings, exporter_.example.settings, {}, length, length);
    }

    /// The <Layersmith> element, with which the workbench opens the exported file on the layer's own example.
    void addSetup(Fields& fields) const {
        const Analysis& analysis = *analyses_[0];
        const Scope scope = OpenVinoFormulas(analysis, attributes_).ofInputs;
        const auto dimsOf = [&](int index, bool asFormulas) {
            std::vector<std::string> dims;
            for (const Scalar& dim : scope.shapeOf(index).items)
                dims.push_back((asFormulas ? asExpression(dim) : std::nullopt).value_or(formatNumber(dim.number)));
            return dims.empty() ? "1" : escapedForXml(joinItems(dims, ", "));
        };
        for (const int index : openVinoInputs(analysis)) {
            const ElementType type = scope.tensors[index].storage.type;
            fields.sections["examples"].push_back(
                {{{"rank", toText(scope.tensors[index].storage.shape.size())},
                  {"shape", dimsOf(index, analysis.ports[index].role == Role::Weights)},
                  {"own_type",
                   analysis.ports[index].element->find("type") ? formatText(" type=\"{}\"", typeName(type)) : ""}}});
        }
        const int output = scope.outputs[0];
        fields.texts["output_dim"] = dimsOf(output, true);
        fields.texts["output_type"] = analysis.ports[output].element->find("type")
                                          ? formatText(" type=\"{}\"", typeName(scope.tensors[output].storage.type))
                                          : "";
        fields.texts["output_rank"] = toText(scope.tensors[output].storage.shape.size());
        fields.texts["type"] = typeName(analysis.type);
        fields.texts["xml_description"] = escapedForXml(analysis.description);
    }

    Fields kernelFields() const {
        const OpenVinoKernel& kernel = lowered_[0].second;
        const std::vector<std::string> flags = removeIncludeFlags(analyses_[0]->plan->programs[0].flags);
        std::vector<std::string> types;
        Fields fields{{{"operation", operationName(exporter_.example.name)},
                       {"entry", kernel.entry},
                       {"global", kernel.global},
                       {"local", kernel.local},
                       {"source", kernel.source},
                       {"flags", escapedForXml(joinItems(flags, " "))}},
                      {{"buffers", kernel.buffers}}};
        for (const auto& [analysis, each] : lowered_) {
            fields.sections["kernels"].push_back(each.variant);
            fields.sections["kernels"].back().texts["directive"] = types.empty() ? "#if" : "#elif";
            types.emplace_back(typeName(analysis->type));
        }
        types.erase(std::unique(types.begin(), types.end()), types.end());
        fields.texts["types"] = joinItems(types, ", ");
        for (const Setting& setting : exporter_.example.settings) {
            if (!setting.isOption && attributes_.contains(setting.name))
                fields.sections["attributes"].push_back({{{"attribute", setting.name},
                                                          {"macro", attributeMacro(setting.name)},
                                                          {"default", attributeText(setting)}}});
        }
        fields.showIf("has_flags", !flags.empty());
        fields.showIf("has_local", !kernel.local.empty());
        fields.showIf("loops_over_groups", kernel.loopsOverGroups);
        addSetup(fields);
        return fields;
    }

    /// Runs the exported XML and kernel, as the workbench runs any file of OpenVINO's, on each stored case.
    std::optional<Diagnostic> tryOut() {
        const QTemporaryDir temporary;
        const std::filesystem::path folder = temporary.path().toStdString();
        const Fields fields = kernelFields();
        for (const std::string name : {"layer.xml", "kernel.cl"}) {
            if (const auto written =
                    writeBytes(folder / name, {renderResource("openvino/" + name + ".mustache", fields)});
                !written)
                return errorAt(nullptr, {}, written.error());
        }
        const auto device = runner_.catalog().find("opencl");
        size_t tried = 0;
        for (const StoredVector& vector : vectors_) {
            const auto isHalf = [](const Buffer& buffer) { return buffer.storage.type == ElementType::F16; };
            if (!device || vector.tensors.empty() ||
                (!device->info.hasHalfArithmetic && std::ranges::any_of(vector.analysis->plan->buffers, isHalf)))
                continue;
            ++tried;
            if (const auto problem = tryCase(folder / "layer.xml", vector, device->id))
                return errorAt(exporter_.example.file->source, exporter_.example.kernel->spanOf("source"),
                               {portabilityCode, "this kernel does not work in OpenVINO's form: " + *problem});
        }
        if (tried == 0)
            exporter_.note(exporter_.example.kernel->spanOf("source"),
                           "the exported kernel was not tried: no OpenCL device here takes its types");
        return std::nullopt;
    }

    std::optional<std::string> tryCase(const std::filesystem::path& file, const StoredVector& vector,
                                       const std::string& deviceId) {
        const Analysis& native = *vector.analysis;
        const std::vector<int> inputs = openVinoInputs(native);
        const Tensor& expected = vector.tensors[native.scope.outputs[0]];
        Overrides overrides{.type = native.type, .backend = Backend::OpenCL, .outputShapes = {{"0", expected.shape}}};
        for (size_t port = 0; port < inputs.size(); ++port) {
            const Shape& shape = vector.tensors[inputs[port]].shape;
            overrides.shapes[toText(port)] = shape.empty() ? Shape{1} : shape;
        }
        for (const Setting& setting : native.settings) {
            if (!setting.isOption && attributes_.contains(setting.name))
                overrides.values[setting.name] = attributeText(setting);
        }
        Files files;
        auto exported = std::make_shared<Analysis>(analyse(file, files, overrides));
        Diagnostics problems = exported->diagnostics;
        for (size_t port = 0; exported->plan && port < inputs.size(); ++port) {
            Buffer& buffer = exported->plan->buffers[exported->scope.inputs[port]];
            if (buffer.storage.type != vector.tensors[inputs[port]].type) // the file's example has one choice of types
                return std::nullopt;
            buffer.contents = native.plan->buffers[inputs[port]].contents;
        }
        exported->recipes = native.recipes;
        if (exported->plan && !hasErrors(problems = runner_.run(exported, deviceId).diagnostics))
            problems = runner_.check().diagnostics;
        if (const auto error = std::ranges::find(problems, Severity::Error, &Diagnostic::severity);
            error != problems.end())
            return error->message;
        auto outputs = downloadOutputs(runner_);
        if (!outputs)
            return outputs.error().message;
        if (elementCount((*outputs)[0].shape) != elementCount(expected.shape) || (*outputs)[0].type != expected.type)
            return "its output has another size or type";
        const bool isOtherDevice = runner_.findDevice(exporter_.request.deviceId)->id != deviceId;
        const int64_t mismatchCount = vector.outputs[0].countMismatches((*outputs)[0], isOtherDevice);
        if (mismatchCount == 0)
            return std::nullopt;
        return formatText("{} differ for {}", counted(mismatchCount, "element"), describe(caseOf(native), native));
    }

    void noteLimits() {
        const Analysis& example = exporter_.example;
        for (const Setting& setting : example.settings) {
            if (!setting.isOption && !attributes_.contains(setting.name))
                exporter_.note(setting.element->tagSpan(),
                               "'{}' cannot be an attribute, so it is fixed at {}; export again for another value",
                               setting.name, setting.text);
        }
        for (const int index : example.scope.inputs) {
            for (const char* attribute : {"rank", "count"}) {
                if (const XmlElement& element = *example.ports[index].element; element.find(attribute))
                    exporter_.note(
                        element.spanOf(attribute),
                        "the exported layer takes the example's {} alone; export again with --shape for another",
                        attribute);
            }
        }
        if (!leftOut_.empty())
            exporter_.note(exporter_.layer().spanOf("types"), "the exported layer does not take {}",
                           joinItems(leftOut_, ", "));
        if (example.type == ElementType::F32 &&
            std::ranges::count(lowered_, ElementType::F16, [](const auto& each) { return each.first->type; }) == 0)
            exporter_.note(exporter_.layer().spanOf("types"),
                           "OpenVINO computes in f16 unless INFERENCE_PRECISION_HINT is f32, which this layer needs");
        if (std::ranges::count(splitWords(exportResource("openvino-operations.txt")), operationName(example.name)) > 0)
            exporter_.note(
                exporter_.layer().spanOf("name"),
                "OpenVINO has an operation of this name, and will run this layer in its place throughout a model");
    }

    void addProject() {
        const Variants variants{getVariants(), {}};
        for (const Variant& variant : variants.all)
            exporter_.outcome.carried.addKernelSources(*variant.analysis, "kernel.cl");
        Identifiers identifiers;
        exporter_.fixesRanks = true;
        Fields fields = layerFields(exporter_, variants, cppSpelling, identifiers), own = kernelFields();
        fields.texts.merge(own.texts);
        fields.sections.merge(own.sections);
        for (Fields& attribute : fields.sections["attributes"])
            attribute.texts["name"] = identifiers.of(attribute.texts["attribute"]);
        TextFiles& files = exporter_.outcome.files;
        addVectors(exporter_, vectors_, "test/vectors.bin", cppSpelling, identifiers, fields);
        addProjectFiles(exporter_, "openvino", fields);
        for (auto& [name, text] :
             renderFolder("cpp", fields)) { // the operation infers its shapes as the C++ export does
            if (name == "test/stored.h" || (name.starts_with("include/") && !name.ends_with("/device.h") &&
                                            !name.ends_with("/cuda.h") && !name.ends_with("/opencl.h")))
                files[name] = std::move(text);
        }
    }

    Exporter& exporter_;
    Runner& runner_;
    std::vector<AnalysisPtr> analyses_;
    AttributeNames attributes_;
    std::vector<std::pair<AnalysisPtr, OpenVinoKernel>> lowered_;
    std::set<std::string> leftOut_;
    std::vector<StoredVector> vectors_;
};

} // namespace

void exportOpenVinoLayer(Exporter& exporter) {
    OpenVinoExport(exporter).run();
}

} // namespace ls
