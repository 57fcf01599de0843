#include "core/device/cuda/precompiled_header.h"

#include "core/text/format.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>

namespace ls {
namespace {

/// Open descriptors by key. One of -1 stands for a header that could not be made.
std::map<std::string, int>& precompiledFiles() {
    static std::map<std::string, int> files;
    return files;
}

} // namespace

std::string leadingHeaders(const CTokens& tokens) {
    std::string lines;
    int depth = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].text.starts_with("__CUDA_NO_") || tokens[i].text.starts_with("CUDA_NO_"))
            return {};
        const auto starts = [&](std::string_view name) { return startsDirective(tokens, i, name); };
        depth += starts("if") || starts("ifdef") || starts("ifndef") ? 1 : starts("endif") ? -1 : 0;
        const std::string_view header = textAt(tokens, i + 3);
        if (depth == 0 && starts("include") && (header == "cuda_fp16" || header == "cuda_bf16"))
            lines += formatText("#include <{}.h>\n", header);
    }
    return lines.empty() ? lines : lines + "#pragma nv_hdrstop\n";
}

PrecompiledHeader::PrecompiledHeader(std::string key) : key_(std::move(key)) {
    constexpr size_t mostFiles = 8;
    const auto known = precompiledFiles().find(key_);
    if (known != precompiledFiles().end()) {
        option = known->second < 0 ? "" : formatText("--use-pch=/proc/self/fd/{}", known->second);
        return;
    }
    std::error_code error;
    std::string pattern = std::filesystem::temp_directory_path(error) / "layersmith-XXXXXX";
    if (precompiledFiles().size() < mostFiles && mkdtemp(pattern.data())) {
        folder_ = pattern;
        option = "--create-pch=" + (folder_ / "header").string();
    }
}

PrecompiledHeader::~PrecompiledHeader() {
    if (folder_.empty())
        return;
    precompiledFiles()[key_] = open((folder_ / "header").c_str(), O_RDONLY | O_CLOEXEC);
    std::error_code error;
    std::filesystem::remove_all(folder_, error);
}

} // namespace ls
