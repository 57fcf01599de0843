#include "core/layer/resolver.h"

#include "core/layer/foreign_types.h"
#include "core/text/strings.h"

#include <algorithm>

// The element type of the layer and of each tensor.
namespace ls {
namespace {

/// An array given for an input of the layer's type sets that type, unless one was asked for.
void chooseLayerType(Resolver& resolver) {
    Analysis& result = resolver.result;
    result.types = resolver.readTypes(resolver.layer());
    if (result.types.empty())
        result.types = {ElementType::F32};
    std::optional<ElementType> wanted = result.overrides.type;
    std::string origin;
    for (const Port& port : result.ports) {
        if (!wanted && port.isFileGiven && port.role == Role::Input && port.header && !port.header->isPicture &&
            !port.element->find("type")) {
            wanted = port.header->type;
            origin = port.file.string();
        }
    }
    result.type = wanted.value_or(result.types[0]);
    if (std::ranges::find(result.types, result.type) != result.types.end())
        return;
    Diagnostic& diagnostic =
        resolver.error(resolver.layer().spanOf("types"), code::unsupportedType, "this layer takes {}, not {}",
                       joinItems(typeNames(result.types), ", "), typeName(result.type));
    if (!origin.empty()) {
        const bool converts = traits(result.type).isFloat && traits(result.types[0]).isFloat;
        diagnostic.notes.push_back(
            formatText("'{}' holds {}{}", origin, typeName(result.type),
                       converts ? formatText("; add --type {} to convert it", typeName(result.types[0])) : ""));
    }
}

/// The one that was asked for, else that of the input's array, else the first.
std::optional<ElementType> chooseAllowedType(Resolver& resolver, int index, std::optional<ElementType> wanted) {
    Port& port = resolver.result.ports[index];
    const Span place = port.element->spanOf("type");
    port.allowedTypes = resolver.readTypes(*port.element, "type");
    if (port.role != Role::Input)
        resolver.error(place, code::badValue, "only an <Input> can allow several types");
    if (port.role != Role::Input || port.allowedTypes.empty())
        return std::nullopt;
    if (!wanted && port.header && !port.header->isPicture)
        wanted = port.header->type;
    if (!wanted || std::ranges::count(port.allowedTypes, *wanted) > 0)
        return wanted.value_or(port.allowedTypes[0]);
    resolver.error(place, code::unsupportedType, "'{}' takes {}, not {}", resolver.scope.tensors[index].name,
                   joinItems(typeNames(port.allowedTypes), ", "), typeName(*wanted));
    return std::nullopt;
}

/// What a parameter, a choice or an expression gives may also be one of Caffe2's names or numbers.
std::optional<ElementType> chosenType(Resolver& resolver, Span place, std::string_view text) {
    std::vector<std::string> known;
    for (const ForeignType& each : foreignTypes) {
        if (each.caffe2 == 0)
            continue;
        if (toText(each.caffe2) == text || sameIgnoringCase(each.caffe2Name, text))
            return each.type;
        known.push_back(formatText("{} {}", each.caffe2Name, each.caffe2));
    }
    if (const auto type = parseElementType(text))
        return type;
    resolver
        .error(place, code::unsupportedType, "unknown type '{}'; the types are {}", text,
               joinItems(allTypeNames(), ", "))
        .notes.push_back(formatText("Caffe2's names and numbers work too: {}", joinItems(known, ", ")));
    return std::nullopt;
}

std::optional<ElementType> typeOf(Resolver& resolver, int index, std::optional<ElementType> wanted) {
    const XmlElement& element = *resolver.result.ports[index].element;
    const XmlAttribute* attribute = element.find("type");
    if (!attribute)
        return element.name == "Count" || element.name == "Error" ? ElementType::I64 : resolver.result.type;
    if (attribute->tree) {
        const auto value = resolver.evaluate(element, "type").value;
        const auto* text = value ? std::get_if<std::string>(&*value) : nullptr;
        return value ? chosenType(resolver, attribute->span, text ? *text : describe(*value, resolver.scope))
                     : std::nullopt;
    }
    if (attribute->text().find(',') != std::string_view::npos)
        return chooseAllowedType(resolver, index, wanted);
    if (const auto type = parseElementType(attribute->text()))
        return type;
    const std::string_view key = attribute->text(), name = key.substr(key.starts_with('@') ? 1 : 0);
    for (const Setting& setting : resolver.result.settings) {
        if (setting.name == name && setting.isOption == key.starts_with('@'))
            return chosenType(resolver, attribute->span, trimmed(setting.text));
    }
    resolver.error(attribute->span, code::unsupportedType, "unknown type '{}'; the types are {}", key,
                   joinItems(allTypeNames(), ", "));
    return std::nullopt;
}

/// Floats convert where the user or the file's author chose the type. Nothing else does.
void checkFileType(Resolver& resolver, int index) {
    const Port& port = resolver.result.ports[index];
    const ScopeTensor& tensor = resolver.scope.tensors[index];
    const ElementType type = tensor.storage.type;
    if (!port.header || port.header->type == type)
        return;
    const bool mayConvert = !port.isFileGiven || port.role == Role::Weights ||
                            (resolver.result.overrides.type && !port.element->find("type"));
    if (port.header->isPicture ? toDouble(traits(type).highest) >= 255
                               : mayConvert && traits(type).isFloat && traits(port.header->type).isFloat)
        return;
    resolver.error(port.element->spanOf(port.element->find("type") ? "type" : "file"), code::unsupportedType,
                   "'{}' takes {}, but '{}' holds {}", tensor.name, typeName(type), port.file.string(),
                   port.header->isPicture ? "a picture, with values up to 255" : typeName(port.header->type));
}

} // namespace

void resolveTypes(Resolver& resolver, const std::map<int, ElementType>& wanted) {
    chooseLayerType(resolver);
    for (int index = 0; index < std::ssize(resolver.result.ports); ++index) {
        const auto asked = wanted.find(index);
        const auto type = typeOf(resolver, index, asked == wanted.end() ? std::nullopt : std::optional(asked->second));
        ScopeTensor& tensor = resolver.scope.tensors[index];
        tensor.storage.type = type.value_or(resolver.result.type);
        tensor.isTyped = true;
        if (type && asked != wanted.end() && asked->second != *type)
            resolver.usageError(formatText("'{}' has no types of its own to choose from", tensor.name));
        else if (type)
            checkFileType(resolver, index);
    }
}

} // namespace ls
