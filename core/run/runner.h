#pragma once

#include "core/layer/analysis.h"
#include "core/run/catalog.h"
#include "core/run/slow_link.h"

#include <list>

namespace ls {

inline constexpr double defaultTimeoutSeconds = 10;

struct RunOutcome {
    Diagnostics diagnostics;
    std::optional<message::RunReport> report; ///< Set if the kernels ran to their end.
};

struct CheckOutcome {
    Diagnostics diagnostics;
    std::vector<Summary> summaries;
};

/// Runs layers through workers, and replaces a worker that is lost. It blocks, and belongs to one thread.
class Runner {
public:
    template <class T>
    using Answer = std::expected<T, Fault>;

    /// Lists the devices on first use. `only` spares the start of the other back end.
    const Catalog& catalog(std::optional<Backend> only = {});

    /// The catalog of the machine that the id names, with only the back end that it names, if it does.
    Result<Catalog> catalogFor(std::string_view deviceId);
    Result<DeviceEntry> findDevice(std::string_view deviceId);

    /// The analysis must have a plan. An empty id means the best device.
    RunOutcome run(const AnalysisPtr& analysis, std::string_view deviceId);

    /// On the device of the last run, whose buffers are kept for when its turn comes again.
    Answer<message::RunReport> runBeside(const AnalysisPtr& analysis);
    /// Compiles for a CUDA device without opening it. A runner that does this gives up its last run.
    Answer<message::CachedBinary> precompile(const Program& program, const DeviceEntry& device);
    /// Looks for compile errors, and says why the kernel cannot run.
    RunOutcome compileWithoutDevice(const Analysis& analysis);
    /// Spares a later run on that device its compile.
    void keepBinary(const std::string& deviceId, message::CachedBinary binary);

    // These concern the last run that reached its end.
    const DeviceEntry& device() const { return device_; }
    CheckOutcome check();
    Answer<Tensor> download(int buffer);
    /// `expected` crosses to the worker only when that lacks the request's key.
    Answer<message::Differences> compare(const message::Compare& request, const Bytes& expected);
    /// Measured once for each device.
    Answer<message::Limits> limits();
    template <class Request>
    Answer<typename Request::Reply> ask(const Request& request, Bytes* payload = nullptr) {
        return exchange(request).transform([&](Packet packet) {
            if (payload)
                *payload = std::move(packet.payload);
            return std::get<typename Request::Reply>(std::move(packet.message));
        });
    }
    /// With the lengths that its kernels counted. Null when the worker holds no result.
    const AnalysisPtr& lastRun() const { return lastRun_; }

    /// Starts a second worker, which takes over at once when the first is lost.
    void keepSpare();

    Launcher launcher; ///< Set it before anything else is asked.
    SlowLink link;     ///< Used for remote devices.
    double timeoutSeconds = defaultTimeoutSeconds;
    WorkerProcess::ShouldCancel shouldCancel;
    std::function<void(message::Stage)> onStage;

private:
    Result<std::unique_ptr<WorkerProcess>> openWorker(bool isSpare);
    Answer<message::RunReport> execute(const AnalysisPtr& analysis, bool keepsOtherBuffers);
    Answer<Packet> exchange(const message::Message& request);
    Answer<Packet> converse(const message::Message& request);
    Fault lost(const Failure& failure, message::Stage stage);
    void dropWorker();
    void supplyData(const std::string& key);
    void supplyBinary(const std::string& key);

    std::optional<Catalog> catalog_;
    std::map<std::pair<std::string, std::optional<Backend>>, Catalog> remoteCatalogs_;
    IdleWorkers idle_;
    DeviceEntry device_;
    std::unique_ptr<WorkerProcess> worker_, spare_;
    /// Killing it would make the driver tear down its context, which can hold up the spare's first run.
    std::unique_ptr<WorkerProcess> crashed_;
    AnalysisPtr running_, lastRun_;
    const Bytes* expected_ = nullptr;
    std::list<message::CachedBinary> binaries_; ///< The latest first. Keys include the device.
    std::map<std::string, message::Limits> limits_;
};

} // namespace ls
