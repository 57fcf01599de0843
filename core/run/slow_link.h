#pragma once

#include "core/worker/wire.h"

#include <cmath>

namespace ls {

/// Keeps a slider fluid on a remote device. A run and its picture take one round trip, the kernels' text crosses only
/// when it changes, and the picture is a draft as small as the link needs.
class SlowLink {
public:
    using Answer = std::expected<Packet, Fault>;
    using Exchange = std::function<Answer(const message::Message&)>;

    /// Answers as `direct` would, with less traffic.
    Answer exchange(const message::Message& request, const Exchange& direct);
    /// For when another worker takes over.
    void forgetWorker();

    /// While it is set, a picture of an output may be a draft.
    bool acceptsDrafts = false;

private:
    Answer run(const message::Run& request, const Exchange& direct);
    Answer render(const View& view, const Exchange& direct);
    Answer timed(const message::Message& request, const Exchange& direct);
    uint64_t draftBytes() const;

    Plan plan_;                   ///< The worker's last.
    std::optional<View> watched_; ///< Of the last draft, which the next run is likely to need again.
    std::optional<Packet> draft_; ///< Of `watched_`, come with the last run.
    double roundTripMilliseconds_ = HUGE_VAL, bytesPerMillisecond_ = 1000;
};

} // namespace ls
