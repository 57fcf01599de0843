#pragma once

#include "core/run/runner.h"
#include "tests/support/testing.h"

namespace ls::testing {

/// One for each device, kept for the whole binary so that workers start once.
Runner& runnerFor(const std::string& deviceId);

/// A worker that has NVRTC, whether or not there is a GPU.
class CudaCompiler {
public:
    CudaCompiler();
    /// The first program's diagnostics, then the next one's.
    Diagnostics compile(const Analysis& analysis);
    /// Empty if NVRTC is there.
    std::string whyAbsent;

private:
    std::optional<Fault> check(const Program& program);
    std::unique_ptr<WorkerProcess> worker_;
};
CudaCompiler& cudaCompiler();

/// Runs each case on every device. Kernels are written in OpenCL C; CUDA gets each once as that and once reworded
/// as a .cu file. With NVRTC but no GPU, what ran on OpenCL must at least compile in both forms.
class DeviceSuite : public QObject {
    Q_OBJECT
public:
    /// False for kernels that say more than the rewording knows.
    explicit DeviceSuite(bool rewords = true) : rewords_(rewords) {}

protected:
    /// `body` is what stands inside <Layer>, and `source` becomes kernel.cl. Gives all diagnostics, the checks' too.
    Diagnostics run(const std::string& body, const std::string& source, const Overrides& overrides = {});
    Diagnostics run(const AnalysisPtr& analysis);
    /// Runs one work-item of tests/data/kernels/NAME, and gives an error at the first CHECK that failed.
    Diagnostics selfCheck(const std::string& name, const std::string& body, const Overrides& overrides = {});
    /// A tensor of the last run.
    Numbers values(std::string_view name = "out");

    Runner& runner() { return runnerFor(device.id); }
    bool isCuda() const { return device.info.backend == Backend::Cuda; }

    DeviceEntry device;
    bool isReworded = false;
    Folder folder;
    std::optional<message::RunReport> report;

private slots:
    void initTestCase_data();
    void init();

private:
    AnalysisPtr analyse(const std::string& body, const std::string& source, Overrides overrides, bool asCuda) const;
    bool rewords_;
};

/// A <Kernel> with one launch of kernel.cl. `more` holds further attributes of the launch.
std::string launching(std::string_view call, std::string_view global, std::string_view more = "");

} // namespace ls::testing
