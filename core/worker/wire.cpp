#include "core/worker/wire.h"

#include "core/text/strings.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <cstring>
#include <sstream>

// A structured binding names every field, so a field that is added to a struct and not here fails to compile.
#define WIRE_FIELDS(Type, ...)                                                                                         \
    template <class Archive>                                                                                           \
    void serialize(Archive& archive, Type& value) { /* NOLINT(bugprone-macro-parentheses) */                           \
        auto& [__VA_ARGS__] = value;                                                                                   \
        archive(__VA_ARGS__);                                                                                          \
    }

namespace ls {

template <class Archive>
void serialize(Archive&, Poison&) {}

WIRE_FIELDS(Fill, kind, low, high, seed)
WIRE_FIELDS(Storage, type, shape, padded, layout, origin)
WIRE_FIELDS(Program, language, text, flags, entries)
WIRE_FIELDS(HostData, key)
WIRE_FIELDS(Buffer, name, role, storage, contents, lengthFrom, errorText)
WIRE_FIELDS(BufferArgument, buffer)
WIRE_FIELDS(Launch, program, entry, arguments, global, local, sharedBytes, unlessKernel)
WIRE_FIELDS(Plan, programs, buffers, launches)
WIRE_FIELDS(Fault, code, text, place, index, argument, isWarning, spoilsWorker, candidates)
WIRE_FIELDS(DeviceInfo, backend, name, driver, compiler, isGpu, cores, memory, maxBuffer, localMemory, cache,
            maxGroupItems, maxGroup, hasHalf, hasDoubles, architecture)
WIRE_FIELDS(Occupancy, share, limiter, groups, registers, sharedBytes, spillBytes)
WIRE_FIELDS(KernelParameter, kind, type, isConst, bytes, typeName)
WIRE_FIELDS(KernelInfo, name, parameters, maxGroupItems, localMemory, requiredGroup, registers, privateBytes, spills)
WIRE_FIELDS(Binary, code, assembly, log, kernels, symbols)
WIRE_FIELDS(Listing, source, options, binary)
WIRE_FIELDS(ValueRange, low, high)
WIRE_FIELDS(Summary, range, nans, infinities, unwritten, firstUnwritten, firstNotFinite)
WIRE_FIELDS(Canvas, batch, firstChannel, isRgb, tileCount, tilesAcross, gap)
WIRE_FIELDS(View, buffer, canvas, left, top, cellsAcross, cellsDown, width, height, range, palette)
WIRE_FIELDS(Lattice, buffer, first, across, stepAcross, down, stepDown)
WIRE_FIELDS(Cells, type, bits, poison)

namespace message {

template <class Archive, class Empty, std::enable_if_t<std::is_empty_v<Empty>, int> = 0>
void serialize(Archive&, Empty&) {}

WIRE_FIELDS(Failed, fault)
WIRE_FIELDS(DriverList, names)
WIRE_FIELDS(DeviceList, devices)
WIRE_FIELDS(OpenDriver, name)
WIRE_FIELDS(OpenDevice, index, warmsUp, usesGuards)
WIRE_FIELDS(Compiled, result)
WIRE_FIELDS(Compile, driver, architecture, program)
WIRE_FIELDS(RunReport, compileMilliseconds, wasCompiled, compilerLog, kernels, printed, lengths)
WIRE_FIELDS(Run, plan, keepsOtherBuffers)
WIRE_FIELDS(CheckReport, faults, summaries)
WIRE_FIELDS(Picture, range)
WIRE_FIELDS(Render, view)
WIRE_FIELDS(RenderPacked, view, draftBytes)
WIRE_FIELDS(ReportAndDraft, report, range)
WIRE_FIELDS(RunAndDraft, run, view, draftBytes)
WIRE_FIELDS(Gather, lattice)
WIRE_FIELDS(Download, buffer)
WIRE_FIELDS(Measured, values)
WIRE_FIELDS(TakeSamples, count, hotRepeats, isForEachLaunch)
WIRE_FIELDS(Limits, bytesPerSecond, flopsPerSecond)
WIRE_FIELDS(LaunchProfile, place, occupancy)
WIRE_FIELDS(RunProfile, launches, upload, download, timerOverhead)
WIRE_FIELDS(Differences, wrong, first, worst)
WIRE_FIELDS(Compare, buffer, key, type, shape, relative, absolute)
WIRE_FIELDS(NeedData, key)
WIRE_FIELDS(NeedBinary, key)
WIRE_FIELDS(CachedBinary, key, binary, compileMilliseconds)

} // namespace message

namespace {

constexpr uint32_t frameMark = 0x4B57534C; // "LSWK"
constexpr uint64_t longestMessage = 1 << 30;

struct FrameHeader {
    uint32_t mark = frameMark;
    uint32_t version = message::protocolVersion;
    uint64_t messageBytes = 0;
    uint64_t payloadBytes = 0;
};

template <class T>
std::string encoded(const T& value, std::string_view prefix = {}) {
    std::ostringstream stream;
    stream << prefix;
    cereal::BinaryOutputArchive{stream}(value);
    return std::move(stream).str();
}

} // namespace

bool writePacket(const WriteBytes& write, const message::Message& message, std::span<const std::byte> payload) {
    std::string frame = encoded(message, std::string(sizeof(FrameHeader), '\0'));
    const FrameHeader header{.messageBytes = frame.size() - sizeof header, .payloadBytes = payload.size()};
    std::memcpy(frame.data(), &header, sizeof header);
    return write(std::as_bytes(std::span(frame))) && write(payload);
}

Result<Packet> readPacket(const ReadBytes& read) {
    const auto broken = [] { return fail(code::crash, "the connection broke"); };
    FrameHeader header;
    if (!read(std::as_writable_bytes(std::span(&header, 1))) || header.mark != frameMark)
        return broken();
    if (header.version != message::protocolVersion)
        return fail(code::version, "the worker speaks protocol {}, and this program speaks {}", header.version,
                    message::protocolVersion);
    // A kernel on the CPU can scribble on its worker, so nothing here is taken on trust.
    try {
        std::string text(std::min(header.messageBytes, longestMessage), '\0');
        Packet packet{{}, Bytes(header.payloadBytes)};
        if (!read(std::as_writable_bytes(std::span(text))) || !read(packet.payload))
            return broken();
        std::istringstream stream(std::move(text));
        cereal::BinaryInputArchive{stream}(packet.message);
        return packet;
    } catch (const std::exception&) {
        return broken();
    }
}

std::string keyOf(const Program& program) {
    return digest(encoded(program));
}

std::string keyOf(const Plan& plan) {
    return digest(encoded(plan));
}

} // namespace ls
