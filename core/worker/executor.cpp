#include "core/worker/executor.h"

#include "core/measure/stopwatch.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

/// Runs `action`, and places any fault at the program, buffer or launch `index`.
template <class Action>
auto placedAt(int index, Action action) {
    try {
        return action();
    } catch (FaultError& error) {
        error.fault.index = index;
        throw;
    }
}

int launchOfEntry(const Plan& plan, const std::string& entry) {
    return static_cast<int>(std::ranges::find(plan.launches, entry, &Launch::entry) - plan.launches.begin());
}

} // namespace

Executor::Executor(std::unique_ptr<Device> device, const ParentLink& parent, bool usesGuards)
    : device_(std::move(device)), parent_(parent), usesGuards_(usesGuards), inspector_(*device_),
      cache_(*device_, parent) {}

message::RunReport Executor::run(Plan plan, bool keepsOtherBuffers) {
    keepsOtherBuffers_ = keepsOtherBuffers;
    checkMemory(plan);
    auto modules = compile(plan);
    std::vector<Call> calls;
    calls.reserve(plan.launches.size());
    for (int index = 0; index < std::ssize(plan.launches); ++index)
        calls.push_back(placedAt(index, [&] { return prepareCall(plan, index, modules); }));

    launches_.clear();
    modules_ = std::move(modules);
    start(plan, std::span(calls).first(findLengths(plan, calls)));
    message::RunReport report{.compilerLog = modules_[0]->module->binary.log, .printed = parent_.takePrinted()};
    std::ranges::transform(calls, std::back_inserter(report.kernels), &Call::kernel);
    for (const Buffer& buffer : plan.buffers) {
        if (buffer.lengthFrom)
            report.lengths.push_back(buffer.storage.shape[0]);
    }
    if (modules_[0]->isFresh)
        modules_[0]->compileMilliseconds += millisecondsBeforeStart_;
    for (const auto& loaded : modules_) {
        report.wasCompiled = std::exchange(loaded->isFresh, false) || report.wasCompiled;
        report.compileMilliseconds += loaded->compileMilliseconds;
    }
    return report;
}

void Executor::start(const Plan& plan, std::span<const Call> calls) {
    launches_.clear();
    endsInPass_ = false;
    constants_.clear();
    placeBuffers(plan);
    for (const Call& call : calls)
        placedAt(call.index, [&] { bind(call); });
    parent_.takePrinted();
    rerun();
}

void Executor::checkMemory(const Plan& plan) const {
    const DeviceInfo& info = device_->info;
    int64_t total = 0;
    for (int index = 0; index < std::ssize(plan.buffers); ++index) {
        const Buffer& buffer = plan.buffers[index];
        const int64_t bytes = buffer.storage.bytes();
        total += bytes;
        if (buffer.storage.type == ElementType::F64 && !info.hasDoubles)
            throw FaultError(Fault{code::unsupportedType, formatText("{} has no f64; choose f32", info.name),
                                   Fault::Place::Buffer, index});
        if (bytes > info.maxBufferBytes || total > info.memoryBytes) {
            const bool isAlone = bytes > info.maxBufferBytes;
            throw FaultError(Fault{
                code::tooLarge,
                formatText(
                    "'{}' {} {}; the device {} {}", buffer.name, isAlone ? "takes" : "brings the layer's tensors to",
                    formatBytes(static_cast<double>(isAlone ? bytes : total)), isAlone ? "allows one buffer" : "has",
                    formatBytes(static_cast<double>(isAlone ? info.maxBufferBytes : info.memoryBytes))),
                Fault::Place::Buffer, index});
        }
    }
}

std::vector<std::shared_ptr<LoadedModule>> Executor::compile(const Plan& plan) {
    std::vector<std::shared_ptr<LoadedModule>> modules;
    for (const Program& program : plan.programs) {
        try {
            modules.push_back(cache_.get(program));
        } catch (FaultError& error) {
            Fault& fault = error.fault;
            fault.index = fault.place == Fault::Place::Entry ? launchOfEntry(plan, fault.message)
                                                             : static_cast<int>(modules.size());
            throw;
        }
    }
    return modules;
}

Executor::Call Executor::prepareCall(const Plan& plan, int index,
                                     const std::vector<std::shared_ptr<LoadedModule>>& modules) const {
    const Launch& launch = plan.launches[index];
    Module& module = *modules.at(launch.program)->module;
    const std::vector<KernelInfo>& kernels = module.binary.kernels;
    const auto kernel = std::ranges::find(kernels, launch.entry, &KernelInfo::name);
    if (kernel == kernels.end()) {
        Fault fault{code::unknownName, launch.entry, Fault::Place::Entry};
        std::ranges::transform(kernels, std::back_inserter(fault.candidates), &KernelInfo::name);
        throw FaultError(fault);
    }
    return {&launch, index, &module, *kernel, checkCall(launch, plan.buffers, *kernel, device_->info)};
}

void Executor::placeBuffers(const Plan& plan) {
    std::vector<Slot> placed(plan.buffers.size());
    std::ranges::move(slots_, std::back_inserter(parked_));
    slots_.clear();
    for (size_t index = 0; index < placed.size(); ++index) {
        const auto old = std::ranges::find_if(parked_, [&](const Slot& slot) {
            return slot.buffer && !slot.isSpoilt && slot.buffer->description() == plan.buffers[index];
        });
        if (old != parked_.end())
            placed[index] = std::move(*old);
    }
    // Frees the rest before more is allocated.
    std::erase_if(parked_, [&](const Slot& slot) { return !keepsOtherBuffers_ || !slot.buffer || slot.isSpoilt; });
    for (int index = 0; index < std::ssize(placed); ++index) {
        Slot& slot = placed[index];
        // A drag skips the checks between its runs, and a kernel that may write its input must not feed on that.
        if (slot.buffer && slot.isWritable && slot.buffer->checksum &&
            inspector_.checksum(*slot.buffer) != slot.buffer->checksum)
            slot = {};
        if (!slot.buffer)
            slot.buffer = placedAt(index, [&] { return makeBuffer(plan.buffers[index]); });
        slot.isWritable = slot.hasUnwritten = false;
    }
    slots_ = std::move(placed);
}

std::unique_ptr<GuardedBuffer> Executor::makeBuffer(const Buffer& description) {
    parent_.send(message::Stage::Working);
    auto buffer = std::make_unique<GuardedBuffer>(*device_, description, usesGuards_);
    if (const auto* fill = std::get_if<Fill>(&description.contents)) {
        buffer->upload(generate(*fill, description.storage.type, description.storage.shape).data);
    } else if (const auto* data = std::get_if<HostData>(&description.contents)) {
        Packet answer = parent_.ask(message::NeedData{data->key});
        if (const auto* failed = std::get_if<message::Failed>(&answer.message))
            throw FaultError(failed->fault);
        buffer->upload(std::move(answer.payload));
    }
    if (isReadOnly(description.role) && usesGuards_)
        buffer->checksum = inspector_.checksum(*buffer);
    return buffer;
}

void Executor::bind(const Call& call) {
    const Launch& launch = *call.launch;
    if (elementCount(launch.global) == 0 ||
        (!launch.unlessKernel.empty() && modules_.at(launch.program - 1)->module->has(launch.unlessKernel)))
        return;
    std::vector<DeviceArgument> arguments;
    for (const CheckedArgument& argument : call.arguments) {
        if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
            Slot& passed = slots_[buffer->buffer];
            passed.isWritable = passed.isWritable || !call.kernel.parameters[arguments.size()].isConst;
            arguments.emplace_back(passed.buffer->data());
        } else if (const auto* data = std::get_if<ConstantData>(&argument)) {
            const int64_t bytes = std::ssize(data->bytes);
            const Region region{constants_.emplace_back(device_->allocate(std::max<int64_t>(bytes, 1))).get(), 0,
                                bytes};
            if (bytes > 0)
                device_->write(region, data->bytes.data());
            arguments.emplace_back(region);
        } else if (const auto* local = std::get_if<LocalBytes>(&argument)) {
            arguments.emplace_back(*local);
        } else {
            arguments.emplace_back(std::get<Bytes>(argument));
        }
    }
    endsInPass_ = launch.entry == activationPassEntry;
    launches_.push_back(
        call.module->bind(launch.entry, arguments, {launch.global, launch.local, launch.sharedBytes.value_or(0)}));
    launches_.back()->place = call.index;
}

void Executor::resetOutputs(std::optional<uint32_t> otherPoison) {
    for (Slot& slot : slots_) {
        if (!isReadOnly(slot.buffer->description().role))
            slot.buffer->reset(otherPoison);
    }
}

void Executor::rerun(std::optional<uint32_t> otherPoison) {
    for (Slot& slot : slots_) {
        if (!isReadOnly(slot.buffer->description().role))
            slot.summary.reset();
    }
    resetOutputs(otherPoison);
    const Stopwatch stopwatch;
    device_->run(launches_, [&] {
        millisecondsBeforeStart_ = stopwatch.milliseconds();
        parent_.send(message::Stage::Running);
    });
    parent_.send(message::Stage::Working);
}

void Executor::rerunWithoutPass(std::optional<uint32_t> otherPoison) {
    std::unique_ptr<BoundLaunch> pass;
    if (endsInPass_) {
        pass = std::move(launches_.back());
        launches_.pop_back();
    }
    rerun(otherPoison);
    if (pass)
        launches_.push_back(std::move(pass));
}

Executor::Slot& Executor::slot(int index) {
    if (index < 0 || index >= std::ssize(slots_))
        throw FaultError(code::device, "there is no result to look at");
    return slots_[index];
}

const Summary& Executor::summaryOf(Slot& slot) {
    if (!slot.summary)
        slot.summary = inspector_.summarize(*slot.buffer);
    return *slot.summary;
}

bool Executor::marksPoison(const Slot& slot) const {
    // Among integers the poison is a number like any other, until the checks have shown that cells kept it.
    return slot.buffer->isPoisoned() && (traits(slot.buffer->storage().type).isFloat || slot.hasUnwritten);
}

ValueRange Executor::render(View view, Bytes& pixels) {
    Slot& shown = slot(view.buffer);
    const auto axes = asFourAxes(shown.buffer->storage().shape);
    const Canvas& canvas = view.canvas;
    if (canvas.batch >= axes[0] || canvas.firstChannel + (canvas.isRgb ? 3 : canvas.tileCount) > axes[1] ||
        std::min({canvas.batch, canvas.firstChannel, view.left, view.top, view.cellsAcross, view.cellsDown}) < 0 ||
        canvas.gap < 0 || std::min({view.width, view.height, canvas.tileCount, canvas.tilesAcross}) < 1)
        throw FaultError(code::device, "the view does not fit the tensor");
    if (!view.range)
        view.range = summaryOf(shown).range.value_or(ValueRange());
    inspector_.render(*shown.buffer, view, marksPoison(shown), pixels);
    return *view.range;
}

Cells Executor::gather(const Lattice& lattice) {
    const Slot& shown = slot(lattice.buffer);
    const Storage& storage = shown.buffer->storage();
    const int64_t last =
        lattice.first + (lattice.across - 1) * lattice.stepAcross + (lattice.down - 1) * lattice.stepDown;
    if (std::min({lattice.first, lattice.stepAcross, lattice.stepDown}) < 0 || lattice.across < 1 || lattice.down < 1 ||
        last >= elementCount(storage.shape))
        throw FaultError(code::device, "the cells lie outside the tensor");
    return {storage.type, inspector_.gather(*shown.buffer, lattice),
            marksPoison(shown) ? std::optional(elementOfWord(shown.buffer->poison(), storage.type)) : std::nullopt};
}

Listing Executor::listing() const {
    if (modules_.empty())
        throw FaultError(code::device, "nothing has been compiled");
    return modules_[0]->module->listing();
}

} // namespace ls
