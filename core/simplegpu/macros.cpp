#include "core/simplegpu/macros.h"

#include "core/simplegpu/setup.h"
#include "core/text/embedded.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace ls::simplegpu {
namespace {

Texts textsOf(const Shape& numbers) {
    Texts texts;
    for (const int64_t number : numbers)
        texts.push_back(toText(number));
    return texts;
}

TensorMacros macrosOf(std::string prefix, Storage storage, bool isBlob) {
    if (isBlob)
        storage = {storage.type, {1, 1, 1, elementCount(storage.shape)}};
    storage.padded = storage.extent();
    storage.shape.resize(4, 1);
    storage.padded.resize(4, 1);
    storage.origin.resize(4, 0);
    Shape after(4);
    for (size_t axis = 0; axis < after.size(); ++axis)
        after[axis] = storage.padded[axis] - storage.shape[axis] - storage.origin[axis];
    return {std::move(prefix),
            storage.type == ElementType::F16 ? "half" : std::string(traits(storage.type).openClName),
            storage.layout,
            textsOf(storage.shape),
            textsOf(storage.origin),
            textsOf(after),
            textsOf(storage.strides()),
            toText(storage.offset())};
}

void warnIfRounded(Resolver& resolver, const XmlElement& define, const Setting& attribute) {
    const auto items = itemsOf(attribute.value);
    const auto isSpoilt = [](const Scalar& item) {
        const double exact = toDouble(item.number);
        return !isInteger(item.number) && std::abs(std::round(exact * 1e6) / 1e6 - exact) > std::abs(exact) / 100;
    };
    if (std::ranges::none_of(items, isSpoilt))
        return;
    Diagnostic& diagnostic =
        resolver.error(define.spanOf("param"), code::openVino,
                       "OpenVINO prints attributes with six decimals, so {} = {} reaches the kernel as {}",
                       define.value("param"), attribute.text, printedAttribute(attribute));
    diagnostic.severity = Severity::Warning;
    Texts exact;
    for (const Scalar& item : items)
        exact.push_back(formatNumber(item.number) + "f");
    const std::string value = joinItems(exact, ",");
    const std::string& text = resolver.result.file->source->text();
    diagnostic.fix = Fix{formatText("Write {} here, in place of the attribute", value),
                         differenceBetween(text, withEdits(text, {removeAttribute(*define.find("param")),
                                                                  setAttribute(define, "default", value)}))};
}

void warnOfAbsence(Resolver& resolver, const XmlElement& define) {
    const std::string_view name = define.value("name"), param = define.value("param");
    Diagnostic& diagnostic = resolver.error(
        define.spanOf("param"), code::incomplete, "the attribute '{}' has no value yet, so {} is {}", param, name,
        define.value("default").empty() ? "empty" : formatText("its default, {}", define.value("default")));
    diagnostic.severity = Severity::Warning;
    diagnostic.notes.push_back(formatText("enter it under Controls, or add --set {}=VALUE", param));
}

} // namespace

std::vector<int> tensorsWithMacros(const Analysis& analysis) {
    const Scope& scope = analysis.scope;
    std::vector<int> tensors = scope.inputs, blobs = scope.weights;
    std::ranges::sort(blobs, {}, [&](int blob) { return scope.tensors[blob].name; });
    tensors.insert(tensors.end(), blobs.begin(), blobs.end());
    tensors.insert(tensors.end(), scope.outputs.begin(), scope.outputs.end());
    return tensors;
}

std::string macroPrefix(const Analysis& analysis, int tensor) {
    const bool isOutput = analysis.ports[tensor].role == Role::Output;
    const std::vector<int> group = isOutput ? analysis.scope.outputs : tensorsWithMacros(analysis);
    return formatText("{}{}", isOutput ? "OUTPUT" : "INPUT", std::ranges::find(group, tensor) - group.begin());
}

BuiltIns builtInsOf(const Analysis& analysis, const Shape& global, const Shape& local) {
    BuiltIns builtIns{
        textsOf(global), textsOf(local), {}, analysis.scope.inputs.size() + analysis.scope.weights.size()};
    for (const int tensor : tensorsWithMacros(analysis))
        builtIns.tensors.push_back(macrosOf(macroPrefix(analysis, tensor), analysis.scope.tensors[tensor].storage,
                                            analysis.ports[tensor].role == Role::Weights));
    return builtIns;
}

Prelude builtInPrelude(const BuiltIns& builtIns, bool hasLongArrays, const NameSet& ownMacros) {
    Prelude prelude;
    const auto addArray = [&](const std::string& name, const char* type, const Texts& items) {
        const std::string list = formatText("{{ {}{} }}", joinItems(items, ","), items.empty() ? "" : ",");
        prelude.define(name + "_SIZE", toText(items.size()));
        prelude.define(name + "_INIT", list);
        if (builtIns.hasTables && !items.empty())
            prelude.add({name},
                        formatText("constant {0} ls_table_{1}[] = {2};\n#define {1} ls_table_{1}\n", type, name, list));
        else
            prelude.define(name, formatText("({} []){}", type, list));
    };
    prelude.define("NUM_INPUTS", toText(builtIns.inputCount));
    addArray("GLOBAL_WORKSIZE", "ulong", builtIns.global);
    addArray("LOCAL_WORKSIZE", "ulong", builtIns.local);
    const char* element = hasLongArrays ? "long" : "int";
    for (const TensorMacros& tensor : builtIns.tensors) {
        addArray(tensor.prefix + "_DIMS", element, tensor.dims);
        if (!tensor.type.empty())
            prelude.define(tensor.prefix + "_TYPE", tensor.type);
        prelude.define(formatText("{}_FORMAT_{}", tensor.prefix, layoutLetters[static_cast<size_t>(tensor.layout)]),
                       "");
        addArray(tensor.prefix + "_LOWER_PADDING", element, tensor.lowerPadding);
        addArray(tensor.prefix + "_UPPER_PADDING", element, tensor.upperPadding);
        addArray(tensor.prefix + "_PITCHES", element, tensor.pitches);
        if (!tensor.type.empty())
            prelude.define(tensor.prefix + "_OFFSET", tensor.offset);
    }
    // Each line of the resource that starts with #define is one helper.
    for (const std::string_view line : splitList(embeddedKernel("openvino.h"), '\n')) {
        const std::string_view rest = line.starts_with("#define ") ? line.substr(line.find(' ') + 1) : "";
        if (const std::string name(rest.substr(0, rest.find_first_of(" (")));
            !name.empty() && !ownMacros.contains(name))
            prelude.add({name}, formatText("{}\n", line));
    }
    return prelude;
}

void noteOwnMacros(const CTokens& tokens, NameSet& mentioned, NameSet& ownMacros) {
    for (size_t index = 0; index < tokens.size(); ++index) {
        const std::string_view name = tokens[index].text;
        if (tokens[index].isName() && !mentioned.contains(name) && mentioned.emplace(name).second && index >= 2 &&
            startsDirective(tokens, index - 2, "define"))
            ownMacros.emplace(name);
    }
}

std::string PastedDefine::line() const {
    return formatText("#define {} {}\n", name, value);
}

std::string printedAttribute(const Setting& attribute) {
    if (attribute.kind == Setting::Kind::Text &&
        (sameIgnoringCase(attribute.text, "true") || sameIgnoringCase(attribute.text, "false")))
        return sameIgnoringCase(attribute.text, "true") ? "1" : "0";
    if (attribute.kind == Setting::Kind::Text || attribute.kind == Setting::Kind::Choice)
        return attribute.text;
    Texts items;
    for (const Scalar& item : itemsOf(attribute.value))
        items.push_back(isInteger(item.number) ? formatNumber(item.number) : formatText("{:f}", toDouble(item.number)));
    return joinItems(items, ",");
}

std::vector<PastedDefine> resolveDefines(Resolver& resolver, const CustomLayer& layer) {
    // OpenVINO's XML parser turns line ends in a value into blanks.
    const auto pasted = [](std::string_view text) { return replaced(replaced(text, "\r", ""), "\n", " "); };
    const std::vector<Setting>& settings = resolver.result.settings;
    std::vector<PastedDefine> defines;
    for (const XmlElement* element : layer.defines) {
        PastedDefine& define =
            defines.emplace_back(PastedDefine{pasted(element->value("name")), pasted(element->value("default"))});
        if (const std::string_view param = element->value("param"); !param.empty()) {
            const auto attribute = std::ranges::find(settings, asName(param), &Setting::name);
            if (attribute == settings.end() || attribute->text.empty()) {
                warnOfAbsence(resolver, *element);
            } else {
                define.attribute = &*attribute;
                define.value = pasted(printedAttribute(*attribute));
                warnIfRounded(resolver, *element, *attribute);
            }
        }
        const std::string_view type = element->value("type");
        if ((define.isArray = type == "int[]" || type == "float[]"))
            define.value = formatText("({}) {{{}}}", type, define.value);
    }
    return defines;
}

} // namespace ls::simplegpu
