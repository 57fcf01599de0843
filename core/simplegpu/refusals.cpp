#include "core/simplegpu/refusals.h"

#include "core/layer/xml_edits.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::simplegpu {
namespace {

void collect(const XmlElement& element, std::string_view name, std::vector<const XmlElement*>& found) {
    if (element.name == name)
        found.push_back(&element);
    for (const XmlElement& child : element.children)
        collect(child, name, found);
}

/// The same name, entry, tensors and work sizes. The user still has to bring the OpenCL source.
std::string asSimpleGpu(const XmlElement& layer) {
    const auto all = [&](std::string_view name) {
        std::vector<const XmlElement*> found;
        collect(layer, name, found);
        return found;
    };
    const auto first = [&](std::string_view name, std::string_view attribute) {
        const auto found = all(name);
        return escapedForXml(found.empty() ? "" : found[0]->value(attribute));
    };
    std::string text = formatText("<CustomLayer name=\"{}\" type=\"SimpleGPU\" version=\"1\">\n"
                                  "  <Kernel entry=\"{}\">\n    <Source filename=\"{}\"/>\n  </Kernel>\n  <Buffers>\n",
                                  escapedForXml(layer.value("name")), first("Kernel", "entry"),
                                  std::filesystem::path(first("Source", "filename")).replace_extension(".cl").string());
    int argument = 0;
    for (const XmlElement* tensor : all("Tensor")) {
        if (tensor->value("type") == "input" || tensor->value("type") == "output")
            text += formatText("    <Tensor arg-index=\"{}\" type=\"{}\" port-index=\"{}\" format=\"{}\"/>\n",
                               argument++, tensor->value("type"), escapedForXml(tensor->value("port-index")),
                               escapedForXml(tensor->find("format") ? tensor->value("format") : "BFYX"));
    }
    return text + formatText("  </Buffers>\n  <WorkSizes dim=\"{}\" global=\"{}\" local=\"{}\"/>\n</CustomLayer>",
                             replaced(first("WorkSizes", "dim"), "output,0", "output"), first("WorkSizes", "global"),
                             first("WorkSizes", "local"));
}

} // namespace

bool isForVpu(const XmlElement& layer) {
    return layer.value("type") == "MVCL";
}

void unwrapLayers(LayerFile& file) {
    XmlElement& wrapper = file.customLayers[0];
    if (file.customLayers.size() > 1 || sameIgnoringCase(wrapper.name, "CustomLayer"))
        return;
    const Source& source = *file.source;
    const Span inside{extentOf(source, wrapper.children.front()).begin, extentOf(source, wrapper.children.back()).end};
    Diagnostic& diagnostic = file.diagnostics.emplace_back(errorAt(
        file.source, wrapper.nameSpan,
        {code::unknownName,
         formatText("OpenVINO refuses <{}>: each <CustomLayer> stands at the top level, with no root around them",
                    wrapper.name)}));
    diagnostic.fix =
        Fix{formatText("Remove <{}>", wrapper.name), {extentOf(source, wrapper), std::string(source.text(inside))}};
    std::vector<XmlElement> layers = std::move(wrapper.children);
    file.customLayers = std::move(layers);
}

std::optional<Diagnostic> refusalOfLayer(const SourcePtr& source, const XmlElement& element) {
    Diagnostic diagnostic;
    if (element.name != "CustomLayer") {
        diagnostic =
            errorAt(source, element.nameSpan,
                    {code::unknownName, formatText("OpenVINO takes only <CustomLayer> here, not <{}>", element.name)});
        if (nearest(lowered(element.name), {"customlayer"}) || sameIgnoringCase(element.name, "CustomLayer"))
            diagnostic.fix = Fix{"Change to CustomLayer", renameElement(*source, element, "CustomLayer")};
    } else if (isForVpu(element)) {
        diagnostic = errorAt(source, element.spanOf("type"),
                             {code::unsupportedType, "MVCL is the dialect of the Myriad VPU, which names binaries; "
                                                     "neither OpenVINO's GPU plugin nor Layersmith runs it"});
        diagnostic.fix = Fix{"Start a SimpleGPU layer from it", {extentOf(*source, element), asSimpleGpu(element)}};
    } else if (!element.value("version").empty() && element.find("version")->value.text != "1") {
        diagnostic = errorAt(source, element.spanOf("version"),
                             {code::version, formatText("OpenVINO reads only version 1, not '{}'",
                                                        element.find("version")->value.text)});
        diagnostic.fix = Fix{"Change to 1", {element.spanOf("version"), "1"}};
    } else {
        return std::nullopt;
    }
    return diagnostic;
}

} // namespace ls::simplegpu
