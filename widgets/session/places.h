#pragma once

#include <filesystem>
#include <set>
#include <vector>

// What is remembered about files and folders between starts.
namespace ls {

std::filesystem::path samplesFolder();

/// Whether code may run from the folder that holds this layer. Trust does not reach into its subfolders.
bool isTrusted(const std::filesystem::path& layer);
void trustFolderOf(const std::filesystem::path& layer);
/// The samples are not among them, and are always trusted.
std::vector<std::filesystem::path> getTrustedDirectories();
void revokeDirectoryTrust(const std::filesystem::path& directory);

/// Fingerprints of the last plans that brought a worker down.
std::set<std::string> knownCrashes();
void setKnownCrash(const std::string& fingerprint, bool hasCrashed);

std::vector<std::filesystem::path> recentLayers();
void addRecentLayer(const std::filesystem::path& layer);

} // namespace ls
