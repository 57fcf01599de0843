#include "core/device/cuda/signature.h"

#include "core/text/strings.h"

#include <cxxabi.h>

#include <memory>

namespace ls {
namespace {

std::vector<std::string_view> splitParameters(std::string_view list) {
    std::vector<std::string_view> parameters;
    int depth = 0;
    for (size_t i = 0, begin = 0; i < list.size() && depth >= 0; ++i) {
        depth += list[i] == '<' || list[i] == '(' ? 1 : list[i] == '>' || list[i] == ')' ? -1 : 0;
        if ((depth < 0 || (depth == 0 && list[i] == ',')) && i > begin) {
            parameters.push_back(trimmed(list.substr(begin, i - begin)));
            begin = i + 1;
        }
    }
    return parameters;
}

KernelParameter parseParameter(std::string_view spelling) {
    using Kind = KernelParameter::Kind;
    KernelParameter parameter{
        .typeName = replaced(replaced(replaced(spelling, "ls_builtin::", ""), "user::", ""), "ls_tag_", "")};
    if (parameter.typeName == "ls_local_pointer")
        return {.kind = Kind::Local, .typeName = "local pointer"};
    parameter.kind = spelling.ends_with('*') ? Kind::Buffer : Kind::Scalar;
    parameter.isConst = spelling.find(" const") != std::string_view::npos;
    std::string element = replaced(replaced(parameter.typeName, " const", ""), " volatile", "");
    if (parameter.kind == Kind::Buffer)
        element.pop_back();
    constexpr std::string_view vector = "ls_vec<";
    if (parameter.kind == Kind::Buffer && element.starts_with(vector))
        element = element.substr(vector.size(), element.find(',') - vector.size());
    parameter.type = elementTypeOfC(element);
    const bool isVector = isDigit(element.back()) && !element.ends_with("f16") && !element.ends_with("float16");
    if (parameter.kind == Kind::Scalar && isVector)
        parameter.type.reset();
    return parameter;
}

} // namespace

std::vector<KernelParameter> parseMangledSignature(const char* mangled) {
    const std::unique_ptr<char, void (*)(void*)> demangled(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                           std::free);
    const std::string_view text = demangled ? demangled.get() : "";
    constexpr std::string_view opening = "(*)(";
    const size_t start = text.find(opening);
    std::vector<KernelParameter> parameters;
    for (const std::string_view spelling :
         splitParameters(start == std::string_view::npos ? "" : text.substr(start + opening.size())))
        parameters.push_back(parseParameter(spelling));
    return parameters;
}

} // namespace ls
