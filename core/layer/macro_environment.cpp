#include "core/layer/macro_environment.h"

#include "core/tensor/number.h"
#include "core/text/embedded.h"
#include "core/text/format.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

using preprocessor::isAnyOf;
using preprocessor::Macro;

/// Whether our preludes, a compiler or a toolkit's header may define `name`.
bool mayBePredefined(std::string_view name) {
    static const NameSet names = [] {
        NameSet found{
            "LOOP",       "REPORT",          "APPLY_ACTIVATION", "FP16_SUPPORTED",       "FP64_SUPPORTED",
            "NUM_INPUTS", "GLOBAL_WORKSIZE", "LOCAL_WORKSIZE",   "GLOBAL_WORKSIZE_SIZE", "LOCAL_WORKSIZE_SIZE"};
        for (const char* resource : {"opencl_macros.h", "openvino.h"}) {
            const CTokens tokens = tokenizeC(embeddedKernel(resource));
            for (size_t index = 0; index < tokens.size(); ++index) {
                if (startsDirective(tokens, index, "define"))
                    found.emplace(tokens[index + 2].text);
            }
        }
        return found;
    }();
    constexpr std::array prefixes{"INPUT", "OUTPUT", "UNIT_", "TO_",   "NL_",     "ACTIVATION", "LS_",
                                  "ls_",   "cl_",    "cles_", "CL_",   "CLK_",    "FP_",        "POCL",
                                  "CUDA",  "CUB_",   "CCCL",  "_CCCL", "THRUST_", "_LP64",      "__"};
    const bool isOtherPlatform =
        isAnyOf(name, {"__APPLE__", "__ANDROID__", "__MINGW32__"}) || name.starts_with("__HIP");
    return names.contains(name) || (!isOtherPlatform && std::ranges::any_of(prefixes, [&](const char* prefix) {
               return name.starts_with(prefix);
           }));
}

} // namespace

MacroEnvironment describeMacros(const XmlElement& layer, const XmlElement& kernel,
                                const std::vector<std::string>& flags) {
    MacroEnvironment environment{preprocessor::formatMacroFlags(flags), {}};
    NameSet names;
    std::vector<std::string> prefixes;
    for (const XmlElement& element : layer.children) {
        if (element.name == "Weights" || (element.name == "Input" && element.find("count")))
            prefixes.push_back(uppered(element.find("name") ? element.value("name") : element.name) + "_");
    }
    for (const XmlElement& element : kernel.children) {
        if (element.name != "Define")
            continue;
        // OpenVINO pastes `name`, which may hold parameters and a value too.
        const std::string_view written = trimmed(element.value("name"));
        const std::string name(written.substr(0, written.find_first_of(" (")));
        const auto number = parseNumber(element.value("value"));
        if (number && isInteger(*number))
            environment.definitions += formatText("#define {} {}\n", name, formatNumber(*number));
        else if (!element.find("value") && !element.find("param") && !element.find("type"))
            environment.definitions += formatText("#define {} {}\n", written, element.value("default"));
        names.insert({name, name + "_BATCH_NUM", name + "_FEATURE_NUM"});
        prefixes.push_back(name + "_SIZE");
    }
    environment.findOther = [names = std::move(names), prefixes = std::move(prefixes)](std::string_view name) {
        const bool isOurs = names.contains(name) || std::ranges::any_of(prefixes, [&](const std::string& prefix) {
                                return name.starts_with(prefix);
                            });
        return isOurs || mayBePredefined(name) ? Macro::makeVariable() : Macro();
    };
    return environment;
}

} // namespace ls
