#include "core/export/carried_files.h"

#include <algorithm>

namespace ls {
namespace {

std::filesystem::path resolveLinks(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::path resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : resolved;
}

} // namespace

void CarriedFiles::addFile(CarriedFile::Kind kind, const std::filesystem::path& path, const std::string& destination) {
    const auto getSortKey = [](const CarriedFile& file) { return std::tie(file.kind, file.path); };
    const CarriedFile added{kind, resolveLinks(path), {}};
    auto position = std::ranges::lower_bound(files_, getSortKey(added), {}, getSortKey);
    if (position == files_.end() || getSortKey(*position) != getSortKey(added))
        position = files_.insert(position, added);
    position->destinations.insert(destination);
}

void CarriedFiles::addKernelSources(const Analysis& analysis, const std::string& destination) {
    for (const SourcePtr& source : analysis.kernelSources)
        addFile(source == analysis.kernelSources.front() ? CarriedFile::Kind::Kernel : CarriedFile::Kind::Include,
                source->path(), destination);
}

void CarriedFiles::addTensorData(const Analysis& analysis, int tensorIndex, const std::string& destination) {
    const Buffer& buffer = analysis.plan->buffers[tensorIndex];
    const auto* data = std::get_if<HostData>(&buffer.contents);
    if (data && !analysis.recipes.at(data->key).file.empty())
        addFile(buffer.role == Role::Weights ? CarriedFile::Kind::Weights : CarriedFile::Kind::Input,
                analysis.recipes.at(data->key).file, destination);
}

std::vector<std::string> removeIncludeFlags(std::vector<std::string> flags) {
    for (auto flag = flags.begin(); flag != flags.end();) {
        const bool hasSeparateValue = *flag == "-I" && flag + 1 != flags.end();
        flag = flag->starts_with("-I") ? flags.erase(flag, flag + (hasSeparateValue ? 2 : 1)) : flag + 1;
    }
    return flags;
}

std::string describeCarriedFile(const CarriedFile& file, const std::filesystem::path& layerPath) {
    constexpr std::array descriptions{"kernel source", "included file", "weights", "input data", "imported node"};
    constexpr size_t maxDestinationCount = 3;
    const std::filesystem::path relative = file.path.lexically_proximate(resolveLinks(layerPath.parent_path() / "."));
    const std::string destinations =
        file.destinations.size() <= maxDestinationCount
            ? joinItems(file.destinations, ", ")
            : formatText("{} and {} other files", *file.destinations.begin(), file.destinations.size() - 1);
    return formatText("{}: {}, in {}", (relative.native().starts_with("../../") ? file.path : relative).string(),
                      descriptions.at(std::to_underlying(file.kind)), destinations);
}

} // namespace ls
