#include "app/cli/verbs.h"
#include "core/run/remote.h"

namespace ls {
namespace {

/// A bare word is a saved name, or else a host.
std::string fullAddress(const std::string& word) {
    if (!addressOf(word).empty())
        return std::string(addressOf(word));
    return findRemote("via://" + word) ? "via://" + word : "ssh://" + word;
}

void listRemotes(Report& report) {
    const auto remotes = savedRemotes();
    if (!remotes)
        return report.add(remotes.error());
    report.json["remotes"] = nlohmann::ordered_json::array();
    for (const Remote& remote : *remotes) {
        report.json["remotes"].push_back(
            {{"address", remote.address}, {"host", remote.host}, {"command", remote.command}});
        std::string command;
        for (const std::string& word : remote.command)
            command += word.find(' ') == std::string::npos ? " " + word : formatText(" {:?}", word);
        report.line("{}{}{}{}", remote.address, command.empty() ? "" : " ", command,
                    remote.command.empty() || remote.host.empty() ? "" : formatText("  (on {})", remote.host));
    }
    if (remotes->empty())
        report.line("No remote is saved.");
}

} // namespace

void remoteVerb(const Invocation& invocation, Report& report) {
    const RemoteRequest& request = invocation.remote;
    if (request.action == "list")
        return listRemotes(report);
    if (request.target.empty())
        return report.add(Failure{code::usage, formatText("remote {} needs a host or a name", request.action)});
    if (request.action != "add" && (!request.command.empty() || !request.host.empty()))
        return report.add(Failure{code::usage, "only `remote add` takes a command or --host"});
    Result<void> done;
    std::string address = fullAddress(request.target);
    if (request.action == "add") {
        done = makeRemote(request.target, request.command.empty() ? request.target : request.host, request.command)
                   .and_then([&](const Remote& remote) {
                       address = remote.address;
                       return saveRemote(remote);
                   });
    } else {
        done = request.action == "remove"
                   ? forgetRemote(address)
                   : findRemote(address).and_then([](const Remote& remote) { return installWorker(remote); });
    }
    if (!done)
        return report.add(done.error());
    if (request.action == "remove")
        return report.line("Removed {}.", address);
    report.line("{} {}. `layersmith devices --device {}` lists its devices.",
                request.action == "add" ? "Saved" : "Copied the worker to", address, address);
}

} // namespace ls
