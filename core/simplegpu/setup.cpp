#include "core/simplegpu/setup.h"

#include "core/layer/xml_edits.h"
#include "core/simplegpu/vocabulary.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::simplegpu {
namespace {

using Kind = Bound::Kind;
using Attributes = std::vector<std::pair<std::string, std::string>>;

/// Its sides and its channels divide by the group sizes that kernels mostly use.
constexpr auto exampleShape = "1,16,64,64";

/// Gives the attribute a text that does not stand in the file. It keeps its place, or takes that of the tag.
void assume(XmlElement& element, const std::string& name, const std::string& text) {
    const Span tag = element.tagSpan();
    auto attribute = std::ranges::find(element.attributes, name, &XmlAttribute::name);
    if (attribute == element.attributes.end())
        attribute = element.attributes.insert(attribute, {name, tag, {}, tag, {}, tag.end});
    attribute->value = {text, attribute->span.begin, std::vector(text.size() + 1, attribute->span.begin)};
    if (ls::holdsExpression(element.name, name))
        attribute->tree = parseExpression(text);
}

XmlElement madeUp(const std::string& name, Span place, const Attributes& attributes) {
    XmlElement element{.name = name, .nameSpan = place};
    for (const auto& [attribute, text] : attributes)
        assume(element, attribute, text);
    return element;
}

void borrow(XmlElement& element, const std::string& name, const XmlElement* from, std::string_view attribute) {
    if (from && !from->value(attribute).empty())
        element.attributes.emplace_back(*from->find(attribute)).name = name;
}

/// An operation's float prints as 2.000000, and `type` is the only sign that 2 was meant as one.
std::string asFloats(std::string_view text) {
    std::vector<std::string> items;
    for (const std::string_view item : splitList(text)) {
        const auto number = parseNumber(item);
        if (!number)
            return std::string(text);
        items.push_back(isInteger(*number) ? formatNumber(toDouble(*number)) : std::string(item));
    }
    return joinItems(items, ",");
}

class SetupMaker {
public:
    SetupMaker(const SourcePtr& source, const CustomLayer& layer, const Overrides& overrides)
        : source_(source), layer_(layer), setup_{std::make_shared<LayerFile>(LayerFile{source}), overrides},
          root_(setup_.file->root.emplace(XmlElement{.name = "Layer", .nameSpan = layer.element->nameSpan})) {}

    Setup make(bool takesMoreInputs) {
        readWritten();
        addInputs(takesMoreInputs);
        addAttributes();
        addBlobs();
        addOutputs();
        for (const Bound* internal : layer_.distinct(Kind::Internal)) {
            root_.children.push_back(madeUp("Scratch", internal->element->tagSpan(),
                                            {{"name", formatText("internal{}", internal->port)}, {"dim", "1"}}));
            XmlElement& scratch = root_.children.back();
            scratch.attributes.insert(scratch.attributes.begin(), *internal->element->find("size"));
        }
        addKernel();
        if (!lines_.empty())
            setup_.missing = missingText();
        return std::move(setup_);
    }

private:
    void readWritten() {
        LayerFile& file = *setup_.file;
        const auto error = [&](Span span, Failure failure) {
            file.diagnostics.push_back(errorAt(source_, span, std::move(failure)));
        };
        std::vector types(plainTypes.begin(), plainTypes.end());
        if (const XmlElement* written = layer_.setup) {
            root_.children = written->children;
            checkAsLayerChildren(root_.children, file);
            if (written->find("version") && written->value("version") != "1")
                error(written->spanOf("version"),
                      {code::version, formatText("this has version '{}', and this Layersmith reads version 1",
                                                 written->value("version"))});
            if (const auto type = std::ranges::find(types, parseElementType(written->value("type")));
                type != types.end())
                std::rotate(types.begin(), type, type + 1);
            else if (written->find("type"))
                error(written->spanOf("type"), {code::unsupportedType, formatText("OpenVINO's custom layers take {}",
                                                                                  joinItems(typeNames(types), ", "))});
        }
        std::erase_if(root_.children, [&](const XmlElement& child) {
            constexpr std::array allowed{"Description", "Input",   "Parameter", "Option", "Preset",
                                         "Let",         "Require", "Weights",   "Output", "Reference"};
            const bool isAllowed = std::ranges::count(allowed, child.name) > 0;
            if (!isAllowed)
                error(child.nameSpan,
                      {code::unknownName,
                       formatText("<{}> cannot stand here, since OpenVINO would not see it", child.name)});
            return !isAllowed;
        });
        assume(root_, "types", joinItems(typeNames(types), ","));
    }

    void addInputs(bool takesMoreInputs) {
        const Overrides& given = setup_.overrides;
        size_t count = 0;
        for (const Bound* input : layer_.distinct(Kind::Input))
            count = std::max<size_t>(count, input->port + 1);
        const auto countKeys = [&](const auto& byInput) {
            for (const auto& entry : byInput) {
                if (const auto index = parseNumber(entry.first);
                    takesMoreInputs && index && toDouble(*index) >= 0 && toDouble(*index) < 256)
                    count = std::max(count, static_cast<size_t>(toDouble(*index)) + 1);
            }
        };
        countKeys(given.shapes);
        countKeys(given.files);
        const size_t written = std::ranges::count(root_.children, "Input", &XmlElement::name);
        setup_.isShapeGuessed =
            written == 0 && given.shapes.empty() && given.files.empty() && given.outputShapes.empty();
        firstInput_ = count + written == 0 ? "" : "in[0]";
        for (size_t port = written; port < count; ++port) {
            add("Input", placeOf(Kind::Input, port), {{"shape", port == 0 ? exampleShape : "in[0].shape"}});
            assume(root_.children.back(), "rank", "any");
        }
    }

    void addBlobs() {
        for (const Bound* blob : layer_.distinct(Kind::Data)) {
            const std::string name = asName(blob->element->value("name"));
            if (!named("Weights", name))
                add("Weights", blob->element->tagSpan(),
                    {{"name", name}, {"dim", firstInput_.empty() ? "1" : firstInput_ + ".size"}});
            if (setup_.overrides.files.contains(name)) // only its length matters, and the file gives that
                std::erase_if(named("Weights", name)->attributes,
                              [](const XmlAttribute& attribute) { return attribute.name == "dim"; });
        }
    }

    void addOutputs() {
        const size_t written = std::ranges::count(root_.children, "Output", &XmlElement::name);
        for (size_t port = written; port < outputCount(layer_); ++port)
            add("Output", placeOf(Kind::Output, port),
                {{"dim", firstInput_.empty() ? exampleShape : firstInput_ + ".shape"}});
        size_t port = 0;
        for (XmlElement& child : root_.children) {
            if (child.name != "Output")
                continue;
            for (const std::string& key :
                 {toText(port), std::string(port == 0 ? "out" : ""), std::string(child.value("name"))}) {
                if (const auto given = setup_.overrides.outputShapes.extract(key))
                    assume(child, "dim",
                           formatText("{}", joinItems(given.mapped().empty() ? Shape{1} : given.mapped(), ",")));
            }
            ++port;
        }
    }

    /// An override takes the place of the text, so that it may be of any kind.
    void addAttributes() {
        std::set<std::string> floats;
        for (const XmlElement* define : layer_.defines) {
            if (define->value("param").empty())
                continue;
            const std::string name = asName(define->value("param"));
            if (define->value("type").starts_with("float"))
                floats.insert(name);
            if (!named("Parameter", name) && !named("Option", name))
                add("Parameter", define->spanOf("param"), {{"name", name}, {"value", ""}});
        }
        for (const auto& [name, value] : {std::pair(releaseSetting, "auto"), {paddingSetting, "false"}}) {
            if (!named("Parameter", name))
                add("Parameter", root_.nameSpan, {{"name", name}, {"value", value}});
        }
        std::erase_if(setup_.overrides.values, [&](const auto& given) {
            const std::string name = asName(given.first);
            if (given.first.starts_with('@') || named("Option", name))
                return false;
            if (!named("Parameter", name))
                root_.children.push_back(madeUp("Parameter", root_.nameSpan, {{"name", name}}));
            assume(*named("Parameter", name), "value", given.second);
            return true;
        });
        for (XmlElement& child : root_.children) {
            if (child.name == "Parameter" && child.find("value") && floats.contains(std::string(child.value("name"))))
                assume(child, "value", asFloats(child.value("value")));
        }
    }

    /// Faults of a run are placed by the attributes of these two.
    void addKernel() {
        XmlElement kernel{.name = "Kernel", .nameSpan = layer_.kernel ? layer_.kernel->nameSpan : root_.nameSpan};
        borrow(kernel, "source", layer_.sources.empty() ? nullptr : layer_.sources[0], "filename");
        borrow(kernel, "flags", layer_.options, "options");
        XmlElement launch{.name = "Launch",
                          .nameSpan = layer_.workSizes ? layer_.workSizes->nameSpan : kernel.nameSpan};
        borrow(launch, "call", layer_.kernel, "entry");
        borrow(launch, "global", layer_.workSizes, "global");
        borrow(launch, "local", layer_.workSizes, "local");
        root_.children.push_back(std::move(kernel));
        root_.children.push_back(std::move(launch));
    }

    void add(const std::string& name, Span place, const Attributes& attributes) {
        root_.children.push_back(madeUp(name, place, attributes));
        std::string& line = lines_.emplace_back("<" + name);
        for (const auto& [attribute, text] : attributes)
            line += formatText(" {}=\"{}\"", attribute, text);
        line += "/>";
    }

    XmlElement* named(std::string_view element, std::string_view name) {
        const auto found = std::ranges::find_if(root_.children, [&](const XmlElement& child) {
            return child.name == element && child.value("name") == name;
        });
        return found == root_.children.end() ? nullptr : &*found;
    }

    Span placeOf(Kind kind, size_t port) const {
        const auto bounds = layer_.distinct(kind);
        const auto found = kind == Kind::Output && bounds.size() == 1
                               ? bounds.begin()
                               : std::ranges::find(bounds, static_cast<int>(port), &Bound::port);
        return found != bounds.end() ? (*found)->element->tagSpan()
               : layer_.buffers      ? layer_.buffers->nameSpan
                                     : root_.nameSpan;
    }

    TextEdit missingText() {
        if (layer_.setup)
            return appendChildren(*source_, *layer_.setup, lines_);
        for (std::string& line : lines_)
            line.insert(0, "\t");
        lines_.insert(
            lines_.begin(),
            formatText("<{} version=\"1\"> <!-- What the model supplies. OpenVINO skips this. -->", setupName));
        lines_.push_back(formatText("</{}>", setupName));
        return appendChildren(*source_, *layer_.element, lines_);
    }

    const SourcePtr& source_;
    const CustomLayer& layer_;
    Setup setup_;
    XmlElement& root_;
    std::vector<std::string> lines_; ///< Of what was made up.
    std::string firstInput_;
};

} // namespace

Setup makeSetup(const SourcePtr& source, const CustomLayer& layer, const Overrides& overrides, bool takesMoreInputs) {
    return SetupMaker(source, layer, overrides).make(takesMoreInputs);
}

std::string asName(std::string_view name) {
    std::string result(name);
    std::ranges::replace_if(result, std::not_fn(isNamePart), '_');
    const bool isTaken = result == "in" || result == "out" || result == "act";
    return isName(result) && !isTaken ? result : "_" + result;
}

size_t outputCount(const CustomLayer& layer) {
    const auto outputs = layer.distinct(Bound::Kind::Output);
    return outputs.size() <= 1 ? 1 : std::ranges::max(outputs, {}, &Bound::port)->port + 1;
}

} // namespace ls::simplegpu
