#include "core/run/slow_link.h"

#include "core/measure/stopwatch.h"
#include "core/plan/frame_codec.h"

#include <algorithm>

namespace ls {
namespace {

constexpr double draftMilliseconds = 25, smallestDraft = 4 << 10, largestDraft = 4 << 20;
/// Less than this arrives too soon to tell the link's speed.
constexpr size_t tellingBytes = 48 << 10;

} // namespace

SlowLink::Answer SlowLink::exchange(const message::Message& request, const Exchange& direct) {
    if (const auto* wanted = std::get_if<message::Run>(&request))
        return run(*wanted, direct);
    if (const auto* wanted = std::get_if<message::Render>(&request))
        return render(wanted->view, direct);
    return timed(request, direct);
}

void SlowLink::forgetWorker() {
    plan_ = {};
    draft_.reset();
}

SlowLink::Answer SlowLink::run(const message::Run& request, const Exchange& direct) {
    if (std::exchange(draft_, std::nullopt)) // nobody looked at it
        watched_.reset();
    message::RunAndDraft brief{request, {}, draftBytes()};
    const std::vector<Buffer>& buffers = request.plan.buffers;
    const size_t shown = watched_ ? watched_->buffer : buffers.size();
    if (!request.keepsOtherBuffers && shown < std::min(buffers.size(), plan_.buffers.size()) &&
        buffers[shown].storage == plan_.buffers[shown].storage && !buffers[shown].lengthFrom)
        brief.view = watched_;
    if (request.plan.programs == plan_.programs)
        brief.run.plan.programs.clear();
    plan_ = request.plan;
    return direct(brief).transform([&](Packet packet) {
        auto& reply = std::get<message::ReportAndDraft>(packet.message);
        if (brief.view)
            draft_ = Packet{message::Picture{reply.range}, std::move(packet.payload)};
        return Packet{std::move(reply.report), {}};
    });
}

SlowLink::Answer SlowLink::render(const View& view, const Exchange& direct) {
    const bool isDraft =
        acceptsDrafts && view.buffer < std::ssize(plan_.buffers) && !isReadOnly(plan_.buffers[view.buffer].role);
    const std::optional<Packet> early = isDraft ? std::exchange(draft_, std::nullopt) : std::nullopt;
    Answer answer = early && watched_ == view ? *early
                    : isDraft                 ? direct(message::RenderPacked{view, draftBytes()})
                                              : timed(message::RenderPacked{view, 0}, direct);
    if (isDraft)
        watched_ = view;
    if (answer)
        answer->payload = unpackFrame(answer->payload, view);
    return answer;
}

SlowLink::Answer SlowLink::timed(const message::Message& request, const Exchange& direct) {
    const Stopwatch stopwatch;
    Answer answer = direct(request);
    const double elapsed = stopwatch.milliseconds();
    if (answer && answer->payload.size() >= tellingBytes && roundTripMilliseconds_ < elapsed)
        bytesPerMillisecond_ = static_cast<double>(answer->payload.size()) / (elapsed - roundTripMilliseconds_);
    if (answer)
        roundTripMilliseconds_ = std::min(roundTripMilliseconds_, elapsed);
    return answer;
}

uint64_t SlowLink::draftBytes() const {
    return static_cast<uint64_t>(std::clamp(bytesPerMillisecond_ * draftMilliseconds, smallestDraft, largestDraft));
}

} // namespace ls
