#pragma once

#include "core/worker/wire.h"

namespace ls {

/// The worker's end of the stream. It takes over standard input and output, and gives kernels another output.
class ParentLink {
public:
    ParentLink();

    /// Both end the process when the parent is gone.
    void send(const message::Message& message, std::span<const std::byte> payload = {}) const;
    Packet receive() const;

    Packet ask(const message::Message& question) const {
        send(question);
        return receive();
    }

    /// What kernels have printed since the last call, up to a fixed length.
    std::string takePrinted() const;

private:
    int input_, output_, printed_ = -1;
};

} // namespace ls
