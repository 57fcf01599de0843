#include "core/run/worker_process.h"

#include "core/run/remote_start.h"
#include "core/text/strings.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <thread>

namespace ls {
namespace {

constexpr int pollMilliseconds = 10;
constexpr size_t keptErrorBytes = 400, longestGreeting = 1000;
/// A shell gives this plus the signal as the status of what a signal ended.
constexpr int signalStatusBase = 128;

/// Not QProcess: that belongs to one thread, and copies every picture through a buffer of its own.
int spawnWorker(std::vector<std::string> command, bool leavesTerminal, int stream, int errors, pid_t& process) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, leavesTerminal ? POSIX_SPAWN_SETSID : 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, stream, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, stream, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    const int error = posix_spawnp(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

} // namespace

const std::filesystem::path& WorkerProcess::program() {
    static const std::filesystem::path path =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("layersmith-worker");
    return path;
}

Result<std::unique_ptr<WorkerProcess>> WorkerProcess::start(const Launcher& launcher, size_t installedBytes) {
    std::vector<std::string> command = launcher.command;
    if (launcher.remote)
        command = startingCommand(*launcher.remote, program(), installedBytes, command);
    else
        command.push_back(program());
    std::array<int, 2> stream{-1, -1}, errors{-1, -1};
    pid_t process = 0;
    // The error pipe never blocks: a chatty driver loses its words rather than stalling an idle worker.
    const bool isConnected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream.data()) == 0 &&
                             pipe2(errors.data(), O_CLOEXEC | O_NONBLOCK) == 0;
    // Away from the terminal, ssh can ask nothing, and Ctrl+C does not look like a dropped link.
    const int error =
        isConnected ? spawnWorker(command, launcher.remote.has_value(), stream[1], errors[1], process) : errno;
    const int bufferBytes = 4 << 20;
    for (const int end : stream)
        setsockopt(end, SOL_SOCKET, SO_SNDBUF, &bufferBytes, sizeof bufferBytes);
    close(stream[1]);
    close(errors[1]);
    auto worker = std::make_unique<WorkerProcess>(error == 0 ? process : 0, stream[0], errors[0]);
    worker->needsTimeToEnd_ = launcher.isSanitizer;
    worker->remote_ = launcher.remote;
    if (error != 0)
        return fail(code::device, "cannot start '{}': {}", command[0], std::strerror(error));
    return worker;
}

WorkerProcess::~WorkerProcess() {
    close(stream_);
    close(errors_);
    if (process_ == 0 || (needsTimeToEnd_ && endsWithin(5000)))
        return;
    // srun and its like must be able to give back what they hold.
    kill(remote_ ? -process_ : process_, remote_ ? SIGTERM : SIGKILL);
    // A GPU driver can take a second to let a process go.
    std::thread([process = process_] { waitpid(process, nullptr, 0); }).detach();
}

bool WorkerProcess::endsWithin(int milliseconds) {
    for (int waited = 0; waited < milliseconds; waited += pollMilliseconds) {
        if (waitpid(process_, nullptr, WNOHANG) != 0) {
            process_ = 0;
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(pollMilliseconds));
    }
    return false;
}

void WorkerProcess::send(const message::Message& message, std::span<const std::byte> payload,
                         const ShouldCancel& shouldCancel) {
    writePacket([&](std::span<const std::byte> bytes) { return sendBytes(bytes, shouldCancel); }, message, payload);
}

bool WorkerProcess::sendBytes(std::span<const std::byte> bytes, const ShouldCancel& shouldCancel) {
    while (!bytes.empty() && !interruption_) {
        const ssize_t sent = ::send(stream_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN && errno != EINTR)
            return false;
        bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
        pollfd writable{stream_, POLLOUT, 0};
        if (sent < 0 && poll(&writable, 1, pollMilliseconds) == 0 && shouldCancel && shouldCancel())
            interruption_ = cancelledCode;
    }
    return bytes.empty();
}

Result<void> WorkerProcess::awaitGreeting(Deadline deadline, const ShouldCancel& shouldCancel) {
    for (std::string line; remote_ && !hasGreeted_;) {
        std::array<char, 1> next{};
        if (!readAll(std::as_writable_bytes(std::span(next)), deadline, shouldCancel))
            return interruption_ ? fail(interruption_ == std::string_view(cancelledCode) ? cancelledCode : code::device,
                                        "{} did not answer", remote_->name())
                                 : std::unexpected(causeOfDeath());
        if (next[0] != '\n') {
            line.append(line.size() < longestGreeting ? 1 : 0, next[0]);
        } else if (const auto greeting = readGreeting(*remote_, std::exchange(line, ""))) {
            hasGreeted_ = greeting->has_value();
            return *greeting;
        }
    }
    return {};
}

void WorkerProcess::post(const message::Message& request) {
    send(request);
    ++repliesToSkip_;
}

Result<Packet> WorkerProcess::receive(Deadline deadline, const ShouldCancel& shouldCancel) {
    if (const auto greeted = awaitGreeting(deadline, shouldCancel); !greeted)
        return failureOf(greeted);
    for (;;) {
        auto packet = readPacket([&](std::span<std::byte> bytes) { return readAll(bytes, deadline, shouldCancel); });
        if (interruption_)
            return fail(interruption_, "it did not answer");
        if (!packet)
            return packet.error().code == code::crash ? std::unexpected(causeOfDeath()) : failureOf(packet);
        if (repliesToSkip_ == 0)
            return packet;
        --repliesToSkip_;
        if (const auto* failed = std::get_if<message::Failed>(&packet->message))
            return fail(code::device, "{}", failed->fault.message);
    }
}

bool WorkerProcess::readAll(std::span<std::byte> bytes, Deadline deadline, const ShouldCancel& shouldCancel) {
    while (!bytes.empty() && !interruption_) {
        const ssize_t got = recv(stream_, bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (got > 0) {
            if (remote_) // a long download is no hang
                deadline = std::max(deadline, std::chrono::steady_clock::now() + std::chrono::minutes(1));
            bytes = bytes.subspan(got);
            continue;
        }
        if (got == 0 || (errno != EAGAIN && errno != EINTR))
            return false;
        pollfd readable{stream_, POLLIN, 0};
        if (poll(&readable, 1, pollMilliseconds) > 0)
            continue;
        drainErrors();
        interruption_ = shouldCancel && shouldCancel()                ? cancelledCode
                        : std::chrono::steady_clock::now() > deadline ? code::timeout
                                                                      : nullptr;
    }
    return bytes.empty();
}

void WorkerProcess::drainErrors() {
    std::array<char, 65536> chunk;
    if (const ssize_t got = read(errors_, chunk.data(), chunk.size()); got > 0)
        lastErrors_.append(chunk.data(), got);
    lastErrors_.erase(0, lastErrors_.size() - std::min(lastErrors_.size(), keptErrorBytes));
}

Failure WorkerProcess::causeOfDeath() {
    if (remote_)
        return causeOfRemoteDeath();
    int status = 0;
    kill(process_, SIGKILL); // in case only the stream is broken
    waitpid(std::exchange(process_, 0), &status, 0);
    drainErrors();
    return crashOf(WIFSIGNALED(status) ? WTERMSIG(status) : 0, WEXITSTATUS(status));
}

/// The script there reports how the worker ended. With no such report, it is the link that ended.
Failure WorkerProcess::causeOfRemoteDeath() {
    endsWithin(1000); // its last words may come after the stream's end
    drainErrors();
    // A worker ends with 0 only when its own stream has.
    if (const auto status = takeExitStatus(lastErrors_); status.value_or(0) != 0)
        return crashOf(*status > signalStatusBase ? *status - signalStatusBase : 0, *status);
    if (hasGreeted_)
        return {code::device,
                formatText("the link to {} dropped{}; run again to reconnect", remote_->name(), lastWords())};
    const std::string words = lastWords();
    const bool wouldAsk =
        words.find("Permission denied (") != std::string::npos || words.find("Host key") != std::string::npos;
    return {code::device, formatText("cannot start a worker on {}{}{}", remote_->name(), words,
                                     wouldAsk ? "; ssh must get there from a terminal without asking anything" : "")};
}

Failure WorkerProcess::crashOf(int signal, int status) const {
    if (signal == SIGSEGV || signal == SIGBUS)
        return {code::crash, "it touched memory that is not its own"};
    const char* name = signal == 0 ? nullptr : sigdescr_np(signal);
    return {code::crash, (name ? name : formatText("exit status {}", status)) + lastWords()};
}

/// With a separator before them, if there are any.
std::string WorkerProcess::lastWords() const {
    std::string_view words = trimmed(lastErrors_);
    words.remove_suffix(words.ends_with('.') ? 1 : 0);
    return words.empty() ? "" : formatText("; {}", words.substr(words.rfind('\n') + 1));
}

} // namespace ls
