#include "core/worker/executor.h"

#include "core/text/strings.h"

#include <algorithm>

// What kernels tell the host: errors, and the lengths of later buffers.
namespace ls {
namespace {

bool isPassed(const Launch& launch, int buffer) {
    return std::ranges::count(launch.arguments, Argument(BufferArgument{buffer})) > 0;
}

template <size_t count>
std::array<int64_t, count> readIntegers(Device& device, const GuardedBuffer& buffer) {
    std::array<int64_t, count> values{};
    if (buffer.data().bytes != sizeof values)
        throw FaultError(code::device, "the plan reads integers from a buffer of another size");
    device.read(buffer.data(), values.data());
    return values;
}

} // namespace

std::optional<Fault> Executor::reportedError() {
    for (int index = 0; index < std::ssize(slots_); ++index) {
        std::string text = slots_[index].buffer->description().errorText;
        if (text.empty())
            continue;
        const auto [isRaised, value] = readIntegers<2>(*device_, *slots_[index].buffer);
        if (isRaised == 1)
            return Fault{code::badData, replaced(text, "{}", toText(value)), Fault::Place::Buffer, index};
    }
    return std::nullopt;
}

void Executor::takeLength(Buffer& buffer) {
    const GuardedBuffer& count = *slot(buffer.lengthFrom.value()).buffer;
    const int64_t length = readIntegers<1>(*device_, count)[0];
    const auto refuse = [&](const Failure& failure) {
        throw FaultError(Fault{failure.code, failure.message, Fault::Place::Buffer, *buffer.lengthFrom});
    };
    if (static_cast<uint64_t>(length) == elementOfWord(count.poison(), ElementType::I64))
        refuse({code::unwrittenOutput, formatText("no launch wrote '{}' before the first that is passed '{}'",
                                                  count.description().name, buffer.name)});
    buffer.storage.shape.at(0) = length;
    if (const auto valid = checkShape(buffer.storage.shape, buffer.storage.type); !valid)
        refuse({valid.error().code,
                formatText("the kernel counted {} for '{}': {}", length, buffer.name, valid.error().message)});
}

size_t Executor::findLengths(Plan& plan, std::span<const Call> calls) {
    std::vector<int> waiting;
    for (int index = 0; index < std::ssize(plan.buffers); ++index) {
        if (plan.buffers[index].lengthFrom)
            waiting.push_back(index);
    }
    for (size_t next = 0; !waiting.empty(); ++next) {
        const auto isDue = [&](int index) { return next == calls.size() || isPassed(*calls[next].launch, index); };
        if (std::ranges::none_of(waiting, isDue))
            continue;
        start(plan, calls.first(next));
        if (reportedError()) // the count may then be anything
            return next;
        for (const int index : waiting) {
            if (isDue(index))
                takeLength(plan.buffers[index]);
        }
        std::erase_if(waiting, isDue);
        checkMemory(plan);
    }
    return calls.size();
}

} // namespace ls
