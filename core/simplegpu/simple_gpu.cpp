#include "core/simplegpu/simple_gpu.h"

#include "core/simplegpu/refusals.h"
#include "core/simplegpu/resolve_layer.h"
#include "core/text/strings.h"

#include <algorithm>

// A file of many layers: which one is analysed, and what is said of the others.
namespace ls {
namespace {

using simplegpu::CustomLayer;

/// Errors of the XML go to the layer that they stand in. OpenVINO's parser lets stray text pass.
void shareOutErrors(Diagnostics errors, std::vector<CustomLayer>& layers) {
    for (Diagnostic& error : errors) {
        if (error.message.ends_with("outside every element"))
            error.severity = Severity::Warning;
        const auto after = std::ranges::upper_bound(
            layers, error.span.begin + 1, {}, [](const CustomLayer& layer) { return layer.element->nameSpan.begin; });
        CustomLayer& layer = after == layers.begin() ? layers[0] : *std::prev(after);
        layer.hasGaps = layer.hasGaps || error.severity == Severity::Error;
        layer.diagnostics.push_back(std::move(error));
    }
}

Result<size_t> chooseLayer(const std::vector<CustomLayer>& layers, const std::string& wanted) {
    std::vector<size_t> usable;
    std::vector<std::string> names;
    for (size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].isReplaced)
            continue;
        if (layers[index].name == wanted && !wanted.empty())
            return index;
        usable.push_back(index);
        names.push_back(layers[index].name);
    }
    const bool isAnyReadable = std::ranges::any_of(layers, &CustomLayer::isReadable);
    if (wanted == everyLayer || (wanted.empty() && (usable.size() == 1 || !isAnyReadable)))
        return usable[0];
    if (const auto index = parseNumber(wanted);
        index && isInteger(*index) && toDouble(*index) >= 0 && toDouble(*index) < static_cast<double>(layers.size()))
        return std::get<int64_t>(*index);
    return fail(code::usage, "{}; choose one with --layer: {}",
                wanted.empty() ? "the file holds several layers" : "the file has no layer '" + wanted + "'",
                joinItems(names, ", "));
}

/// They stop OpenVINO, which loads a file as a whole, but not the work on this layer.
Diagnostics asOthersErrors(const CustomLayer& other) {
    Diagnostics diagnostics = other.diagnostics;
    std::erase_if(diagnostics, [](const Diagnostic& d) { return d.severity != Severity::Error; });
    for (Diagnostic& diagnostic : diagnostics) {
        diagnostic.severity = Severity::Warning;
        diagnostic.message =
            formatText("in {}: {}", other.name.empty() ? "another layer" : other.name, diagnostic.message);
        diagnostic.notes.emplace_back("until this is mended, OpenVINO loads no layer of this file");
    }
    return diagnostics;
}

} // namespace

Analysis analyseSimpleGpu(LayerFile document, Files& files, const Overrides& overrides) {
    std::vector<CustomLayer> layers = simplegpu::readCustomLayers(document);
    shareOutErrors(std::move(document.diagnostics), layers);
    NameSet entries;
    for (CustomLayer& layer : layers) {
        simplegpu::checkSourcesExist(document.source, layer, files);
        if (layer.kernel)
            entries.emplace(layer.kernel->value("entry"));
    }
    const auto chosen = chooseLayer(layers, overrides.layer);
    auto extra =
        std::make_shared<SimpleGpuLayer>(SimpleGpuLayer{.index = chosen ? *chosen : *chooseLayer(layers, everyLayer)});
    Analysis result =
        simplegpu::resolveLayer({document, layers[extra->index], entries, files, overrides, true}, *extra);
    if (!chosen)
        result.diagnostics = {errorAt(nullptr, {}, chosen.error())};

    bool isVpuNamed = simplegpu::isForVpu(*layers[extra->index].element);
    for (const CustomLayer& layer : layers) {
        extra->layers.push_back(
            {layer.name, layer.element->nameSpan.begin - 1, hasErrors(layer.diagnostics), layer.isReplaced});
        if (!chosen || &layer == &layers[extra->index] ||
            (simplegpu::isForVpu(*layer.element) && std::exchange(isVpuNamed, true)))
            continue;
        SimpleGpuLayer unused;
        Diagnostics found =
            overrides.layer != everyLayer ? asOthersErrors(layer)
            : layer.isReplaced
                ? layer.diagnostics
                : simplegpu::resolveLayer({document, layer, entries, files, overrides, false}, unused).diagnostics;
        std::erase_if(found, [](const Diagnostic& d) { return d.code == code::usage; });
        std::ranges::move(found, std::back_inserter(result.diagnostics));
    }
    result.simpleGpu = std::move(extra);
    return result;
}

} // namespace ls
