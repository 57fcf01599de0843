#include "core/export/vectors.h"

#include "core/export/sensitivity.h"
#include "core/verify/draw.h"
#include "core/verify/oracle.h"
#include "core/verify/verify.h"

#include <algorithm>
#include <ranges>

namespace ls {
namespace {

constexpr int64_t largestUsualCase = 1 << 20, mostVectorBytes = 8 << 20;
/// Bounds the work on cases that are then left out as chaotic.
constexpr int64_t maxChaoticBytes = 48 << 20;
constexpr int drawsForAVector = 8;

int64_t storedBytesOf(const Analysis& analysis) {
    int64_t total = 0;
    for (const Buffer& buffer : analysis.plan->buffers) {
        const bool mayHaveMargins = buffer.role == Role::Output && !hasOracle(analysis);
        total += buffer.role == Role::Scratch ? 0 : buffer.storage.bytes();
        total += mayHaveMargins ? elementCount(buffer.storage.shape) : 0;
    }
    return total;
}

/// Stated and drawn cases take turns. Large ones come last.
std::vector<AnalysisPtr> candidateCases(Exporter& exporter, Backend backend) {
    Overrides overrides = exporter.example.overrides;
    overrides.backend = backend;
    for (const auto& [key, text] : exporter.getFixedValues())
        overrides.values[key] = text;
    Subject subject(exporter.path, exporter.files, overrides);
    if (!subject.example()->plan)
        return {};
    Diagnostics ignored;
    const std::vector<TestCase> stated = subject.statedCases(ignored);
    CaseDrawer drawer(subject, stated, 1);
    std::vector<AnalysisPtr> cases;
    const auto addCase = [&](const TestCase& testCase) {
        AnalysisPtr analysis = subject.prepare(testCase);
        if (analysis->plan && !std::ranges::contains(cases, analysis->plan, &Analysis::plan))
            cases.push_back(std::move(analysis));
    };
    for (int index = 0; index < exporter.request.cases * drawsForAVector; ++index) {
        TestCase drawn = drawer.draw(index, INT32_MAX);
        drawn.data = DataKind::Signed;
        drawn.kernel.reset();
        if (index < std::ssize(stated))
            addCase(stated[index]);
        addCase(drawn);
    }
    std::stable_partition(cases.begin(), cases.end(),
                          [](const AnalysisPtr& each) { return storedBytesOf(*each) <= largestUsualCase; });
    return cases;
}

/// Nothing but its verdict is lost if the kernel reports that drawn data is bad.
std::optional<StoredVector> runVector(Exporter& exporter, const AnalysisPtr& analysis) {
    Runner& runner = exporter.runner;
    const RunOutcome outcome = runner.run(analysis, exporter.request.deviceId);
    Diagnostics problems = outcome.report ? runner.check().diagnostics : outcome.diagnostics;
    if (!hasErrors(problems)) {
        auto tensors = downloadAll(runner, [](Role role) { return role != Role::Scratch; });
        if (tensors) {
            StoredVector vector{analysis, std::move(*tensors), {}};
            for (const int index : analysis->scope.outputs)
                vector.outputs.emplace_back(*analysis, vector.tensors[index]);
            return vector;
        }
        problems = {tensors.error()};
    }
    Diagnostic error = *std::ranges::find(problems, Severity::Error, &Diagnostic::severity);
    if (error.code == code::device && exporter.request.deviceId.empty()) {
        exporter.note(analysis->kernel->spanOf("source"), "the test has shapes but no values: {}", error.message);
        return StoredVector{analysis, {}, {}};
    }
    error.notes.push_back("for " + describe(caseOf(*analysis), *analysis));
    if (error.code == code::badData || error.code == code::unsupportedType)
        return std::nullopt;
    exporter.addVerificationError(std::move(error), "a case of its test could not run, or failed the memory checks");
    return StoredVector{analysis, {}, {}};
}

Fields storedFields(const StoredVector& vector, int index, const Spelling& spelling, std::string& bytes) {
    const Storage& storage = vector.analysis->plan->buffers[index].storage;
    std::vector<std::string> dims;
    for (const int64_t size : vector.tensors.empty() ? storage.shape : vector.tensors[index].shape)
        dims.push_back(toText(size));
    Fields fields{{{"stored", formatText("\"{}\", {}, {}", typeName(storage.type), spelling.listOf(dims),
                                         vector.tensors.empty() ? -1 : std::ssize(bytes))}}};
    if (!vector.tensors.empty())
        bytes.append(reinterpret_cast<const char*>(vector.tensors[index].data.data()),
                     vector.tensors[index].data.size());
    return fields;
}

Fields makeOutputFields(const StoredVector& vector, size_t position, const Spelling& spelling, std::string& bytes) {
    Fields fields = storedFields(vector, vector.analysis->scope.outputs[position], spelling, bytes);
    if (!vector.outputs.empty()) {
        const ExpectedOutput& output = vector.outputs[position];
        fields.texts["stored"] += formatText(", {}, {}, {}", spelling.number(output.getRelativeTolerance()),
                                             spelling.number(output.getAbsoluteTolerance()),
                                             output.getMargins().empty() ? -1 : std::ssize(bytes));
        bytes += output.getMargins();
    }
    return fields;
}

void noteWeakTest(Exporter& exporter, const std::vector<StoredVector>& vectors) {
    int64_t sensitiveCount = 0, totalCount = 0;
    for (const StoredVector& vector : vectors) {
        sensitiveCount += countSensitiveElements(vector);
        for (const int index : vector.tensors.empty() ? std::vector<int>() : vector.analysis->scope.outputs)
            totalCount += elementCount(vector.tensors[index].shape);
    }
    if (sensitiveCount * 4 > totalCount)
        exporter.note(exporter.layer().nameSpan,
                      "{} of the test's {} output elements are sensitive to rounding, so they get a wider tolerance",
                      sensitiveCount, totalCount);
}

} // namespace

int64_t countSensitiveElements(const StoredVector& vector) {
    return std::ranges::fold_left(vector.outputs | std::views::transform(&ExpectedOutput::countSensitiveElements),
                                  int64_t{0}, std::plus());
}

std::vector<StoredVector> makeVectors(Exporter& exporter, const std::function<bool(const Analysis&)>& wants) {
    const auto device = exporter.runner.findDevice(exporter.request.deviceId);
    std::vector<StoredVector> vectors;
    std::optional<StoredVector> firstChaotic;
    int64_t bytes = 0, chaoticBytes = 0;
    for (const AnalysisPtr& analysis : candidateCases(exporter, device ? device->info.backend : Backend::Cuda)) {
        const bool isTooLarge = !vectors.empty() && bytes + storedBytesOf(*analysis) > mostVectorBytes;
        if (exporter.hasFailed() || std::ssize(vectors) == exporter.request.cases || isTooLarge ||
            chaoticBytes > maxChaoticBytes || !wants(*analysis))
            continue;
        auto vector = runVector(exporter, analysis);
        // A layer that matches an oracle is within its tolerance of the exact result, on any device.
        if (vector && !vector->tensors.empty() && !hasOracle(*analysis) && !findSensitiveElements(exporter, *vector)) {
            chaoticBytes += std::max(storedBytesOf(*analysis), largestUsualCase);
            if (!firstChaotic)
                firstChaotic = std::move(vector);
        } else if (vector) {
            bytes += storedBytesOf(*analysis);
            vectors.push_back(std::move(*vector));
        }
    }
    if (vectors.empty() && firstChaotic) {
        vectors.push_back(std::move(*firstChaotic));
        exporter.note(exporter.layer().nameSpan,
                      "rounding decides an unpredictable set of output elements in each case that was tried, so the "
                      "test may fail on another device; add a <Case> that is less sensitive");
    }
    if (vectors.empty() && !exporter.hasFailed())
        exporter.refuse(exporter.layer().nameSpan, "no case of this layer runs, so the export could not be tested");
    return vectors;
}

void addVectors(Exporter& exporter, const std::vector<StoredVector>& vectors, const std::string& fileName,
                const Spelling& spelling, Identifiers& identifiers, Fields& fields) {
    std::string& bytes = exporter.outcome.files[fileName];
    for (const StoredVector& vector : vectors) {
        const Analysis& analysis = *vector.analysis;
        Fields one{{{"type", std::string(typeName(analysis.type))}},
                   {{"inputs", {}}, {"weights", {}}, {"settings", {}}}};
        for (const int index : analysis.scope.inputs)
            one.sections["inputs"].push_back(storedFields(vector, index, spelling, bytes));
        for (const int index : analysis.scope.weights) {
            one.sections["weights"].push_back(storedFields(vector, index, spelling, bytes));
            one.sections["weights"].back().texts["name"] =
                identifiers.of("weights." + analysis.scope.tensors[index].name);
        }
        for (size_t position = 0; position < analysis.scope.outputs.size(); ++position)
            one.sections["outputs"].push_back(makeOutputFields(vector, position, spelling, bytes));
        for (int index = 0; index < std::ssize(vector.tensors); ++index)
            exporter.outcome.carried.addTensorData(analysis, index, fileName);
        for (const Setting& setting : analysis.settings) {
            if (!exporter.fixedSettings.contains(setting.key()))
                one.sections["settings"].push_back(
                    {{{"name", identifiers.of(setting.key())}, {"value", spelling.given(setting)}}});
        }
        fields.sections["cases"].push_back(std::move(one));
    }
    noteWeakTest(exporter, vectors);
}

} // namespace ls
