#include "core/verify/oracle.h"

#include "core/run/chain.h"
#include "core/run/faults.h"

#include <cmath>

namespace ls {
namespace {

/// An oracle that runs kernels.
class KernelOracle : public Oracle {
public:
    /// Equal inputs cancel to zero on one device and to a rounding error on another, which has no scale but theirs.
    std::vector<std::vector<double>> slack(const Question& question, const Tensors& answer) override {
        const bool mayCancel = question.testCase && question.testCase->data == DataKind::Constant;
        std::vector<std::vector<double>> result;
        for (const Tensor& output : answer)
            result.emplace_back(elementCount(output.shape), mayCancel ? 1e-5 : 0);
        return result;
    }

protected:
    static std::expected<Tensors, Diagnostic> outputsOf(const AnalysisPtr& analysis, Runner& runner,
                                                        const std::string& deviceId) {
        RunOutcome outcome = analysis->plan ? runner.run(analysis, deviceId) : RunOutcome{analysis->diagnostics, {}};
        if (outcome.report && std::ranges::any_of(analysis->plan->buffers,
                                                  [](const Buffer& buffer) { return !buffer.errorText.empty(); }))
            outcome.diagnostics = runner.check().diagnostics;
        if (hasErrors(outcome.diagnostics))
            return std::unexpected(*std::ranges::min_element(outcome.diagnostics, {}, &Diagnostic::severity));
        return downloadOutputs(runner);
    }

    static Refusal refusal(Diagnostic diagnostic, std::string where) {
        diagnostic.notes.push_back(std::move(where));
        const bool isFinal = diagnostic.code != code::badData;
        return {std::move(diagnostic), isFinal};
    }
};

class DeviceOracle : public KernelOracle {
public:
    DeviceOracle(Subject& subject, std::unique_ptr<Runner> runner, DeviceEntry device)
        : subject_(subject), runner_(std::move(runner)), device_(std::move(device)) {}

    std::string name() const override { return device_.id; }

    std::expected<Tensors, Refusal> answer(const Question& question) override {
        return outputsOf(subject_.prepare(*question.testCase, device_.info.backend), *runner_, device_.id)
            .transform_error([&](const Diagnostic& cause) {
                return refusal(cause, formatText("on {}, the device to compare with", device_.id));
            });
    }

private:
    Subject& subject_;
    std::unique_ptr<Runner> runner_;
    DeviceEntry device_;
};

class SettingsOracle : public KernelOracle {
public:
    SettingsOracle(Subject& subject, Runner& runner, std::map<std::string, std::string> values)
        : subject_(subject), runner_(runner), values_(std::move(values)) {}

    std::string name() const override { return "the starting options"; }

    std::expected<Tensors, Refusal> answer(const Question& question) override {
        TestCase other = *question.testCase;
        for (const auto& [key, value] : values_)
            other.values[key] = value;
        return outputsOf(subject_.prepare(other), runner_, runner_.device().id).transform_error([](Diagnostic cause) {
            return Refusal{std::move(cause), false}; // they may have rules of their own
        });
    }

private:
    Subject& subject_;
    Runner& runner_;
    std::map<std::string, std::string> values_;
};

class ChainOracle : public KernelOracle {
public:
    ChainOracle(Runner& runner, std::string deviceId) : runner_(runner), deviceId_(std::move(deviceId)) {}

    std::string name() const override { return "the unfused chain"; }

    std::expected<Tensors, Refusal> answer(const Question& question) override {
        return unfusedChain(*question.analysis, runner_, deviceId_)
            .and_then([&](const AnalysisPtr& chain) { return outputsOf(chain, runner_, deviceId_); })
            .transform_error([&](const Diagnostic& cause) { return refusal(cause, "in the unfused chain"); });
    }

private:
    Runner& runner_;
    std::string deviceId_;
};

} // namespace

std::unique_ptr<Oracle> makeSettingsOracle(Subject& subject, Runner& runner,
                                           std::map<std::string, std::string> values) {
    return std::make_unique<SettingsOracle>(subject, runner, std::move(values));
}

std::unique_ptr<Oracle> makeChainOracle(Runner& runner, std::string deviceId) {
    return std::make_unique<ChainOracle>(runner, std::move(deviceId));
}

std::unique_ptr<Oracle> makeDeviceOracle(Subject& subject, std::unique_ptr<Runner> runner, DeviceEntry device) {
    return std::make_unique<DeviceOracle>(subject, std::move(runner), std::move(device));
}

std::expected<Tensors, Diagnostic> downloadAll(Runner& runner, const std::function<bool(Role)>& wants) {
    const AnalysisPtr analysis = runner.lastRun();
    Tensors tensors(analysis->ports.size());
    for (int index = 0; index < std::ssize(tensors); ++index) {
        auto tensor = wants(analysis->ports[index].role) ? runner.download(index) : Tensor();
        if (!tensor)
            return std::unexpected(diagnose(tensor.error(), *analysis).at(0));
        tensors[index] = std::move(*tensor);
    }
    return tensors;
}

std::expected<Tensors, Diagnostic> downloadOutputs(Runner& runner) {
    const AnalysisPtr analysis = runner.lastRun();
    return downloadAll(runner, [](Role role) { return role == Role::Output; }).transform([&](Tensors all) {
        Tensors outputs;
        for (const int index : analysis->scope.outputs)
            outputs.push_back(std::move(all[index]));
        return outputs;
    });
}

} // namespace ls
