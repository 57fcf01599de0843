#include "core/layer/edits.h"

#include "core/layer/xml_edits.h"
#include "core/text/strings.h"

namespace ls {
namespace {

/// A new element after `model`, with the same line break and indent before it.
TextEdit elementAfter(const Source& source, const XmlElement& model, std::string_view tag) {
    const Span whole = extentOf(source, model);
    const std::string_view text = source.text();
    size_t begin = whole.begin;
    while (begin > 0 && isBlank(text[begin - 1]) && (text[begin] != '\n' || text[begin - 1] == '\r'))
        --begin;
    return {{whole.end, whole.end}, formatText("{}<{}/>", source.text({begin, whole.begin}), tag)};
}

} // namespace

std::vector<TextEdit> editsForInputCount(const Analysis& analysis, const std::vector<Shape>& shapes) {
    const std::vector<int>& inputs = analysis.scope.inputs;
    if (!analysis.scope.inputList || shapes.size() <= analysis.scope.inputList->first)
        return {};
    const Source& source = *analysis.file->source;
    const XmlElement& last = *analysis.ports[inputs.back()].element;
    std::vector<TextEdit> edits;
    for (size_t input = shapes.size(); input < inputs.size(); ++input) {
        if (const XmlElement* element = analysis.ports[inputs[input]].element;
            element != analysis.ports[inputs[input - 1]].element)
            edits.push_back(removeElement(source, *element));
    }
    std::string rules;
    for (const char* name : {"rank", "type", "fill", "layout"}) {
        if (const XmlAttribute* attribute = last.find(name))
            rules += formatText(" {}", source.text({attribute->nameSpan.begin, attribute->end}));
    }
    for (size_t input = inputs.size(); input < shapes.size(); ++input) {
        TextEdit added =
            elementAfter(source, last, formatText("Input shape=\"{}\"{}", joinItems(shapes[input], ","), rules));
        if (edits.empty())
            edits.push_back(std::move(added));
        else
            edits[0].text += added.text;
    }
    return edits;
}

TextEdit editForSetting(const Analysis& analysis, const Setting& setting, std::string_view text) {
    if (setting.element->name != "Fuses")
        return setAttribute(*setting.element, "value", text);
    return elementAfter(*analysis.file->source, *setting.element,
                        formatText(R"(Parameter name="{}" value="{}")", setting.name, escapedForXml(text)));
}

std::vector<TextEdit> editsForShape(const Port& input, const Shape& shape) {
    std::vector edits{setAttribute(*input.element, "shape", joinItems(shape, ","))};
    const XmlAttribute* file = input.element->find("file");
    if (file && input.header && !input.header->canTake(shape))
        edits.push_back(removeAttribute(*file));
    return edits;
}

std::vector<TextEdit> editsForFile(const Analysis& analysis, const Port& input, const std::filesystem::path& file) {
    const std::filesystem::path relative = file.lexically_relative(analysis.file->source->path().parent_path());
    const bool isInside = !relative.empty() && *relative.begin() != "..";
    std::vector edits{setAttribute(*input.element, "file", (isInside ? relative : file).string())};
    if (const XmlAttribute* shape = input.element->find("shape"))
        edits.push_back(removeAttribute(*shape));
    return edits;
}

std::optional<Shape> parseShape(std::string_view text) {
    const std::string list = replaced(replaced(lowered(text), "×", ","), "x", ",");
    Shape shape;
    for (const std::string_view item : splitList(list)) {
        const auto dim = parseNumber(item);
        if (!dim || !isInteger(*dim))
            return std::nullopt;
        shape.push_back(std::get<int64_t>(*dim));
    }
    return shape;
}

} // namespace ls
