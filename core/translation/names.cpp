#include "core/translation/names.h"

#include "core/text/format.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace ls::translation {
namespace {

using preprocessor::isAnyOf;

std::optional<int> parseLaneCount(std::string_view digits) {
    if (digits.empty())
        return 1;
    return isAnyOf(digits, {"2", "3", "4", "8", "16"}) ? std::optional(std::stoi(std::string(digits))) : std::nullopt;
}

/// Removes a suffix such as `_rtz`, and gives its last letter; a blank stands for the default rounding.
char takeRounding(std::string_view& name) {
    if (name.size() < 4 || !isAnyOf(name.substr(name.size() - 4), {"_rte", "_rtz", "_rtp", "_rtn"}))
        return ' ';
    const char mode = name.back();
    name.remove_suffix(4);
    return mode;
}

/// The families of built-ins whose names hold types, as templates. Brackets keep the commas from splitting the
/// argument of a variable macro.
std::optional<std::string> translateFamilyName(std::string_view name) {
    const char rounding = takeRounding(name);
    if (name.starts_with("convert_")) {
        const bool saturates = name.ends_with("_sat");
        const std::string_view type = name.substr(8, name.size() - 8 - (saturates ? 4 : 0));
        if (parseTypeName(type))
            return formatText("(ls_convert<{}, {}, '{}'>)", type == "char" ? "ls_char" : type, saturates, rounding);
    }
    if (name.starts_with("as_") && parseTypeName(name.substr(3)) && rounding == ' ')
        return formatText("ls_as<{}>", name == "as_char" ? "ls_char" : name.substr(3));
    const size_t stemLength = name.find_last_not_of("0123456789") + 1;
    const std::string_view stem = name.substr(0, stemLength);
    const auto laneCount = parseLaneCount(name.substr(stemLength));
    if (!laneCount)
        return std::nullopt;
    const int stride = *laneCount == 3 && stem.contains("a_") ? 4 : *laneCount;
    if (isAnyOf(stem, {"vstore_half", "vstorea_half"}))
        return formatText("(ls_vstore_half<{}, {}, '{}'>)", *laneCount, stride, rounding);
    if (isAnyOf(stem, {"vload_half", "vloada_half"}) && rounding == ' ')
        return formatText("(ls_vload_half<{}, {}>)", *laneCount, stride);
    if (isAnyOf(stem, {"vload", "vstore"}) && *laneCount > 1 && rounding == ' ')
        return formatText("ls_{}<{}>", stem, *laneCount);
    return std::nullopt;
}

bool isUnsupportedKeyword(std::string_view name) {
    return isAnyOf(name, {"sampler_t",   "event_t",         "image1d_t",       "image1d_array_t", "image1d_buffer_t",
                          "image2d_t",   "image2d_array_t", "image2d_depth_t", "image3d_t",       "queue_t",
                          "clk_event_t", "atomic_int",      "atomic_uint",     "atomic_float",    "atomic_flag",
                          "__generic",   "__typeof__",      "__typeof",        "_Generic",        "__auto_type",
                          "_Complex"});
}

bool isUnsupportedFunction(std::string_view name) {
    constexpr std::array prefixes{"read_image",     "write_image",  "get_image_", "sub_group_",
                                  "get_sub_group_", "work_group_",  "intel_",     "atomic_fetch_",
                                  "atomic_load",    "atomic_store", "amd_",       "async_work_group"};
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); }) ||
           isAnyOf(name, {"typeof", "wait_group_events", "get_num_sub_groups", "get_max_sub_group_size", "ctz",
                          "get_global_linear_id", "get_local_linear_id", "get_enqueued_local_size", "enqueue_kernel"});
}

void translateName(Rewriter& rewriter, size_t index, const Declarations& declarations) {
    static const std::map<std::string_view, std::string_view> keywords{{"restrict", "__restrict__"},
                                                                       {"__restrict", "__restrict__"},
                                                                       {"register", ""},
                                                                       {"_Bool", "bool"},
                                                                       {"_Static_assert", "static_assert"},
                                                                       {"_Alignof", "alignof"},
                                                                       {"__alignof__", "alignof"},
                                                                       {"__inline__", "inline"},
                                                                       {"__inline", "inline"},
                                                                       {"_Alignas", "alignas"}};
    const std::string_view name = rewriter.getText(index);
    const bool isBuiltInCall = rewriter.getText(index + 1) == "(" && !declarations.functionNames.contains(name);
    if (isUnsupportedKeyword(name) || (isBuiltInCall && isUnsupportedFunction(name)))
        rewriter.refuse(index, formatText("'{}'", name));
    else if (isAnyOf(stripUnderscores(name), {"kernel", "global", "local", "private"}))
        rewriter.replace(index, "");
    else if (const auto keyword = keywords.find(name); keyword != keywords.end())
        rewriter.replace(index, std::string(keyword->second));
    else if (auto translated = isBuiltInCall ? translateFamilyName(name) : std::nullopt)
        rewriter.replace(index, std::move(*translated));
    else if (std::string escaped = escapeKeyword(name);
             escaped != name && !isAnyOf(rewriter.getText(index - 1), {"struct", "union", "enum"}))
        rewriter.replace(index, std::move(escaped));
}

void translateNumber(Rewriter& rewriter, size_t index, bool hasFloatConstants) {
    const std::string text = lowered(rewriter.getText(index));
    const bool isFloat = text.find_first_of(text.starts_with("0x") ? "p" : ".e") != std::string::npos;
    if (isFloat && text.ends_with('h'))
        rewriter.replace(index, formatText("half({})", text.substr(0, text.size() - 1)));
    else if (isFloat && text.ends_with('l'))
        rewriter.refuse(index, "a literal of the reserved type 'long double'");
    else if (isFloat && hasFloatConstants && !text.ends_with('f'))
        rewriter.replace(index, text + "f");
    else if (text.contains("ll")) // OpenCL compilers give `long long` 128 bits
        rewriter.replace(index, formatText("(({}__int128){})", text.contains('u') ? "unsigned " : "", text));
}

/// OpenCL's `%v4f` prints a vector, and `%hlf` belongs to it.
bool hasVectorFormat(std::string_view format) {
    for (size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
        at = std::min(format.find_first_not_of("-+ #.0123456789", at + 1), format.size() - 1);
        if (format[at] == 'v')
            return true;
    }
    return false;
}

} // namespace

std::optional<TypeName> parseTypeName(std::string_view name) {
    const std::string_view element = name.substr(0, name.find_last_not_of("0123456789") + 1);
    if (!isAnyOf(element,
                 {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}))
        return std::nullopt;
    return parseLaneCount(name.substr(element.size())).transform([&](int count) { return TypeName{element, count}; });
}

std::string_view stripUnderscores(std::string_view word) {
    return word.starts_with("__") ? word.substr(2) : word;
}

std::string escapeKeyword(std::string_view name) {
    const bool isKeyword =
        isAnyOf(name, {"and",       "and_eq",    "bitand",   "bitor",    "catch",    "class",    "compl",  "concept",
                       "consteval", "constinit", "decltype", "delete",   "explicit", "export",   "friend", "mutable",
                       "namespace", "new",       "noexcept", "not",      "not_eq",   "operator", "or",     "or_eq",
                       "protected", "public",    "requires", "template", "this",     "throw",    "try",    "typeid",
                       "typename",  "using",     "virtual",  "xor",      "xor_eq"});
    return (isKeyword ? "ls_name_" : "") + std::string(name);
}

std::vector<std::string> listBuiltInInfixes(std::string_view prefix, std::string_view suffix) {
    if (prefix == "s" || prefix == "S")
        return {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    const std::string name = std::string(prefix) + "4";
    if (parseTypeName(name) || translateFamilyName(name) || suffix.starts_with("_sat") || suffix.starts_with("_rt"))
        return {"2", "3", "4", "8", "16"};
    return {};
}

bool canStartOperand(const Rewriter& rewriter, size_t open) {
    return !rewriter.isName(open - 1) || rewriter.hasDirectiveBetween(open - 1, open) ||
           isAnyOf(rewriter.getText(open - 1), {"return", "else", "do", "case"});
}

bool translatePragmas(Rewriter& rewriter) {
    bool allowsContraction = true;
    const auto isForOpenCl = [&](std::string_view text) {
        const std::string words = lowered(text);
        const bool isAboutContraction = words.contains("contract");
        allowsContraction = allowsContraction && !(isAboutContraction && words.contains("off"));
        return isAboutContraction || text.contains("OPENCL") || text.contains("clang");
    };
    for (Rewriter::Directive& directive : rewriter.directives) {
        if (directive.token.text.starts_with("#pragma") && isForOpenCl(directive.token.text))
            directive.token.text = {};
    }
    for (size_t index = 0; index + 3 < rewriter.size(); ++index) {
        if (rewriter.getText(index) == "_Pragma" && isForOpenCl(rewriter.getText(index + 2)))
            rewriter.addCopy({index, index + 4, rewriter.size()});
    }
    return allowsContraction;
}

void translateNames(Rewriter& rewriter, const Declarations& declarations, bool hasFloatConstants) {
    for (size_t index = 0, printfEnd = 0; index < rewriter.size(); ++index) {
        const preprocessor::Token& token = rewriter.tokens()[index];
        if (token.text == "printf")
            printfEnd = rewriter.getPartner(index + 1);
        if (token.isName())
            translateName(rewriter, index, declarations);
        else if (token.kind == CToken::Kind::Number)
            translateNumber(rewriter, index, hasFloatConstants);
        else if (token.text.starts_with('\'')) // an int in C, and signed in OpenCL C
            rewriter.replace(index, formatText("ls_character({})", token.text));
        else if (index < printfEnd && token.text.starts_with('"') && hasVectorFormat(token.text))
            rewriter.refuse(index, "printf's '%v' format");
    }
}

} // namespace ls::translation
