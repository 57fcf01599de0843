#include "core/assist/kernel_text.h"

#include "core/layer/real_path.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::assist {

KernelText::KernelText(SourcePtr text)
    : source(std::move(text)), tokens(tokenizeC(source->text())), kernels(findKernels(tokens)) {
    for (size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index].directive != 0 || !tokens[index].isName() || textAt(tokens, index + 1) != "(")
            continue;
        const size_t body = closingBracket(tokens, index + 1) + 1;
        if (textAt(tokens, body) == "{")
            index =
                functions.emplace_back(Function{index, std::min(closingBracket(tokens, body), tokens.size() - 1)}).last;
    }
}

std::optional<size_t> KernelText::tokenAt(size_t offset) const {
    std::optional<size_t> found;
    for (size_t index = 0; index < tokens.size() && tokens[index].offset <= offset; ++index) {
        if (tokens[index].span().touches(offset) && (!found || tokens[index].kind != CToken::Kind::Symbol))
            found = index;
    }
    return found;
}

std::optional<KernelText::Function> KernelText::functionAround(size_t token) const {
    const auto found =
        std::ranges::find_if(functions, [&](const Function& f) { return f.name < token && token <= f.last; });
    return found == functions.end() ? std::nullopt : std::optional(*found);
}

const KernelDefinition* KernelText::kernelOf(const Function& function) const {
    const auto found = std::ranges::find(kernels, function.name, &KernelDefinition::name);
    return found == kernels.end() ? nullptr : &*found;
}

bool KernelText::isFree(size_t token, std::string_view name) const {
    const std::string_view before = textAt(tokens, token - 1);
    return tokens[token].isName() && tokens[token].text == name && before != "." && before != "->" &&
           !startsDirective(tokens, token - 1, name);
}

bool KernelText::declares(size_t token) const {
    size_t type = token - 1;
    while (textAt(tokens, type) == "*" || textAt(tokens, type) == "&")
        --type;
    const std::string_view before = textAt(tokens, type), after = textAt(tokens, token + 1);
    if (before == ",") // the second of `int a = 0, b = 1;`
        return after == "=" || after == ";";
    if (!isName(before) || before == "return" || before == "else" || before == "case")
        return false;
    if (tokens[type].directive != 0 && startsDirective(tokens, type - 1, before))
        return before == "define";
    // A product of two names looks like a pointer, but for what stands before it.
    const std::string_view lead = textAt(tokens, type - 1);
    return type == token - 1 || (isName(lead) && lead != "return") || lead == ";" || lead == "{" || lead.empty() ||
           before.ends_with("_TYPE") || before == "float" || before == "int";
}

std::optional<size_t> KernelText::declarationOf(std::string_view name, std::optional<size_t> from) const {
    const auto function = from ? functionAround(*from) : std::nullopt;
    for (size_t index = from.value_or(0); function && index > function->name; --index) {
        if (isFree(index, name) && declares(index))
            return index;
    }
    for (size_t index = 0; index < tokens.size(); ++index) {
        if (isFree(index, name) && declares(index) && (tokens[index].directive != 0 || !functionAround(index)))
            return index;
    }
    return std::nullopt;
}

size_t KernelText::nameOf(const KernelDefinition::Parameter& parameter) const {
    size_t index = parameter.last - 1;
    while (index > parameter.first && !tokens[index].isName())
        --index;
    return index;
}

std::vector<KernelText> kernelTextsOf(const Caret& caret) {
    std::vector<std::filesystem::path> paths = caret.analysis.kernelPaths;
    for (const SourcePtr& source : caret.analysis.kernelSources)
        paths.push_back(source->path());
    if (!caret.isInXml() && !caret.isInPython())
        paths.insert(paths.begin(), caret.source->path());
    std::vector<KernelText> texts;
    std::set<std::filesystem::path> seen;
    for (const std::filesystem::path& path : paths) {
        const auto source = caret.files.text(path);
        if (source && path.extension() != ".ptx" && seen.insert(getRealPath(path)).second)
            texts.emplace_back(*source);
    }
    return texts;
}

std::vector<const XmlAttribute*> callsOf(const Analysis& analysis, const std::filesystem::path& file,
                                         std::string_view entry) {
    std::vector<const XmlAttribute*> calls;
    if (!analysis.file->root || analysis.simpleGpu)
        return calls;
    for (const XmlElement& kernel : analysis.file->root->children) {
        const auto source = (analysis.file->source->path().parent_path() / kernel.value("source")).lexically_normal();
        if (kernel.name != "Kernel" || (source != file && getRealPath(source) != getRealPath(file)))
            continue;
        for (const XmlElement& launch : kernel.children) {
            const XmlAttribute* call = launch.find("call");
            if (call && call->tree->nodes.back().kind == Node::Kind::Call && call->tree->nodes.back().name == entry)
                calls.push_back(call);
        }
    }
    return calls;
}

} // namespace ls::assist
