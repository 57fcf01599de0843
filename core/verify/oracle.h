#pragma once

#include "core/run/runner.h"
#include "core/verify/test_case.h"

namespace ls {

using Tensors = std::vector<Tensor>;

/// Why an oracle has no answer.
struct Refusal {
    Diagnostic diagnostic;
    bool isFinal = false; ///< Else only this case is beyond it.
};

struct Question {
    const TestCase* testCase; ///< Null for a stored case.
    const AnalysisPtr& analysis;
    const Tensors& operands; ///< By index of the plan's buffers: the inputs and weights as the device holds them.
};

/// Something that knows what a layer should give.
class Oracle {
public:
    virtual ~Oracle() = default;

    virtual std::string name() const = 0;
    /// One tensor for each output.
    virtual std::expected<Tensors, Refusal> answer(const Question& question) = 0;
    /// For each output, how far rounding alone could move each of its cells.
    virtual std::vector<std::vector<double>> slack(const Question& question, const Tensors& answer) = 0;
};

/// The layer's <Reference>, in a child process. The analysis must have one.
std::unique_ptr<Oracle> makePythonOracle(const Analysis& analysis, WorkerProcess::ShouldCancel shouldCancel);
/// The same layer on another device. `runner` is for the oracle alone.
std::unique_ptr<Oracle> makeDeviceOracle(Subject& subject, std::unique_ptr<Runner> runner, DeviceEntry device);

/// The same layer with other settings, run through `runner` once that has given up its own result.
std::unique_ptr<Oracle> makeSettingsOracle(Subject& subject, Runner& runner, std::map<std::string, std::string> values);
/// The layers that a fused one replaces. It runs them through `runner`, once that has given up its own result.
std::unique_ptr<Oracle> makeChainOracle(Runner& runner, std::string deviceId);

/// The tensors of the runner's last run that `wants`, by index of the plan's buffers; the others are empty.
std::expected<Tensors, Diagnostic> downloadAll(Runner& runner, const std::function<bool(Role)>& wants);
/// One tensor for each output.
std::expected<Tensors, Diagnostic> downloadOutputs(Runner& runner);

} // namespace ls
