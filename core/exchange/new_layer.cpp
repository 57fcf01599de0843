#include "core/exchange/imported_layers.h"

#include "core/text/c_tokens.h"
#include "core/text/strings.h"

#include <QString>

#include <algorithm>

namespace ls::exchange {
namespace {

constexpr size_t longestName = 48;

/// Gives each name once, and none that `isFree` refuses.
class Names {
public:
    Names(NameSet taken, bool (*isFree)(const std::string&)) : taken_(std::move(taken)), isFree_(isFree) {}

    std::string add(std::string_view wanted, std::string_view prefix) {
        std::string stem = plainName(wanted);
        if (!isName(stem) || stem.starts_with('_') || !isFree_(stem))
            stem = formatText("{}_{}", prefix, stem);
        std::string name = stem;
        for (int number = 2; !taken_.insert(name).second; ++number)
            name = formatText("{}_{}", stem, number);
        return name;
    }

private:
    NameSet taken_;
    bool (*isFree_)(const std::string&);
};

Names layerNames() {
    return {{"in", "out", "weights", "act"}, [](const std::string&) { return true; }};
}

/// Keywords and types of OpenCL C and C++, and built-ins that a kernel is likely to want.
bool isFreeInC(const std::string& name) {
    static const std::vector<std::string> reserved = splitWords(
        "and asm auto bool break case catch char class complex const constant continue default delete do double else "
        "enum explicit export extern false float for friend generic global goto half if inline int kernel linux local "
        "long namespace new not operator or pipe private protected public register restrict return short signed sizeof "
        "static struct switch template this throw true try typedef typename uchar uint ulong uniform union unix "
        "unsigned "
        "ushort using virtual void volatile while xor quad size_t abs barrier clamp cross distance dot exp floor "
        "length "
        "log max min mix normalize pow round select shuffle sign sqrt step");
    return std::ranges::count(reserved, name.substr(0, name.find_last_not_of("0123456789") + 1)) == 0;
}

std::string xmlAttribute(std::string_view name, std::string_view value) {
    return setAttribute({}, name, value).text;
}

/// The two files as they grow.
struct Draft {
    Names xmlNames = layerNames(), cNames{{"i", "run"}, isFreeInC};
    std::string inputs, parameters, outputs;
    Texts call, signature, body;

    /// Gives the kernel's name for it.
    std::string pass(const std::string& argument, std::string_view cType, std::string_view name) {
        std::string cName = cNames.add(lowered(name), "the");
        call.push_back(argument);
        signature.push_back(formatText("{} {}", cType, cName));
        return cName;
    }
};

void addParameter(Draft& draft, const std::string& name, const AttributeValue& value) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kinds{{{"", "long"},
                                                                                  {"", "float"},
                                                                                  {"text", "global const char*"},
                                                                                  {"ints", "global const long*"},
                                                                                  {"floats", "global const float*"},
                                                                                  {"text", "global const char*"}}};
    const auto [xmlType, cType] = kinds[value.index()];
    draft.parameters +=
        formatText("  <Parameter name=\"{}\"{}{}/>\n", name, xmlType.empty() ? "" : xmlAttribute("type", xmlType),
                   xmlAttribute("value", printable(parameterText(value))));
    draft.pass(name, cType, name);
    if (xmlType.ends_with('s'))
        draft.pass(name + ".length", "int", name + "_length");
}

/// In terms of the inputs, where the example suggests so.
std::string dimsOf(const Shape& shape, const std::vector<Operand>& inputs, const Texts& names) {
    if (const auto like = std::ranges::find(inputs, shape, &Operand::shape); like != inputs.end())
        return names[like - inputs.begin()] + ".shape";
    Texts dims;
    for (const int64_t dim : shape) {
        const bool isBatch =
            dims.empty() && !inputs.empty() && !inputs[0].shape->empty() && inputs[0].shape->front() == dim;
        dims.push_back(isBatch ? names[0] + ".n" : toText(dim));
    }
    return joinItems(dims, ", ");
}

std::string typeAttribute(const Operand& operand, ElementType layerType) {
    return operand.type == layerType ? "" : xmlAttribute("type", typeName(*operand.type));
}

std::string layerText(const Node& node, const Draft& draft, ElementType type, const Texts& sizes) {
    // Keeps it apart from the library's layer of that name.
    const bool isTaken = ruleForLayer(NodeFormat::Caffe2, node.type) || ruleForLayer(NodeFormat::Onnx, node.type);
    return formatText(R"xml(<Layer{} version="1" types="{}">
  <Description>Begun from an imported node. Its kernel's body and its shape rule are still to be written.</Description>

{}{}
  <!-- These dims fit the example. Write the rule that holds for every input. -->
{}
  <Kernel source="kernel.cl">
    <Launch call="run({})"
            global="{}" local="256"/>
  </Kernel>
</Layer>
)xml",
                      xmlAttribute("name", (isTaken ? "Custom " : "") + printable(node.type)), typeName(type),
                      draft.inputs, draft.parameters, draft.outputs, joinItems(draft.call, ", "),
                      sizes.size() == 1 ? sizes[0] : formatText("max({})", joinItems(sizes, ", ")));
}

std::string kernelText(const Draft& draft) {
    return formatText(R"(kernel void run(
    {})
{{
    const long i = get_global_id(0);

    // TODO: write the kernel's body here. What follows is only a placeholder.
    {}
}}
)",
                      joinItems(draft.signature, ",\n    "), joinItems(draft.body, "\n    "));
}

} // namespace

std::string plainName(std::string_view text) {
    std::string name(text.substr(0, longestName));
    std::ranges::replace_if(name, [](char c) { return !isNamePart(c); }, '_');
    return name;
}

std::string printable(std::string_view text) {
    std::string line = QString::fromUtf8(text.data(), std::ssize(text)).toStdString();
    std::ranges::replace_if(line, [](char c) { return c >= 0 && c < ' '; }, ' ');
    return std::string(trimmed(line));
}

bool fitsParameter(const AttributeValue& value) {
    const auto* integers = std::get_if<Shape>(&value);
    const auto* floats = std::get_if<Floats>(&value);
    return !std::holds_alternative<Opaque>(value) && (integers ? integers->size()
                                                      : floats ? floats->size()
                                                               : 0) <= maxListItems;
}

Texts parameterNames(const Node& node) {
    Names names = layerNames();
    Texts result;
    for (const Attribute& attribute : node.attributes)
        result.push_back(names.add(attribute.name, "arg"));
    return result;
}

Result<LayerFiles> newLayerFiles(const Node& node, const ImportedNode& imported) {
    const std::vector<Operand>& inputs = imported.translation.inputs;
    const ElementType type = *(inputs.empty() ? imported.outputs : inputs)[0].type;
    LayerFiles files;
    Draft draft;
    Texts parameters, names, cNames, sizes;
    for (const Attribute& attribute : node.attributes)
        parameters.push_back(draft.xmlNames.add(attribute.name, "arg"));
    for (const Operand& input : inputs) {
        const std::string name = names.emplace_back(draft.xmlNames.add(input.name, "input"));
        const auto file = input.load ? addDataFile(files, name, input) : "";
        if (!file)
            return failureOf(file);
        draft.inputs += formatText("  <Input name=\"{}\" shape=\"{}\"{}{}{}/>\n", name, joinItems(*input.shape, ","),
                                   input.isGuess ? " rank=\"any\"" : "", typeAttribute(input, type),
                                   file->empty() ? "" : xmlAttribute("file", *file));
        cNames.push_back(draft.pass(name, formatText("global const INPUT{}_TYPE*", cNames.size()), name));
    }
    for (const Operand& output : imported.outputs) {
        const std::string name = draft.xmlNames.add(output.name, "output"), dims = dimsOf(*output.shape, inputs, names);
        draft.outputs += formatText("  <Output name=\"{}\" dim=\"{}\"{}/>\n", name, dims, typeAttribute(output, type));
        const std::string pointer = draft.pass(name, formatText("global OUTPUT{}_TYPE*", sizes.size()), name);
        const std::string size = draft.pass(name + ".size", "long", name + "_size");
        const bool copies = !inputs.empty() && dims == names[0] + ".shape";
        draft.body.push_back(formatText("if (i < {}) OUTPUT{}_STORE({}, i, {});", size, sizes.size(), pointer,
                                        copies ? formatText("INPUT0_LOAD({}, i)", cNames[0]) : "0"));
        sizes.push_back(name + ".size");
    }
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (fitsParameter(node.attributes[i].value))
            addParameter(draft, parameters[i], node.attributes[i].value);
    }
    files["layer.xml"] = layerText(node, draft, type, sizes);
    files["kernel.cl"] = kernelText(draft);
    return files;
}

} // namespace ls::exchange
