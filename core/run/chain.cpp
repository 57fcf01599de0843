#include "core/run/chain.h"

#include "core/expr/budget.h"
#include "core/layer/activation.h"
#include "core/layer/fusing.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

/// The chain keeps the fused layer's tensors at their indices, and adds its own after them. Their place in the text is
/// the <Fuses> that they come from.
class ChainBuilder {
public:
    ChainBuilder(const Analysis& fused, Runner& runner, std::string_view deviceId)
        : fused_(fused), runner_(runner), deviceId_(deviceId), chain_(fused), plan_(chain_.plan.value()) {
        chain_.launches.clear();
        chain_.kernelSources.clear();
        plan_.programs.clear();
        plan_.launches.clear();
        for (int index = 0; index < std::ssize(plan_.buffers); ++index) {
            Buffer& buffer = plan_.buffers[index];
            if (isReadOnly(buffer.role))
                named_[buffer.name] = {index};
            else
                describe(index, {buffer.name, buffer.role, {.shape = {0}}});
        }
        if (const Scope& scope = fused.scope; scope.inputList)
            named_[scope.inputList->name].assign(scope.listedInputs().begin(), scope.listedInputs().end());
    }

    Result<void> addStep(const FusedStep& step) {
        chain_.kernel = step.element;
        const auto turns = turnsOf(step, fused_);
        for (size_t turn = 0; turns && turn < turns->size(); ++turn) {
            const auto inputs = inputsOf(step, turn);
            auto added = inputs.and_then([&](const auto& all) { return analyseStep(step, (*turns)[turn], all); })
                             .and_then([&](const Analysis& layer) { return addLayer(step, layer, *inputs); });
            if (!added)
                return added;
        }
        if (step.element->find("each"))
            repeated_.insert(step.outputs.begin(), step.outputs.end());
        return turns.transform([](const auto&) {});
    }

    AnalysisPtr finish() && {
        const auto own = itemsOf(fused_.scope.activation.value);
        const size_t launches = plan_.launches.size();
        planActivation({static_cast<int>(toDouble(own[0].number)), toDouble(own[1].number), toDouble(own[2].number)},
                       fused_.scope.outputs[0], false, {}, plan_);
        if (plan_.launches.size() > launches)
            plan_.launches.back().program = static_cast<int>(plan_.programs.size()) - 1;
        return std::make_shared<Analysis>(std::move(chain_));
    }

private:
    /// What a repeated step made is one tensor to another such step, and all of them to the rest.
    Result<std::vector<int>> inputsOf(const FusedStep& step, size_t turn) const {
        std::vector<int> inputs;
        for (const std::string& name : step.inputs) {
            const std::vector<int>& tensors = named_.at(name);
            const bool takesOne = repeated_.contains(name) && step.element->find("each");
            if (takesOne && turn >= tensors.size())
                return fail(code::badValue, "there are only {} of '{}'", tensors.size(), name);
            std::ranges::copy(takesOne ? std::span(&tensors[turn], 1) : std::span(tensors), std::back_inserter(inputs));
        }
        chargeItems(inputs.size() * itemsPerXmlNode, fused_.file->source, step.element->spanOf("inputs"));
        return inputs;
    }

    Result<Analysis> analyseStep(const FusedStep& step, Overrides overrides, const std::vector<int>& inputs) {
        for (size_t input = 0; input < inputs.size(); ++input)
            overrides.shapes[toText(input)] = plan_.buffers[inputs[input]].storage.shape;
        Analysis layer = analyse(step.path, files_, overrides); // for which inputs decide which types
        for (size_t input = std::min(inputs.size(), layer.scope.inputs.size()); input-- > 0;) {
            const Port& port = layer.ports[layer.scope.inputs[input]];
            const ElementType type = plan_.buffers[inputs[input]].storage.type;
            if (!port.allowedTypes.empty())
                overrides.inputTypes[toText(input)] = type;
            else if (!port.element->find("type"))
                overrides.type = type;
        }
        layer = analyse(step.path, files_, overrides);
        if (!layer.plan) {
            const Diagnostic& cause = *std::ranges::min_element(layer.diagnostics, {}, &Diagnostic::severity);
            return std::unexpected(Failure{cause.code, cause.message});
        }
        if (layer.scope.inputs.size() != inputs.size() || layer.scope.outputs.size() < step.outputs.size())
            return fail(code::argumentCount, "{} has {} and {}, not {} and {}", layer.name,
                        counted(layer.scope.inputs.size(), "input"), counted(layer.scope.outputs.size(), "output"),
                        inputs.size(), step.outputs.size());
        return layer;
    }

    Result<void> addLayer(const FusedStep& step, const Analysis& layer, const std::vector<int>& inputs) {
        std::vector<int> places;
        size_t nextInput = 0, nextOutput = 0;
        for (const Buffer& buffer : layer.plan->buffers) {
            const auto weights = fused_.findTensor(Role::Weights, step.prefix + buffer.name);
            const auto place = buffer.role == Role::Input                ? operand(step, buffer, inputs[nextInput++])
                               : buffer.role == Role::Weights && weights ? operand(step, buffer, *weights)
                               : buffer.role == Role::Output             ? output(step, buffer, nextOutput++)
                                                                         : append(step, buffer);
            if (!place)
                return failureOf(place);
            places.push_back(*place);
        }
        for (Launch launch : layer.plan->launches) {
            launch.program += static_cast<int>(plan_.programs.size());
            for (Argument& argument : launch.arguments) {
                if (auto* passed = std::get_if<BufferArgument>(&argument))
                    passed->buffer = places[passed->buffer];
            }
            plan_.launches.push_back(std::move(launch));
        }
        for (const Program& program : layer.plan->programs)
            chargeText(program.text.size(), fused_.file->source, step.element->spanOf("source"));
        std::ranges::copy(layer.plan->programs, std::back_inserter(plan_.programs));
        chain_.recipes.insert(layer.recipes.begin(), layer.recipes.end());
        return settleLengths(places);
    }

    /// The fused layer's own operands can be laid out anew for a step; what another step made cannot.
    Result<int> operand(const FusedStep& step, Buffer wanted, int index) {
        const Buffer& held = plan_.buffers[index];
        if (held.storage == wanted.storage)
            return index;
        if (held.storage.type != wanted.storage.type || held.storage.shape != wanted.storage.shape)
            return fail(code::dimMismatch, "'{}' takes {} {}, but gets {} {}", wanted.name,
                        typeName(wanted.storage.type), formatShape(wanted.storage.shape), typeName(held.storage.type),
                        formatShape(held.storage.shape));
        if (!isReadOnly(held.role))
            return fail(code::dimMismatch, "'{}' is laid out otherwise than the step before leaves it", wanted.name);
        wanted.contents = held.contents;
        return append(step, std::move(wanted));
    }

    Result<int> output(const FusedStep& step, Buffer buffer, size_t position) {
        const std::string name = position < step.outputs.size() ? step.outputs[position] : "";
        auto index = isName(name) || name.starts_with("out[") ? fused_.findTensor(Role::Output, name) : std::nullopt;
        buffer.role = index ? Role::Output : Role::Scratch;
        if (index)
            describe(*index, std::move(buffer));
        else
            index = *append(step, std::move(buffer));
        named_[name].push_back(*index);
        return *index;
    }

    Result<int> append(const FusedStep& step, Buffer buffer) {
        const int index = static_cast<int>(plan_.buffers.size());
        plan_.buffers.emplace_back();
        chain_.ports.push_back({step.element, buffer.role});
        chain_.scope.tensors.push_back({buffer.name, Binding::State::Ready});
        describe(index, std::move(buffer));
        return index;
    }

    void describe(int index, Buffer buffer) {
        chain_.scope.tensors[index].storage = buffer.storage;
        chain_.scope.tensors[index].lengthFrom = buffer.lengthFrom;
        plan_.buffers[index] = std::move(buffer);
    }

    /// Later steps need the shapes, so the counts of the step whose buffers stand at `places` become constants.
    Result<void> settleLengths(const std::vector<int>& places) {
        std::vector<int> counted;
        for (const int index : places) {
            if (std::optional<int>& count = plan_.buffers[index].lengthFrom) {
                count = places[*count];
                counted.push_back(index);
            }
        }
        if (counted.empty())
            return {};
        const RunOutcome outcome = runner_.run(std::make_shared<Analysis>(chain_), deviceId_);
        const AnalysisPtr sized = runner_.lastRun();
        // An error that a kernel raises leaves the lengths at 0.
        const bool mayHaveFailed = outcome.report && std::ranges::count(outcome.report->lengths, 0) > 0;
        for (const Diagnostic& found : mayHaveFailed ? runner_.check().diagnostics : outcome.diagnostics) {
            if (found.severity == Severity::Error)
                return std::unexpected(Failure{found.code, found.message});
        }
        for (const int index : counted) {
            Buffer buffer = sized->plan->buffers[index];
            buffer.lengthFrom.reset();
            describe(index, std::move(buffer));
        }
        return {};
    }

    const Analysis& fused_;
    Runner& runner_;
    std::string_view deviceId_;
    Files files_;
    Analysis chain_;
    Plan& plan_;
    std::map<std::string, std::vector<int>> named_;
    std::set<std::string> repeated_;
};

} // namespace

std::expected<AnalysisPtr, Diagnostic> unfusedChain(const Analysis& fused, Runner& runner, std::string_view deviceId) {
    ChainBuilder builder(fused, runner, deviceId);
    std::optional<Diagnostic> error;
    const auto exceeded = runWithBudget("fused chain", maxRepeatedItems, [&] {
        for (const FusedStep& step : fusedSteps(fused)) {
            if (const auto added = builder.addStep(step); !added) {
                error = errorAt(fused.file->source, step.element->spanOf("source"),
                                {added.error().code, "in this step of the chain: " + added.error().message});
                return;
            }
        }
    });
    if (exceeded || error)
        return std::unexpected(exceeded ? *exceeded : *error);
    return std::move(builder).finish();
}

} // namespace ls
