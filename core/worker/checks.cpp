#include "core/worker/checks.h"

#include "core/text/strings.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ls {
namespace {

using Slot = Executor::Slot;

bool isOutput(const Slot& slot) {
    return slot.buffer->description().role == Role::Output;
}

std::string placeOf(int64_t index, const Slot& slot) {
    return index == INT32_MAX
               ? "far into it"
               : formatText("at [{}]", joinItems(coordinatesOf(index, slot.buffer->storage().shape), ", "));
}

class RunChecks {
public:
    explicit RunChecks(Executor& executor) : executor_(executor), slots_(executor.slots()) {}

    message::CheckReport run() && {
        for (Slot& slot : slots_) {
            checkGuards(slot);
            checkUnchanged(slot);
        }
        if (auto error = executor_.reportedError()) { // the outputs then mean nothing
            report_.faults.insert(report_.faults.begin(), std::move(*error));
            report_.summaries.resize(slots_.size());
            return std::move(report_);
        }
        for (size_t index = 0; report_.faults.empty() && index < slots_.size(); ++index)
            checkView(slots_[index]);
        const bool mayRerun = report_.faults.empty();
        if (mayRerun)
            confirmUnwrittenIntegers();
        for (Slot& slot : slots_) {
            report_.summaries.push_back(isOutput(slot) ? executor_.summaryOf(slot) : Summary());
            if (mayRerun || traits(slot.buffer->storage().type).isFloat)
                checkWritten(slot, report_.summaries.back());
        }
        for (size_t index = 0; report_.faults.empty() && index < slots_.size(); ++index)
            checkFinite(slots_[index], report_.summaries[index]);
        return std::move(report_);
    }

private:
    Fault& add(const Slot& slot, const char* faultCode, std::string message) {
        return report_.faults.emplace_back(
            Fault{faultCode, std::move(message), Fault::Place::Buffer, static_cast<int>(&slot - slots_.data())});
    }

    static const std::string& nameOf(const Slot& slot) { return slot.buffer->description().name; }

    void checkGuards(Slot& slot) {
        const auto damage = slot.buffer->checkGuards();
        if (!damage)
            return;
        add(slot, code::outOfBounds,
            formatText("the kernel wrote {}{} outside '{}', first at index {}; it has {}",
                       damage->reachesFarEnd ? "at least " : "", counted(damage->elements, "element"), nameOf(slot),
                       damage->firstIndex, counted(elementCount(slot.buffer->storage().extent()), "element")))
            .spoilsWorker = damage->reachesFarEnd;
        slot.buffer->setGuards();
    }

    void checkUnchanged(Slot& slot) {
        if (!slot.buffer->checksum || executor_.inspector().checksum(*slot.buffer) == slot.buffer->checksum)
            return;
        add(slot, code::inputModified,
            formatText("the kernel changed '{}', which it may only read; use a <Scratch> buffer to work in",
                       nameOf(slot)));
        slot.isSpoilt = true;
    }

    /// A result that changes with what lies around a view, and changes back, was read from there.
    void checkView(Slot& view) {
        if (view.buffer->storage().origin.empty() || view.buffer->data().bytes == 0)
            return;
        const auto resultWith = [&](std::byte filler) {
            view.buffer->fillAroundView(filler);
            executor_.rerun();
            std::vector<uint64_t> checksums;
            checksums.reserve(slots_.size());
            for (const Slot& slot : slots_)
                checksums.push_back(isOutput(slot) ? executor_.inspector().checksum(*slot.buffer) : 0);
            return checksums;
        };
        constexpr std::byte nan{0xFF}, large{0x57};
        const auto usual = resultWith(nan), other = resultWith(large);
        if (resultWith(nan) == usual && other != usual)
            add(view, code::outOfBounds,
                formatText("the result depends on the padding around '{}': the kernel must add its _OFFSET and step "
                           "by its _PITCHES",
                           nameOf(view)));
    }

    void confirmUnwrittenIntegers() {
        const auto isPoisonedInteger = [](const Slot& slot) {
            return isOutput(slot) && slot.buffer->isPoisoned() && !traits(slot.buffer->storage().type).isFloat;
        };
        // The activation pass cannot tell an integer's poison from a result, and would overwrite it.
        const bool undoesPass = executor_.endsInPass() && std::ranges::any_of(slots_, isPoisonedInteger);
        if (undoesPass)
            executor_.rerunWithoutPass();
        std::vector<std::pair<Slot*, std::unique_ptr<Memory>>> suspects;
        for (Slot& slot : slots_) {
            if (!isPoisonedInteger(slot) || executor_.summaryOf(slot).unwritten == 0)
                continue;
            const Region data = slot.buffer->data();
            suspects.emplace_back(&slot, executor_.device().allocate(data.bytes));
            executor_.device().copy(data, {suspects.back().second.get(), 0, data.bytes});
        }
        if (suspects.empty() && !undoesPass)
            return;
        if (!suspects.empty())
            executor_.rerunWithoutPass(secondIntegerPoison);
        std::map<Slot*, Summary> confirmed;
        for (const auto& [slot, earlier] : suspects)
            confirmed[slot] = executor_.inspector().summarize(*slot->buffer, earlier.get());
        executor_.rerun();
        for (Slot& slot : slots_) {
            if (!isPoisonedInteger(slot))
                continue;
            slot.summary = confirmed[&slot];
            if (slot.summary->unwritten == 0) // then every cell is a result, and counts towards the range
                slot.summary = executor_.inspector().summarize(*slot.buffer, nullptr, false);
        }
    }

    void checkWritten(Slot& slot, const Summary& summary) {
        slot.hasUnwritten = summary.unwritten > 0;
        if (slot.hasUnwritten) {
            add(slot, code::unwrittenOutput,
                formatText("{} of the {} of '{}' got no value, the first {}", summary.unwritten,
                           counted(elementCount(slot.buffer->storage().shape), "element"), nameOf(slot),
                           placeOf(summary.firstUnwritten, slot)));
            // Adding to the poison leaves it as it was.
            if (summary.unwritten == elementCount(slot.buffer->storage().shape))
                report_.faults.back().message += "; to add to an output, give it a 'fill'";
        }
    }

    /// Whether another run leaves fewer NaNs in the output.
    bool losesNans(Slot& slot, int64_t nans, std::optional<uint32_t> poison) {
        executor_.rerun(poison);
        return executor_.summaryOf(slot).nans < nans;
    }

    /// Our guards and our poison are NaN too. Taking each away shows whether the kernel read it.
    bool traceNans(Slot& slot, const Summary& summary) {
        const std::string where = placeOf(summary.firstNotFinite, slot);
        if (losesNans(slot, summary.nans, 0))
            add(slot, code::unwrittenOutput,
                formatText("the kernel reads an output or scratch buffer before writing it, which shows in '{}' {}; "
                           "give that buffer a 'fill'",
                           nameOf(slot), where));
        for (size_t index = 0; report_.faults.empty() && index < slots_.size(); ++index) {
            GuardedBuffer& input = *slots_[index].buffer;
            if (!isReadOnly(input.description().role))
                continue;
            input.setGuards(0);
            if (losesNans(slot, summary.nans, {}))
                add(slots_[index], code::outOfBounds,
                    formatText("the kernel reads outside '{}', which shows in '{}' {}", input.description().name,
                               nameOf(slot), where));
            input.setGuards();
        }
        executor_.rerun();
        return !report_.faults.empty();
    }

    void checkFinite(Slot& slot, const Summary& summary) {
        if (summary.nans + summary.infinities == 0 || (summary.nans > 0 && traceNans(slot, summary)))
            return;
        const auto bringsItsOwn = [&](Slot& other) {
            const Buffer& description = other.buffer->description();
            if (const auto* fill = std::get_if<Fill>(&description.contents))
                return !std::isfinite(toDouble(fill->low));
            return isReadOnly(description.role) &&
                   executor_.summaryOf(other).nans + executor_.summaryOf(other).infinities > 0;
        };
        if (std::ranges::none_of(slots_, bringsItsOwn)) {
            add(slot, code::notFinite,
                formatText("'{}' has {} NaN and {} infinite values, the first {}, though the inputs have none",
                           nameOf(slot), summary.nans, summary.infinities, placeOf(summary.firstNotFinite, slot)))
                .isWarning = true;
        }
    }

    Executor& executor_;
    std::vector<Slot>& slots_;
    message::CheckReport report_;
};

} // namespace

message::CheckReport checkLastRun(Executor& executor) {
    return RunChecks(executor).run();
}

} // namespace ls
