#include "core/run/remote.h"

#include "core/layer/files.h"
#include "core/text/strings.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStandardPaths>

#include <algorithm>

namespace ls {
namespace {

constexpr std::string_view sshScheme = "ssh://", viaScheme = "via://";
constexpr int remotesVersion = 1;

/// An IPv6 address stands in brackets.
QRegularExpressionMatch matchHost(std::string_view host) {
    static const QRegularExpression form(
        R"(\A(?:(?<user>\w[\w.-]*)@)?(?:(?<name>\w[\w.-]*)|\[(?<ip>[0-9A-Fa-f:.]+)\])(?::(?<port>\d{1,5}))?\z)");
    return form.match(QString::fromUtf8(host.data(), std::ssize(host)));
}

std::string shellWord(const std::string& word) {
    return "'" + replaced(word, "'", "'\\''") + "'";
}

std::filesystem::path remotesFile() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() +
           "/Layersmith/remotes.json";
}

Result<void> writeRemotes(const std::vector<Remote>& remotes) {
    QJsonArray entries;
    for (const Remote& remote : remotes) {
        QJsonArray command;
        for (const std::string& word : remote.command)
            command.append(QString::fromStdString(word));
        entries.append(QJsonObject{{"name", QString::fromStdString(remote.name())},
                                   {"host", QString::fromStdString(remote.host)},
                                   {"command", command}});
    }
    std::error_code error;
    std::filesystem::create_directories(remotesFile().parent_path(), error);
    return writeBytes(remotesFile(),
                      {QJsonDocument({{"version", remotesVersion}, {"remotes", entries}}).toJson().toStdString()});
}

} // namespace

std::string_view addressOf(std::string_view deviceId) {
    const size_t scheme = deviceId.find("://");
    return scheme == std::string_view::npos ? "" : deviceId.substr(0, deviceId.find('/', scheme + 3));
}

std::string_view localPartOf(std::string_view deviceId) {
    const size_t address = addressOf(deviceId).size();
    return address == 0 ? deviceId : deviceId.substr(std::min(address + 1, deviceId.size()));
}

Result<Remote> makeRemote(std::string_view name, std::string_view host, std::vector<std::string> command) {
    if (host.starts_with(sshScheme))
        host.remove_prefix(sshScheme.size());
    if ((!host.empty() || command.empty()) && !matchHost(host).hasMatch())
        return fail(code::usage, "'{}' is not a host such as gpu1, me@gpu1 or gpu1:2222", host);
    if (command.empty())
        return Remote{formatText("{}{}", sshScheme, host), std::string(host)};
    if (name.empty() || matchHost(name).captured("name").toStdString() != name)
        return fail(code::usage, "a command needs a name of letters, digits, '.', '-' and '_', not '{}'", name);
    return Remote{formatText("{}{}", viaScheme, name), std::string(host), std::move(command)};
}

Result<Remote> findRemote(std::string_view address) {
    if (address.starts_with(sshScheme))
        return makeRemote("", address, {});
    if (!address.starts_with(viaScheme))
        return fail(code::usage, "'{}' is not an address such as ssh://HOST or via://NAME", address);
    return savedRemotes().and_then([&](const std::vector<Remote>& remotes) -> Result<Remote> {
        if (const auto found = std::ranges::find(remotes, address, &Remote::address); found != remotes.end())
            return *found;
        return fail(code::usage, "no command is saved as {}; `layersmith remote add` saves one", address);
    });
}

Result<std::vector<Remote>> savedRemotes() {
    std::vector<Remote> remotes;
    if (!stampOf(remotesFile()))
        return remotes;
    const auto file = readText(remotesFile());
    if (!file)
        return failureOf(file);
    QJsonParseError error;
    const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(file->text), &error);
    if (json.isNull())
        return fail(code::badFile, "'{}', line {}: {}", remotesFile().string(),
                    Source({}, file->text).position(error.offset).line, error.errorString().toStdString());
    if (json["version"].toInt() != remotesVersion)
        return fail(code::badFile, "'{}' is not a list of remotes of version {}", remotesFile().string(),
                    remotesVersion);
    for (const QJsonValue entry : json["remotes"].toArray()) {
        std::vector<std::string> command;
        for (const QJsonValue word : entry["command"].toArray())
            command.push_back(word.toString().toStdString());
        auto remote = makeRemote(entry["name"].toString().toStdString(), entry["host"].toString().toStdString(),
                                 std::move(command));
        if (!remote)
            return fail(code::badFile, "in '{}': {}", remotesFile().string(), remote.error().message);
        remotes.push_back(std::move(*remote));
    }
    return remotes;
}

Result<void> saveRemote(const Remote& remote) {
    return savedRemotes().and_then([&](std::vector<Remote> remotes) {
        std::erase_if(remotes, [&](const Remote& each) { return each.address == remote.address; });
        remotes.push_back(remote);
        return writeRemotes(remotes);
    });
}

Result<void> forgetRemote(std::string_view address) {
    return savedRemotes().and_then([&](std::vector<Remote> remotes) -> Result<void> {
        if (std::erase_if(remotes, [&](const Remote& each) { return each.address == address; }) == 0)
            return fail(code::usage, "{} is not saved", address);
        return writeRemotes(remotes);
    });
}

std::vector<std::string> commandOn(const Remote& remote, const std::vector<std::string>& words) {
    std::vector<std::string> there = remote.command;
    there.insert(there.end(), words.begin(), words.end());
    if (remote.host.empty())
        return there;
    std::vector<std::string> ssh{"ssh", "-T", "-a", "-x"};
    // It never asks for a secret, forwards nothing, and notices a dead link before a kernel's usual time is up.
    for (const char* option : {"BatchMode=yes", "ClearAllForwardings=yes", "RemoteCommand=none", "ConnectTimeout=15",
                               "ServerAliveInterval=2", "ServerAliveCountMax=3"})
        ssh.insert(ssh.end(), {"-o", option});
    const QRegularExpressionMatch host = matchHost(remote.host);
    for (const auto& [flag, part] : {std::pair("-l", "user"), {"-p", "port"}}) {
        if (!host.captured(part).isEmpty())
            ssh.insert(ssh.end(), {flag, host.captured(part).toStdString()});
    }
    std::ranges::transform(there, there.begin(), shellWord);
    ssh.insert(ssh.end(), {"--", (host.captured("name") + host.captured("ip")).toStdString(), joinItems(there, " ")});
    return ssh;
}

} // namespace ls
