#include "core/worker/comparer.h"

#include <bit>
#include <cmath>

namespace ls {

Comparer::Comparer(Executor& executor, const ParentLink& parent)
    : executor_(executor), device_(executor.device()), parent_(parent), narrow_(device_, "compare.cl", {"compare"}),
      wide_(device_, "compare.cl", {"compare"}, {"-DWIDE"}) {}

message::Differences Comparer::compare(const message::Compare& request) {
    const GuardedBuffer& buffer = *executor_.slot(request.buffer).buffer;
    const Storage& storage = buffer.storage();
    if (storage.shape != request.shape || storage.type != request.type)
        throw FaultError(code::mismatch,
                         formatText("'{}' is {} {}, not {} {}", buffer.description().name, typeName(storage.type),
                                    formatShape(storage.shape), typeName(request.type), formatShape(request.shape)),
                         Fault::Place::Layer);
    const int64_t count = elementCount(storage.shape);
    if (count == 0)
        return {};
    const bool isWide = storage.type == ElementType::F64;
    OwnKernels& kernels = isWide ? wide_ : narrow_;
    std::array<int32_t, 3> totals{0, INT32_MAX, 0};
    const Region result = kernels.workspace(sizeof totals);
    device_.write(result, totals.data());
    DeviceArguments arguments = tensorArguments(buffer);
    append(arguments, int{storage.isDense()});
    const Geometry geometry = kernels.shareOut(count, arguments);
    append(arguments, expectedValues(request, count * traits(storage.type).bytes));
    if (isWide)
        append(arguments, request.relative, request.absolute, result);
    else
        append(arguments, static_cast<float>(request.relative), static_cast<float>(request.absolute), result);
    device_.run(kernels.bind("compare", arguments, geometry), {});
    device_.read(result, totals.data());
    return {static_cast<uint32_t>(totals[0]), totals[1], std::bit_cast<float>(totals[2])};
}

Region Comparer::expectedValues(const message::Compare& request, int64_t bytes) {
    auto& [key, memory] = expected_[request.buffer];
    if (key != request.key) {
        const Bytes values = parent_.ask(message::NeedData{request.key}).payload;
        if (std::ssize(values) != bytes)
            throw FaultError(code::device, "the expected values do not fit the output");
        memory = device_.allocate(bytes);
        device_.write({memory.get(), 0, bytes}, values.data());
        key = request.key;
    }
    return {memory.get(), 0, bytes};
}

} // namespace ls
