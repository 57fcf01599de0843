#include "core/verify/trial.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

using Verdict = Trial::Verdict;

Trial ended(Trial trial, Verdict verdict, Diagnostics diagnostics) {
    std::erase_if(diagnostics, [](const Diagnostic& d) { return d.severity != Severity::Error; });
    const std::string& cause = diagnostics.at(0).code;
    trial.verdict = cause == cancelledCode || cause == code::device ? Verdict::Aborted : verdict;
    trial.diagnostics = std::move(diagnostics);
    return trial;
}

std::string cellText(const Tensor& tensor, int64_t index) {
    return formatElement(&tensor.data[index * traits(tensor.type).bytes], tensor.type);
}

} // namespace

double getRoundingTolerance(const Analysis& analysis, ElementType type) {
    double relative = usualTolerance(type);
    for (const Buffer& buffer : analysis.plan->buffers) {
        if (buffer.role == Role::Scratch && traits(type).isFloat)
            relative = std::max(relative, usualTolerance(buffer.storage.type));
    }
    return relative;
}

Tolerance toleranceFor(const Analysis& analysis, ElementType type, const TestCase* testCase) {
    Tolerance tolerance{getRoundingTolerance(analysis, type)};
    // Hard data is there to find overflow and 0/0. It also makes a kernel's own sums cancel, which no reference shows.
    if (testCase && testCase->data >= DataKind::Huge && type == ElementType::F32)
        tolerance.relative = std::max(tolerance.relative, 20 * usualTolerance(type));
    if (analysis.reference)
        tolerance = {analysis.reference->rtol.value_or(tolerance.relative), analysis.reference->atol};
    return tolerance;
}

Trial Examiner::examine(const TestCase* testCase, const AnalysisPtr& analysis, std::optional<Tensors> stored) {
    Trial trial{.analysis = analysis};
    if (!analysis->plan)
        return ended(std::move(trial), Verdict::Failed, analysis->diagnostics);
    const RunOutcome outcome = runner_.run(analysis, deviceId_);
    const bool isExample = !testCase || testCase->data == DataKind::Example;
    if (!outcome.report && isExample && outcome.diagnostics.at(0).code == code::compile) // no case is to blame
        return ended(std::move(trial), Verdict::Aborted, outcome.diagnostics);
    const Diagnostics faults = outcome.report ? runner_.check().diagnostics : outcome.diagnostics;
    if (!outcome.report || !runner_.lastRun())
        return ended(std::move(trial), Verdict::Failed, faults);
    auto operands = downloadAll(runner_, isReadOnly);
    const auto outputs = operands ? downloadOutputs(runner_) : operands;
    if (!outputs)
        return ended(std::move(trial), Verdict::Failed, {outputs.error()});
    trial.operands = std::move(*operands);

    const Question question{testCase, analysis, trial.operands};
    auto expected = stored ? std::move(*stored) : oracle_->answer(question);
    if (expected)
        trial.expected = std::move(*expected);
    const bool bothRefuse =
        !expected && !expected.error().isFinal && faults.size() == 1 && faults[0].code == code::badData;
    if (bothRefuse && !isExample)
        return trial;
    if (hasErrors(faults)) // a fault stands even where the oracle has no answer: the layer allowed this case
        return ended(std::move(trial), Verdict::Failed, faults);
    if (!expected)
        return ended(std::move(trial), expected.error().isFinal ? Verdict::Aborted : Verdict::Skipped,
                     {expected.error().diagnostic});
    judge(trial, question, *outputs, stored ? "the stored array" : oracle_->name());
    return trial;
}

void Examiner::judge(Trial& trial, const Question& question, const Tensors& outputs,
                     const std::string& authority) const {
    const Analysis& analysis = *trial.analysis;
    std::optional<std::vector<std::vector<double>>> slack;
    for (size_t output = 0; output < outputs.size() && trial.verdict == Verdict::Passed; ++output) {
        const Tensor &actual = outputs[output], &expected = trial.expected[output];
        const int index = analysis.scope.outputs[output];
        const std::string& name = analysis.scope.tensors[index].name;
        const XmlElement& element = *analysis.ports[index].element;
        const auto failWith = [&](Span span, std::string message) {
            trial.verdict = Verdict::Failed;
            trial.diagnostics = {errorAt(analysis.file->source, span, {code::mismatch, std::move(message)})};
        };
        if (actual.shape != expected.shape)
            return failWith(element.spanOf("dim"),
                            formatText("'{}' is {}, but {} gives {}", name, formatShape(actual.shape), authority,
                                       formatShape(expected.shape)));

        const Tolerance tolerance = toleranceFor(analysis, actual.type, question.testCase);
        Comparison comparison = compare(actual, expected, tolerance);
        // Only now is it worth asking whether the data itself makes the result uncertain.
        if (comparison.wrong > 0 && oracle_ && traits(actual.type).isFloat) {
            slack = slack ? std::move(slack) : oracle_->slack(question, trial.expected);
            comparison = compare(actual, expected, tolerance, (*slack)[output]);
        }
        if (comparison.wrong > 0) {
            failWith(element.tagSpan(),
                     formatText("'{}' differs from {} in {} of {}; at [{}] it has {}, not {}", name, authority,
                                comparison.wrong, counted(comparison.errors.size(), "element"),
                                joinItems(coordinatesOf(comparison.worst, actual.shape), ", "),
                                cellText(actual, comparison.worst), cellText(expected, comparison.worst)));
            trial.mismatch = {output, actual.shape, comparison.errors};
        }
        comparison.errors = {};
        trial.comparisons.push_back(std::move(comparison));
    }
}

} // namespace ls
