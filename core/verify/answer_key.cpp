#include "core/verify/answer_key.h"

#include "core/text/strings.h"
#include "core/verify/trial.h"

#include <atomic>
#include <cmath>

namespace ls {

AnswerKey::AnswerKey(const Analysis& layer, const Tensors& expected, std::string authority, double looseness)
    : authority_(std::move(authority)) {
    static std::atomic<uint64_t> keysMade = 0;
    for (size_t output = 0; output < expected.size(); ++output) {
        const int buffer = layer.scope.outputs[output];
        const ElementType type = layer.plan->buffers[buffer].storage.type;
        const Tolerance tolerance = toleranceFor(layer, type, nullptr);
        const bool isExact = !traits(type).isFloat && tolerance.relative == 0 && !tolerance.absolute;
        // The expected values are rounded to the output's type, which may move a narrow one by a quarter of this.
        const double rounding = traits(type).bytes == 2 ? usualTolerance(type) / 4 : 0;
        outputs_.push_back(
            {{buffer, toText(++keysMade), type, expected[output].shape, looseness * tolerance.relative + rounding,
              isExact ? 0 : looseness * absoluteAllowance(expected[output], type, tolerance)},
             converted(expected[output], type).data});
    }
}

Runner::Answer<message::Differences> AnswerKey::compareOutput(Runner& runner, size_t output) const {
    return runner.compare(outputs_[output].request, outputs_[output].values);
}

std::optional<Failure> AnswerKey::check(Runner& runner) const {
    for (size_t output = 0; output < outputs_.size(); ++output) {
        const message::Compare& request = outputs_[output].request;
        const auto differences = compareOutput(runner, output);
        if (!differences)
            return Failure{differences.error().code, differences.error().message};
        if (differences->wrong > 0)
            return Failure{code::mismatch,
                           formatText("'{}' differs from {} in {} of {}, first at [{}]",
                                      runner.lastRun()->plan->buffers[request.buffer].name, authority_,
                                      differences->wrong, counted(elementCount(request.shape), "element"),
                                      joinItems(coordinatesOf(differences->first, request.shape), ", "))};
    }
    return std::nullopt;
}

void AnswerKey::allowFor(Runner& runner, Oracle& oracle, const Question& question, const Tensors& expected) {
    std::optional<std::vector<std::vector<double>>> slack;
    for (size_t output = 0; output < outputs_.size(); ++output) {
        message::Compare& request = outputs_[output].request;
        const auto differences = compareOutput(runner, output);
        if (!differences || differences->wrong == 0 || !std::isfinite(differences->worst))
            continue;
        const auto actual = runner.download(request.buffer);
        slack = slack ? std::move(slack) : oracle.slack(question, expected);
        const Tolerance tolerance = toleranceFor(*question.analysis, request.type, nullptr);
        if (actual && compare(*actual, expected[output], tolerance, (*slack)[output]).wrong == 0) {
            request.relative *= 2 * differences->worst;
            request.absolute *= 2 * differences->worst;
        }
    }
}

Result<Tensors> makeOperands(const Analysis& layer) {
    Tensors operands;
    for (const Buffer& buffer : layer.plan->buffers) {
        const auto* data = std::get_if<HostData>(&buffer.contents);
        auto tensor = !isReadOnly(buffer.role) ? Tensor()
                      : data ? loadData(layer.recipes.at(data->key))
                             : generate(std::get<Fill>(buffer.contents), buffer.storage.type, buffer.storage.shape);
        if (!tensor)
            return failureOf(tensor);
        operands.push_back(std::move(*tensor));
    }
    return operands;
}

} // namespace ls
