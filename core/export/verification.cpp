#include "core/export/verification.h"

#include "core/export/kernel_coverage.h"
#include "core/export/rules_code.h"
#include "core/text/strings.h"
#include "core/verify/kept_cases.h"
#include "core/verify/verify.h"

#include <algorithm>

namespace ls {
namespace {

/// A kernel with sizes compiled in would otherwise be compiled for each of verify's cases.
constexpr size_t maxDrawnProgramCount = 16;
/// A target that passed fewer of the drawn cases than this gets as many cases of its own.
constexpr size_t unconditionalCaseCount = 2, conditionalCaseCount = 6;

/// The variant that carries each target.
using RequiredTargets = std::map<CoverageTarget, AnalysisPtr>;

bool isPortable(const Analysis& analysis) {
    return analysis.plan->programs[0].language == Language::OpenCL;
}

class VariantVerifier {
public:
    VariantVerifier(Exporter& exporter, std::vector<Variant>& variants)
        : exporter_(exporter), variants_(variants), kernels_(kernelElements(exporter.example)) {}

    void run() {
        std::map<std::string, RequiredTargets> targetsByDevice;
        for (const Variant& variant : variants_) {
            if (const auto device = chooseDevice(variant))
                addTargets(variant.analysis, targetsByDevice[device->id]);
        }
        for (const auto& [deviceId, targets] : targetsByDevice) {
            if (!exporter_.hasFailed())
                verifyOnDevice(*exporter_.runner.findDevice(deviceId), targets);
        }
        if (ExportVerification& result = exporter_.outcome.verification; result.status == Status::NotRequested)
            result = {Status::Passed,
                      {formatText("the layer matches {} in {}", authority_, counted(caseCount_, "case"))}};
    }

private:
    using Status = ExportVerification::Status;

    /// A device of the variant's own back end, on the chosen device's machine or on this one. Portable source means the
    /// same on both back ends, so failing that, any device does for it.
    std::optional<DeviceEntry> chooseDevice(const Variant& variant) {
        const std::string& requestedId = exporter_.request.deviceId;
        const std::string backendId = lowered(backendName(variant.backend));
        const auto requested = exporter_.runner.findDevice(requestedId);
        if (requested && requested->info.backend == variant.backend)
            return *requested;
        const std::string_view address = addressOf(requestedId);
        for (const std::string& id :
             {formatText("{}{}{}", address, address.empty() ? "" : "/", backendId), backendId}) {
            if (const auto device = exporter_.runner.findDevice(id))
                return *device;
        }
        const Analysis& analysis = *variant.analysis;
        const Span span = kernels_[kernelIndex(analysis)]->spanOf("source");
        if (requested && isPortable(analysis)) {
            const auto testsForCuda = [](const SourcePtr& source) { return source->text().contains("__CUDA"); };
            if (std::ranges::any_of(analysis.kernelSources, testsForCuda))
                warnOfSkippedCheck(
                    span,
                    formatText(
                        "'{}' tests a __CUDA macro and was verified on {} only, so its branches for {} were not run",
                        getFileName(analysis), backendName(requested->info.backend), backendName(variant.backend)));
            return *requested;
        }
        reportUnverified(span, formatText("there is no {} to verify '{}' on",
                                          isPortable(analysis) ? "device" : "CUDA device", getFileName(analysis)));
        return std::nullopt;
    }

    void addTargets(const AnalysisPtr& variant, RequiredTargets& targets) const {
        const CoverageTarget kernel = getKernelTarget(*variant);
        targets.emplace(kernel, variant);
        const std::vector<XmlElement>& children = kernels_[kernel.kernelIndex]->children;
        for (size_t index = 0; !exporter_.fixesLaunches && index < children.size(); ++index) {
            if (children[index].name == "Launch" && children[index].find("if"))
                targets.emplace(CoverageTarget{kernel.kernelIndex, {}, index}, variant);
        }
    }

    void verifyOnDevice(const DeviceEntry& device, const RequiredTargets& targets) {
        passCounts_.clear();
        Overrides given = exporter_.example.overrides;
        given.backend = device.info.backend;
        Subject subject(exporter_.path, exporter_.files, given);
        if (!verifySubject(device, subject, targets))
            return;
        // `--set` gives only the default of a setting that the exported code takes as an argument.
        Overrides unpinned = given;
        unpinned.values = exporter_.getFixedValues();
        Subject unpinnedSubject(exporter_.path, exporter_.files, unpinned);
        const bool hasDefaults = !std::ranges::all_of(given.values, [&](const auto& value) {
            return unpinned.values.contains(value.first) || unpinned.values.contains("@" + value.first);
        });
        const bool verifiesUnpinned = hasDefaults && unpinnedSubject.example()->plan;
        if (verifiesUnpinned && !verifySubject(device, unpinnedSubject, targets))
            return;
        for (const auto& [target, variant] : targets) {
            if (passCounts_[target] == 0)
                reportUncovered(target, *variant, verifiesUnpinned ? unpinnedSubject : subject);
        }
    }

    /// False after an error.
    bool verifySubject(const DeviceEntry& device, Subject& subject, const RequiredTargets& targets) {
        const auto countPass = [&](const Analysis& analysis) {
            for (const CoverageTarget& target : getCoveredTargets(analysis))
                ++passCounts_[target];
        };
        const VerifyOutcome outcome = verify(exporter_.path, exporter_.files, subject.example()->overrides,
                                             {.deviceId = device.id,
                                              .runner = &exporter_.runner,
                                              .timeoutSeconds = exporter_.request.timeoutSeconds,
                                              .shouldCancel = exporter_.request.shouldCancel,
                                              .findExtraCases = [&] { return findExtraCases(subject, targets); },
                                              .maxDrawnProgramCount = maxDrawnProgramCount,
                                              .onCasePassed = countPass});
        authority_ = hasOracle(exporter_.example) ? outcome.authority : "the kept cases";
        caseCount_ += outcome.cases;
        for (const Diagnostic& diagnostic : outcome.diagnostics) {
            if (diagnostic.severity == Severity::Error)
                exporter_.addVerificationError(diagnostic, outcome.failure ? "the layer fails `verify`"
                                                                           : "`verify` could not check the layer");
            else
                exporter_.add(diagnostic);
        }
        return !hasErrors(outcome.diagnostics);
    }

    std::vector<TestCase> findExtraCases(Subject& subject, const RequiredTargets& targets) {
        std::vector<TestCase> cases;
        CoverageSearch search(subject);
        for (const auto& [target, variant] : targets) {
            const size_t count = getElement(target).find("if") ? conditionalCaseCount : unconditionalCaseCount;
            if (passCounts_[target] >= count)
                continue;
            const std::vector<TestCase> found = search.findCases(target, *variant, count);
            if (!found.empty())
                reachedTargets_.insert(target);
            cases.append_range(found);
        }
        return cases;
    }

    void reportUncovered(const CoverageTarget& target, const Analysis& variant, Subject& subject) {
        const XmlElement& element = getElement(target);
        const Span span = element.spanOf(element.find("if") ? "if" : "source");
        const std::string name = target.launchIndex
                                     ? formatText("a conditional launch of '{}'", getFileName(variant))
                                     : formatText("'{}' for {}", getFileName(variant), formatTypes(variant));
        if (!hasOracle(exporter_.example)) {
            warnOfSkippedCheck(span, formatText("no kept case runs {}, and the layer has no <Reference>", name));
        } else if (reachedTargets_.contains(target)) {
            reportUnverified(span, formatText("the reference raised on each case that runs {}", name));
        } else if (!element.find("if") || !CoverageSearch(subject).isReachableInAnyType(target)) {
            reportUnverified(span, formatText("no case of `verify` runs {}", name), "; add a <Case> that does");
        } else if (!target.launchIndex) {
            exporter_.note(span, "{} is left out, since no case of these types selects it", name);
            std::erase_if(variants_, [&](const Variant& each) { return getKernelTarget(*each.analysis) == target; });
        }
    }

    const XmlElement& getElement(const CoverageTarget& target) const {
        const XmlElement& kernel = *kernels_[target.kernelIndex];
        return target.launchIndex ? kernel.children[*target.launchIndex] : kernel;
    }

    static std::string getFileName(const Analysis& analysis) { return analysis.kernelPath.filename().string(); }

    static std::string formatTypes(const Analysis& analysis) {
        std::string text(typeName(analysis.type));
        for (const int index : declaredTensors(analysis)) {
            if (const ScopeTensor& tensor = analysis.scope.tensors[index]; !analysis.ports[index].allowedTypes.empty())
                text += formatText(", {} of {}", tensor.name, typeName(tensor.storage.type));
        }
        return text;
    }

    void reportUnverified(Span span, const std::string& message, const char* advice = "") {
        exporter_.addVerificationError(
            errorAt(exporter_.example.file->source, span, {unverifiedCode, message + advice}), message);
    }

    void warnOfSkippedCheck(Span span, std::string message) {
        exporter_.add(warningAt(exporter_.example.file->source, span, {code::skippedCheck, std::move(message)}));
    }

    Exporter& exporter_;
    std::vector<Variant>& variants_;
    const std::vector<const XmlElement*> kernels_;
    std::map<CoverageTarget, size_t> passCounts_; ///< On the current device.
    std::set<CoverageTarget> reachedTargets_;
    std::string authority_;
    int caseCount_ = 0;
};

} // namespace

void verifyVariants(Exporter& exporter, std::vector<Variant>& variants) {
    const auto keptCases = readKeptCases(exporter.example); // `verify` reports one that cannot be read
    if (!exporter.hasFailed() && (hasOracle(exporter.example) || !keptCases || !keptCases->empty()))
        VariantVerifier(exporter, variants).run();
}

} // namespace ls
