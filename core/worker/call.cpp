#include "core/worker/call.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

using Kind = KernelParameter::Kind;
using Place = Fault::Place;

bool holdsSameElements(ElementType declared, ElementType held) {
    return declared == held || (held == ElementType::Bool && traits(declared).bytes == 1);
}

/// With only a size to go by, integers stay integers and floats stay floats.
std::optional<ElementType> typeForSize(const Number& number, int bytes) {
    const auto types = elementTypes();
    const auto found = std::ranges::find_if(types, [&](const ElementTraits& t) {
        return t.bytes == bytes && t.isFloat != isInteger(number) && encodeExactly(number, t.type);
    });
    return found == types.end() ? std::nullopt : std::optional(found->type);
}

Result<CheckedArgument> checkScalar(const Number& number, const KernelParameter& parameter) {
    const auto type = parameter.kind == Kind::Unknown ? typeForSize(number, parameter.bytes) : parameter.type;
    if (parameter.kind == Kind::Buffer)
        return fail(code::argumentType, "this is a number, but the kernel takes a buffer here ({})",
                    parameter.typeName);
    if (!type)
        return fail(code::argumentType, "{} cannot be passed as {}", formatNumber(number), parameter.typeName);
    auto bytes = encodeExactly(number, *type);
    if (!bytes)
        return fail(code::argumentType, "{}; the kernel declares {}", bytes.error().message, parameter.typeName);
    return std::move(*bytes);
}

Result<CheckedArgument> checkList(const std::vector<Number>& numbers, const KernelParameter& parameter) {
    if (!parameter.type && parameter.kind != Kind::Unknown)
        return fail(code::argumentType, "a list cannot be passed as {}: the kernel must declare its items' type",
                    parameter.typeName);
    ConstantData data;
    for (const Number& number : numbers) {
        const auto item =
            encodeExactly(number, parameter.type.value_or(std::ranges::all_of(numbers, isInteger) ? ElementType::I32
                                                                                                  : ElementType::F32));
        if (!item)
            return fail(code::argumentType, "{}; the kernel declares {}", item.error().message, parameter.typeName);
        data.bytes.insert(data.bytes.end(), item->begin(), item->end());
    }
    return data;
}

Result<CheckedArgument> checkArgument(const Argument& argument, const KernelParameter& parameter,
                                      const std::vector<Buffer>& buffers) {
    const auto* numbers = std::get_if<std::vector<Number>>(&argument);
    if (parameter.kind == Kind::Local)
        return fail(code::argumentType,
                    "the kernel takes a local pointer here; only its last parameter can be one, sized by 'shared'");
    if (parameter.kind == Kind::Scalar && !parameter.type)
        return fail(code::argumentType,
                    "the kernel declares {}, but a call cannot pass an image, a sampler, a pipe, or a vector or struct "
                    "by value; declare a pointer or a scalar",
                    parameter.typeName);
    if (const auto* number = std::get_if<Number>(&argument))
        return checkScalar(*number, parameter);
    if (parameter.kind == Kind::Scalar || (parameter.kind == Kind::Unknown && parameter.bytes != 8))
        return fail(code::argumentType, "this is {}, but the kernel takes a number here ({})",
                    numbers ? "a list" : "a buffer", parameter.typeName);
    if (numbers)
        return checkList(*numbers, parameter);
    if (const auto* text = std::get_if<std::string>(&argument)) {
        if (parameter.type && traits(*parameter.type).bytes != 1)
            return fail(code::argumentType, "text is passed as bytes, but the kernel declares {}", parameter.typeName);
        const auto bytes = std::as_bytes(std::span(text->c_str(), text->size() + 1));
        return ConstantData{{bytes.begin(), bytes.end()}};
    }
    const Buffer& buffer = buffers.at(std::get<BufferArgument>(argument).buffer);
    if (parameter.type && !holdsSameElements(*parameter.type, buffer.storage.type)) {
        return fail(code::argumentType,
                    "'{}' holds {}, but the kernel declares {}; a macro such as INPUT0_TYPE follows the tensor's type",
                    buffer.name, typeName(buffer.storage.type), parameter.typeName);
    }
    return std::get<BufferArgument>(argument);
}

void checkLimits(const Launch& launch, const KernelInfo& kernel, const DeviceInfo& device) {
    const int64_t items = elementCount(launch.local), most = std::min(kernel.maxGroupItems, device.maxGroupItems);
    if (items > most) {
        throw FaultError(code::launchLimit,
                         formatText("a group of {} has {} work-items; {} allows {}", formatShape(launch.local), items,
                                    most < device.maxGroupItems ? "for this kernel the device" : "the device", most),
                         Place::Local);
    }
    for (size_t axis = 0; axis < launch.local.size(); ++axis) {
        if (launch.local[axis] > device.maxGroup.at(axis))
            throw FaultError(code::launchLimit,
                             formatText("a group is {} long in dimension {}; the device allows {}", launch.local[axis],
                                        axis, device.maxGroup[axis]),
                             Place::Local);
        if (launch.global[axis] % launch.local[axis] != 0)
            throw FaultError(code::launchLimit,
                             formatText("{} work-items do not split into groups of {}", formatShape(launch.global),
                                        formatShape(launch.local)),
                             Place::Local);
    }
    Shape group = launch.local;
    group.resize(3, 1);
    if (!kernel.requiredGroup.empty() && (launch.local.empty() || group != kernel.requiredGroup))
        throw FaultError(code::launchLimit,
                         formatText("the kernel requires groups of {}", formatShape(kernel.requiredGroup)),
                         Place::Local);
    if (launch.sharedBytes.value_or(0) > device.localMemoryBytes - kernel.localMemoryBytes) {
        throw FaultError(code::launchLimit,
                         formatText("a group needs {} + {} bytes of local memory; the device has {}",
                                    kernel.localMemoryBytes, launch.sharedBytes.value_or(0), device.localMemoryBytes),
                         Place::Shared);
    }
}

} // namespace

std::vector<CheckedArgument> checkCall(const Launch& launch, const std::vector<Buffer>& buffers,
                                       const KernelInfo& kernel, const DeviceInfo& device) {
    const bool endsInLocal = !kernel.parameters.empty() && kernel.parameters.back().kind == Kind::Local;
    const size_t expected = kernel.parameters.size() - (endsInLocal ? 1 : 0);
    if (launch.arguments.size() != expected) {
        throw FaultError(code::argumentCount,
                         formatText("{} takes {}{}, but the call gives {}", kernel.name, counted(expected, "argument"),
                                    endsInLocal ? " before its local pointer" : "", launch.arguments.size()),
                         Place::Call);
    }
    std::vector<CheckedArgument> checked;
    for (size_t i = 0; i < expected; ++i) {
        auto argument = checkArgument(launch.arguments[i], kernel.parameters[i], buffers);
        if (!argument)
            throw FaultError(
                Fault{argument.error().code, argument.error().message, Place::Argument, 0, static_cast<int>(i)});
        checked.push_back(std::move(*argument));
    }
    if (endsInLocal && !launch.sharedBytes)
        throw FaultError(code::argumentCount,
                         "the kernel's last parameter is a local pointer: give its size in bytes as 'shared'",
                         Place::Call);
    if (endsInLocal)
        checked.emplace_back(LocalBytes{*launch.sharedBytes});
    checkLimits(launch, kernel, device);
    return checked;
}

} // namespace ls
