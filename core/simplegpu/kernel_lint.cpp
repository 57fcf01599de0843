#include "core/simplegpu/kernel_lint.h"

#include "core/layer/xml_edits.h"
#include "core/simplegpu/buffers.h"
#include "core/simplegpu/macros.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::simplegpu {
namespace {

struct FoundKernel {
    const SourcePtr& source;
    const CTokens& tokens;
    KernelDefinition definition;
    bool isConditional;

    const CToken& name() const { return tokens[definition.name]; }
};

std::vector<FoundKernel> kernelsOf(const std::vector<SourcePtr>& sources, const std::vector<CTokens>& tokens) {
    std::vector<FoundKernel> found;
    for (size_t index = 0; index < sources.size(); ++index) {
        size_t next = 0;
        int depth = 0;
        for (KernelDefinition& definition : findKernels(tokens[index])) {
            for (; next < definition.name; ++next) {
                const auto starts = [&](const char* name) { return startsDirective(tokens[index], next, name); };
                depth += starts("endif") ? -1 : starts("if") || starts("ifdef") || starts("ifndef") ? 1 : 0;
            }
            const bool isConditional = depth > 0 || tokens[index][definition.name].directive != 0;
            found.push_back({sources[index], tokens[index], std::move(definition), isConditional});
        }
    }
    return found;
}

void reportSecondKernel(Resolver& resolver, const FoundKernel& kernel, bool isAnotherLayers) {
    Diagnostic& diagnostic = resolver.result.diagnostics.emplace_back(warningAt(
        kernel.source, kernel.name().span(),
        {code::openVino,
         "only old releases allow a second kernel in a layer's sources; current ones cannot find the entry point"}));
    const size_t close = closingBracket(kernel.tokens, kernel.definition.body);
    if (isAnotherLayers || close >= kernel.tokens.size()) {
        diagnostic.notes.emplace_back(
            "give each kernel a file of its own, or put it under an #ifdef that its layer defines");
        return;
    }
    size_t first = kernel.definition.name;
    while (first > 0 && kernel.tokens[first - 1].directive == 0 && kernel.tokens[first - 1].text != ";" &&
           kernel.tokens[first - 1].text != "}")
        --first;
    const Span whole{kernel.tokens[first].offset, kernel.tokens[close].span().end};
    const std::string_view lineEnd = lineEndOf(*kernel.source);
    const bool startsLine = kernel.source->lineAround(whole.begin).begin == whole.begin;
    diagnostic.fix = Fix{"Leave it out with #if 0",
                         {whole, formatText("{2}#if 0{1}{0}{1}#endif{1}", kernel.source->text(whole), lineEnd,
                                            startsLine ? "" : lineEnd)}};
}

/// A macro or a conditional among the parameters may stand for any number of them.
bool hasPlainParameters(const FoundKernel& kernel) {
    return !kernel.isConditional &&
           std::ranges::all_of(kernel.definition.parameters, [&](const KernelDefinition::Parameter& parameter) {
               return parameter.last - parameter.first > 1 &&
                      std::none_of(&kernel.tokens[parameter.first], &kernel.tokens[parameter.last],
                                   [](const CToken& token) { return token.directive != 0 || token.text == "("; });
           });
}

Fix closeGaps(const Source& source, const std::vector<const Bound*>& arguments) {
    std::vector<TextEdit> edits;
    for (const Bound* bound : arguments) {
        if (bound)
            edits.push_back({bound->element->spanOf("arg-index"), toText(edits.size())});
    }
    return {"Number the arguments without a gap", differenceBetween(source.text(), withEdits(source.text(), edits))};
}

void checkArgumentCount(Resolver& resolver, const CustomLayer& layer, std::optional<size_t> declared) {
    const std::vector<const Bound*> arguments = argumentsOf(layer);
    const bool fits = declared.value_or(arguments.size()) == arguments.size();
    if (const auto gap = std::ranges::find(arguments, nullptr); gap != arguments.end()) {
        const Bound* next = *std::find_if(gap, arguments.end(), std::identity());
        Diagnostic& diagnostic = resolver.error(
            next->element->spanOf("arg-index"), code::argumentCount,
            "nothing binds argument {}; OpenVINO passes input 0 in its place{}", gap - arguments.begin(),
            fits ? "" : formatText(", and then fails, since the kernel takes {}", counted(*declared, "argument")));
        diagnostic.severity = fits ? Severity::Warning : Severity::Error;
        diagnostic.fix = closeGaps(*resolver.result.file->source, arguments);
    } else if (!fits) {
        resolver
            .error(layer.buffers->nameSpan, code::argumentCount, "{} takes {}, but <Buffers> binds {}",
                   layer.kernel->value("entry"), counted(*declared, "argument"), arguments.size())
            .notes.emplace_back("every argument is a buffer; a number reaches the kernel through a <Define>");
    }
}

/// `float`, `half4` and the like in a parameter whose type OpenVINO chooses.
void checkSpeltType(Resolver& resolver, const FoundKernel& kernel, const CToken& token, int tensor) {
    const std::string_view base = token.text.substr(0, token.text.find_first_of("0123456789")),
                           lanes = token.text.substr(base.size());
    const Port& port = resolver.result.ports[tensor];
    const ElementType held = resolver.scope.tensors[tensor].storage.type;
    if ((base != "float" && base != "half") || !std::ranges::all_of(lanes, isDigit) || port.element->find("type") ||
        !traits(held).isFloat)
        return;
    const bool isFloat = base == "float", isWrongNow = isFloat != (held == ElementType::F32);
    if (!isFloat && !isWrongNow)
        return;
    const std::string macro =
        macroPrefix(resolver.result, port.role == Role::Scratch ? tensorOf(nullptr, resolver.result) : tensor) +
        "_TYPE";
    Diagnostic& diagnostic = resolver.result.diagnostics.emplace_back((isFloat && isWrongNow ? errorAt : warningAt)(
        kernel.source, token.span(),
        {code::argumentType, !isFloat ? "this parameter takes half, so the layer works only in f16; in f32 it would "
                                        "read garbage, with no error from OpenVINO"
                                      : formatText("{}, so this float reads garbage there, with no error",
                                                   isWrongNow ? "OpenVINO passes f16 here"
                                                              : "OpenVINO's GPU plugin computes in f16 by default")}));
    const std::string meant = lanes.empty() ? macro : formatText("MAKE_VECTOR_TYPE({}, {})", macro, lanes);
    diagnostic.fix = Fix{"Change to " + meant, {token.span(), meant}};
}

void checkParameters(Resolver& resolver, const CustomLayer& layer, const FoundKernel* entry) {
    const bool isPlain = entry && hasPlainParameters(*entry);
    checkArgumentCount(resolver, layer, isPlain ? std::optional(entry->definition.parameters.size()) : std::nullopt);
    const std::vector<const Bound*> arguments = argumentsOf(layer);
    for (size_t index = 0;
         isPlain && entry->definition.parameters.size() == arguments.size() && index < arguments.size(); ++index) {
        const auto [first, last] = entry->definition.parameters[index];
        for (size_t token = first; token < last; ++token)
            checkSpeltType(resolver, *entry, entry->tokens[token], tensorOf(arguments[index], resolver.result));
    }
}

void checkEncoding(Resolver& resolver, const SourcePtr& source) {
    if (!hasByteOrderMark(source->path()))
        return;
    resolver.result.diagnostics
        .emplace_back(errorAt(source, source->line(1),
                              {code::badFile, "this file begins with a byte order mark, which OpenVINO hands to the "
                                              "compiler, so the build fails; save it as UTF-8 without one"}))
        .fix = Fix{"Save as UTF-8 without the mark", {}, true};
}

} // namespace

bool lintKernel(Resolver& resolver, const CustomLayer& layer, const std::vector<CTokens>& tokens,
                const NameSet& entries) {
    const std::vector<SourcePtr>& sources = resolver.result.kernelSources;
    for (const SourcePtr& source : sources) {
        if (std::ranges::count(resolver.result.kernelPaths, source->path()) > 0)
            checkEncoding(resolver, source);
    }
    const std::vector<FoundKernel> kernels = kernelsOf(sources, tokens);
    const auto entry = std::ranges::find(kernels, layer.kernel->value("entry"),
                                         [](const FoundKernel& kernel) { return kernel.name().text; });
    if (!layer.hasGaps)
        checkParameters(resolver, layer, entry == kernels.end() ? nullptr : &*entry);
    bool hasSeveral = false;
    for (const FoundKernel& kernel : kernels) {
        if (entry == kernels.end() || kernel.isConditional || kernel.name().text == entry->name().text)
            continue;
        reportSecondKernel(resolver, kernel, entries.contains(kernel.name().text));
        hasSeveral = true;
    }
    return hasSeveral;
}

} // namespace ls::simplegpu
