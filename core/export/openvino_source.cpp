#include "core/export/openvino_kernel.h"

#include "core/text/strings.h"

#include <algorithm>

// The changes to a kernel's source text that OpenVINO needs.
namespace ls {
namespace {

/// Its directives stay, since later code may rely on them.
void eraseKernel(const CTokens& tokens, const KernelDefinition& kernel, std::vector<TextEdit>& edits) {
    size_t first = kernel.name;
    while (!tokens[first].text.ends_with("kernel") || first == kernel.name)
        --first;
    const size_t last = std::min(closingBracket(tokens, kernel.body), tokens.size() - 1);
    for (size_t i = first; i <= last; ++i) {
        if (tokens[i].directive != 0)
            continue;
        if (i > first && tokens[i - 1].directive == 0)
            edits.back().span.end = tokens[i].span().end;
        else
            edits.push_back({tokens[i].span(), ""});
    }
}

/// The work-item functions then read `ls_turn`, so every function of the source is passed it.
std::string passTurnToFunctions(const CTokens& tokens, const std::vector<KernelDefinition>& kernels,
                                std::vector<TextEdit>& edits) {
    std::set<std::string> macros;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].directive == 0 && (tokens[i].text == "{" || tokens[i].text == "("))
            i = closingBracket(tokens, i);
        if (i + 1 >= tokens.size() || tokens[i].directive != 0 || !tokens[i].isName() || tokens[i + 1].text != "(" ||
            tokens[i].text.starts_with("__") || std::ranges::count(kernels, i, &KernelDefinition::name) > 0)
            continue;
        const size_t close = closingBracket(tokens, i + 1);
        if (textAt(tokens, close + 1) != "{" || textAt(tokens, i - 1) == "typedef")
            continue;
        const bool takesNone = close == i + 2 || (close == i + 3 && tokens[i + 2].text == "void");
        edits.push_back({{tokens[i].offset, takesNone ? tokens[close].offset : tokens[i + 1].span().end},
                         formatText("ls_turn_{}(long ls_turn{}", tokens[i].text, takesNone ? "" : ", ")});
        macros.insert(
            formatText("#define {0}(...) ls_turn_{0}(ls_turn{1})\n", tokens[i].text, takesNone ? "" : ", __VA_ARGS__"));
    }
    return joinItems(macros, "");
}

bool rewriteDefinition(const CTokens& tokens, const KernelDefinition& kernel, const KernelRewrite& rewrite,
                       std::vector<TextEdit>& edits) {
    const size_t close = closingBracket(tokens, kernel.name + 1), end = closingBracket(tokens, kernel.body);
    std::vector<CTokens> declared;
    declared.reserve(kernel.parameters.size());
    for (const auto& [first, last] : kernel.parameters)
        declared.emplace_back(&tokens[first], &tokens[last]);
    const bool isPlain = std::all_of(&tokens[kernel.name], &tokens[kernel.body],
                                     [](const CToken& token) { return token.directive == 0; });
    const auto prologue = isPlain && end < tokens.size() ? rewrite.prologue(declared) : std::nullopt;
    if (!prologue)
        return false;
    const bool hasBarrier = std::ranges::count(tokens, "barrier", &CToken::text) > 0;
    edits.push_back({{tokens[kernel.name + 1].span().end, tokens[close].offset}, rewrite.parameters});
    edits.push_back(
        {tokens[kernel.body].span(), rewrite.loopsOverGroups
                                         ? "{\n    LS_BEGIN_TURN\n#define return goto ls_end_turn" + *prologue + "\n"
                                         : "{" + *prologue + "\n"});
    if (rewrite.loopsOverGroups)
        edits.push_back({tokens[end].span(), formatText("\n#undef return\n    LS_END_TURN({})\n}}",
                                                        hasBarrier ? "barrier(CLK_LOCAL_MEM_FENCE)" : "")});
    return true;
}

} // namespace

std::optional<std::string> rewriteKernel(const std::string& source, const KernelRewrite& rewrite) {
    const CTokens tokens = tokenizeC(source);
    const std::vector<KernelDefinition> kernels = findKernels(tokens);
    std::vector<TextEdit> edits;
    bool isFound = false;
    for (const KernelDefinition& kernel : kernels) {
        if (tokens[kernel.name].directive != 0)
            return std::nullopt;
        if (tokens[kernel.name].text != rewrite.entry)
            eraseKernel(tokens, kernel, edits);
        else if (!(isFound = rewriteDefinition(tokens, kernel, rewrite, edits)))
            return std::nullopt;
    }
    const std::string macros = rewrite.loopsOverGroups ? passTurnToFunctions(tokens, kernels, edits) : "";
    for (size_t i = 0; i < tokens.size(); ++i) { // the lines that these name are gone
        if (startsDirective(tokens, i, "line"))
            edits.push_back({{tokens[i].offset, std::min(source.find('\n', tokens[i].offset) + 1, source.size())}, ""});
    }
    return isFound ? std::optional(macros + withEdits(source, edits)) : std::nullopt;
}

} // namespace ls
