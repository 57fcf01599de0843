#include "core/layer/analysis.h"

#include "core/expr/budget.h"
#include "core/layer/resolver.h"
#include "core/simplegpu/simple_gpu.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

constexpr size_t mostDiagnostics = 200;

void resolveReference(Resolver& resolver, const XmlElement& element) {
    if (resolver.result.reference)
        resolver.error(element.nameSpan, code::duplicate, "a layer has one <Reference>");
    Reference& reference = resolver.result.reference.emplace(Reference{&element});
    if (element.find("source"))
        reference.source =
            resolver.orError(element.spanOf("source"), resolver.files->text(resolver.pathOf(element.value("source"))))
                .value_or(nullptr);
    for (const auto& [tolerance, value] : {std::pair("rtol", &reference.rtol), {"atol", &reference.atol}}) {
        const auto number = parseNumber(element.value(tolerance));
        if (element.find(tolerance) && !(number && toDouble(*number) >= 0))
            resolver.error(element.spanOf(tolerance), code::badValue, "{} must be a number, 0 or more", tolerance);
        else if (number)
            *value = toDouble(*number);
    }
}

void resolveLayer(Resolver& resolver) {
    Analysis& result = resolver.result;
    if (!result.overrides.outputShapes.empty())
        resolver.usageError("--output-shape is for SimpleGPU files; this layer infers its own");
    resolveHeading(resolver);
    resolveSettings(resolver);
    declareTensors(resolver);
    if (result.scope.outputs.empty() && !result.file->hasGaps)
        resolver.error(resolver.layer().nameSpan, code::incomplete, "a layer needs an <Output>");
    resolveInputShapes(resolver);
    const bool requirementsHold = resolveShapes(resolver);
    if (const auto flops = requirementsHold ? resolver.evaluateNumber(resolver.layer(), "flops") : std::nullopt)
        result.flops = toDouble(*flops);
    resolveKernels(resolver, requirementsHold ? std::optional(resolveContents(resolver)) : std::nullopt);
}

/// Expressions past a failed Require have no values, but their trees can be drawn and their syntax errors stand.
void addUnevaluated(Analysis& result, const XmlElement& element, const std::set<const XmlAttribute*>& evaluated) {
    for (const XmlAttribute& attribute : element.attributes) {
        if (!attribute.tree || evaluated.contains(&attribute))
            continue;
        result.expressions.push_back(
            {&element, &attribute, {std::vector<Trace::Step>(attribute.tree->nodes.size()), {}}, {}});
        if (attribute.tree->error)
            result.diagnostics.push_back(*attribute.tree->error);
    }
    for (const XmlElement& child : element.children)
        addUnevaluated(result, child, evaluated);
}

/// One mistake, one diagnostic: drops repeats, and what only follows from XML that had to be guessed at.
void tidyDiagnostics(Analysis& result) {
    const LayerFile& file = *result.file;
    std::erase_if(result.diagnostics, [&](const Diagnostic& d) {
        return d.source == file.source && d.code != code::xmlSyntax && d.code != code::tooLarge &&
               std::ranges::any_of(file.guessedLines, [&](Span line) { return line.touches(d.span.begin); });
    });
    const auto key = [&](const Diagnostic& d) {
        return std::tuple<bool, size_t, const std::string&>(d.source != file.source, d.span.begin, d.message);
    };
    std::ranges::stable_sort(result.diagnostics, {}, key);
    const auto isRepeat = [&](const Diagnostic& a, const Diagnostic& b) { return key(a) == key(b); };
    result.diagnostics.erase(std::unique(result.diagnostics.begin(), result.diagnostics.end(), isRepeat),
                             result.diagnostics.end());
    if (hasErrors(result.diagnostics))
        result.plan.reset();
    if (result.diagnostics.size() > mostDiagnostics) {
        std::ranges::stable_sort(result.diagnostics, {}, &Diagnostic::severity);
        result.diagnostics.resize(mostDiagnostics);
    }
}

void resolveFile(Analysis& result, LayerFile file, Files& files) {
    if (!file.customLayers.empty()) {
        result = analyseSimpleGpu(std::move(file), files, result.overrides);
        return;
    }
    result.file = std::make_shared<LayerFile>(std::move(file));
    result.diagnostics = result.file->diagnostics;
    if (result.file->root) {
        Resolver resolver(result, &files);
        resolveLayer(resolver);
        completeExpressions(result);
        result.scope.suggests = true;
    }
}

/// An analysis that was unwound is inconsistent, so only its name and its first diagnostics are kept.
void discardResults(Analysis& result, const SourcePtr& source, Diagnostic cause) {
    if (result.file)
        tidyDiagnostics(result);
    Analysis refused{.file = std::make_shared<LayerFile>(LayerFile{.source = source}),
                     .overrides = std::move(result.overrides),
                     .diagnostics = std::move(result.diagnostics),
                     .name = std::move(result.name)};
    refused.diagnostics.resize(std::min(refused.diagnostics.size(), mostDiagnostics - 1));
    refused.diagnostics.push_back(std::move(cause));
    result = std::move(refused);
}

} // namespace

void resolveHeading(Resolver& resolver) {
    if (const std::string_view name = resolver.layer().value("name"); !name.empty())
        resolver.result.name = singleSpaced(name);
    for (const XmlElement& element : resolver.layer().children) {
        if (element.name == "Description")
            resolver.result.description = singleSpaced(element.text);
        else if (element.name == "Reference")
            resolveReference(resolver, element);
    }
}

void completeExpressions(Analysis& result) {
    std::set<const XmlAttribute*> evaluated;
    for (const Expression& expression : result.expressions)
        evaluated.insert(expression.attribute);
    addUnevaluated(result, *result.file->root, evaluated);
    std::ranges::sort(result.expressions, {}, [](const Expression& e) { return e.attribute->span.begin; });
}

const Expression* Analysis::expressionAt(size_t offset) const {
    auto found =
        std::ranges::find_if(expressions, [&](const Expression& e) { return e.attribute->span.touches(offset); });
    if (found == expressions.end()) {
        found = std::ranges::find_if(expressions, [&](const Expression& e) {
            const Span tag = e.element->tagSpan();
            return Span{file->source->lineAround(tag.begin).begin, file->source->lineAround(tag.end).end}.touches(
                offset);
        });
    }
    return found == expressions.end() ? nullptr : &*found;
}

std::optional<int> Analysis::findTensor(Role role, std::string_view indexOrName) const {
    int position = 0;
    for (int index = 0; index < std::ssize(ports); ++index) {
        if (ports[index].role == role &&
            (toText(position++) == indexOrName || scope.tensors[index].name == indexOrName))
            return index;
    }
    return std::nullopt;
}

Analysis analyse(const std::filesystem::path& layerPath, Files& files, const Overrides& overrides) {
    Analysis result{.overrides = overrides, .name = layerPath.stem().string()};
    if (result.name == "layer")
        result.name = std::filesystem::absolute(layerPath).lexically_normal().parent_path().filename().string();
    const auto source = files.text(layerPath);
    if (!source) {
        result.file = std::make_shared<LayerFile>(LayerFile{.source = std::make_shared<Source>(layerPath, "")});
        result.diagnostics.push_back(errorAt(result.file->source, {}, source.error()));
        return result;
    }
    if (auto exceeded =
            runWithBudget("layer", maxLayerItems, [&] { resolveFile(result, readLayerFile(*source), files); }))
        discardResults(result, *source, std::move(*exceeded));
    tidyDiagnostics(result);
    return result;
}

} // namespace ls
