#include "core/layer/edits.h"
#include "core/layer/fusing.h"

#include "core/expr/budget.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

using Kind = Setting::Kind;
using SettingsByName = std::map<std::string, const Setting*>;

std::vector<std::string> listAttribute(Resolver& resolver, const XmlElement& element, std::string_view attribute) {
    const auto items = splitList(element.value(attribute));
    chargeItems(items.size(), resolver.result.file->source, element.spanOf(attribute));
    return {items.begin(), items.end()};
}

/// Parses a value that the file gives at `span`, and reports its error.
std::optional<Value> readValue(Resolver& resolver, Span span, const Setting& setting, std::string_view text) {
    size_t labelBytes = setting.choices.size(); // parsing a choice reads every label
    for (const std::string& label : setting.choices)
        labelBytes += label.size();
    auto value = resolver.orError(span, parseSetting(setting, text));
    chargeItems(labelBytes / textBytesPerItem + (value ? itemsOf(*value).size() : 0), resolver.result.file->source,
                span);
    return value;
}

std::optional<double> boundOf(Resolver& resolver, const XmlElement& element, std::string_view attribute) {
    if (!element.find(attribute))
        return std::nullopt;
    const auto number = parseNumber(element.value(attribute));
    if (number && std::isfinite(toDouble(*number)))
        return toDouble(*number);
    resolver.error(element.spanOf(attribute), code::badValue, "'{}' must be a number such as 1.5, not '{}'", attribute,
                   element.value(attribute));
    return std::nullopt;
}

void readRange(Resolver& resolver, Setting& option) {
    const XmlElement& element = *option.element;
    option.min = boundOf(resolver, element, "min");
    option.max = boundOf(resolver, element, "max");
    option.step = boundOf(resolver, element, "step");
    if (option.min && option.max && *option.min > *option.max) {
        resolver.error(element.spanOf("max"), code::badValue, "max is below min, which is {}", toText(*option.min));
        option.min = option.max = std::nullopt;
    }
    if (option.step && *option.step <= 0) {
        resolver.error(element.spanOf("step"), code::badValue, "step must be above 0");
        option.step.reset();
    }
    option.logScale = resolver.chooseWord(element, "scale", {"linear", "log"}) == 1;
    if (option.logScale && option.min.value_or(0) <= 0) {
        resolver.error(element.spanOf("scale"), code::badValue, "a log scale needs a min above 0");
        option.logScale = false;
    }
}

std::string defaultText(const Setting& option) {
    switch (option.kind) {
    case Kind::Bool: return "false";
    case Kind::Choice: return option.choices[0];
    case Kind::Color: return "#ffffff";
    case Kind::Point: return "0.5,0.5";
    default:
        return option.tune.empty() ? toText(option.min.value_or(std::min(0.0, option.max.value_or(0))))
                                   : option.tune[0];
    }
}

bool describeOption(Resolver& resolver, Setting& option) {
    const XmlElement& element = *option.element;
    constexpr std::array kinds{Kind::Float, Kind::Int, Kind::Bool, Kind::Choice, Kind::Color, Kind::Point};
    const auto kind = resolver.chooseWord(element, "type", {"float", "int", "bool", "choice", "color", "point"});
    if (!kind)
        return false;
    option.choices = listAttribute(resolver, element, "choices");
    option.kind = !element.find("type") && !option.choices.empty() ? Kind::Choice : kinds[*kind];
    if (option.kind == Kind::Choice && option.choices.empty()) {
        resolver.error(element.spanOf("choices"), code::incomplete,
                       "a choice needs labels, such as choices=\"Soft,Hard\"");
        return false;
    }
    option.unit = element.value("unit");
    option.help = element.value("help");
    option.group = element.value("group");
    option.tune = listAttribute(resolver, element, "tune");
    readRange(resolver, option);
    for (const std::string& text : option.tune)
        readValue(resolver, element.spanOf("tune"), option, text);
    option.text = element.find("value") ? std::string(element.value("value")) : defaultText(option);
    return true;
}

bool describeParameter(Resolver& resolver, Setting& parameter) {
    parameter.text = parameter.element->value("value");
    parameter.help = parameter.element->value("help");
    parameter.choices = listAttribute(resolver, *parameter.element, "choices");
    std::optional<Kind> kind;
    if (!parameter.choices.empty())
        kind = Kind::Choice;
    else if (!parameter.element->find("type"))
        kind = resolver.orError(parameter.element->spanOf("value"), kindOfText(parameter.text));
    else if (const auto word =
                 resolver.chooseWord(*parameter.element, "type", {"int", "float", "bool", "ints", "floats", "text"}))
        kind = std::array{Kind::Int, Kind::Float, Kind::Bool, Kind::IntList, Kind::FloatList, Kind::Text}[*word];
    parameter.kind = kind.value_or(Kind::Text);
    return kind && parameter.element->find("value");
}

std::optional<Value> valueInForce(Resolver& resolver, Setting& setting) {
    const auto& values = resolver.result.overrides.values;
    auto given = values.find(setting.key());
    if (given == values.end() && !resolver.scope.names.contains(setting.name))
        given = values.find(setting.name);
    if (given == values.end())
        return readValue(resolver, setting.element->spanOf("value"), setting, setting.text);
    setting.text = given->second;
    auto value = parseSetting(setting, setting.text);
    if (!value)
        resolver.usageError(value.error().message);
    return value ? std::optional(std::move(*value)) : std::nullopt;
}

void addSetting(Resolver& resolver, Setting setting, Binding& binding) {
    binding.set(valueInForce(resolver, setting));
    setting.value = binding.value;
    if (binding.state == Binding::State::Ready)
        resolver.result.settings.push_back(std::move(setting));
}

/// `model` is the fused layer's parameter that this one stands for, if any.
void readSetting(Resolver& resolver, const XmlElement& element, const Setting* model = nullptr) {
    const bool isOption = element.name == "Option";
    Binding* binding = resolver.declare(element, isOption ? resolver.scope.options : resolver.scope.names);
    if (!binding)
        return;
    Setting setting{.name = std::string(element.value("name")), .isOption = isOption, .element = &element};
    setting.legend = element.value("legend").empty() ? legendFor(setting.name) : std::string(element.value("legend"));
    const bool isDescribed = isOption ? describeOption(resolver, setting) : describeParameter(resolver, setting);
    if (model) {
        std::tie(setting.kind, setting.choices, setting.group) = std::tie(model->kind, model->choices, model->group);
        setting.legend = element.find("legend") ? setting.legend : model->legend;
    }
    if (isDescribed)
        addSetting(resolver, std::move(setting), *binding);
    else
        binding->set(std::nullopt);
}

std::vector<std::string> namesIn(const Scope::Names& names) {
    std::vector<std::string> result;
    for (const auto& [name, binding] : names)
        result.push_back(name);
    return result;
}

void readPreset(Resolver& resolver, const XmlElement& element, const SettingsByName& options) {
    Preset preset{std::string(element.value("name")), {}};
    for (const XmlAttribute& attribute : element.attributes) {
        if (attribute.name == "name" || attribute.name.empty())
            continue;
        const auto option = options.find(attribute.name);
        if (option != options.end() && readValue(resolver, attribute.span, *option->second, attribute.text()))
            preset.values.emplace_back(attribute.name, attribute.text());
        if (!resolver.scope.options.contains(attribute.name))
            suggest(resolver.error(attribute.nameSpan, code::unknownName, "unknown option '{}'", attribute.name),
                    resolver.suggests() ? namesIn(resolver.scope.options) : std::vector<std::string>());
    }
    resolver.result.presets.push_back(std::move(preset));
}

void readCaseInputs(Resolver& resolver, const XmlAttribute& attribute, Overrides& example) {
    int position = 0;
    for (const std::string_view text : splitList(attribute.text(), ';')) {
        chargeItems(itemsPerXmlNode, resolver.result.file->source, attribute.span);
        const std::string key = toText(position++);
        if (const auto shape = sameIgnoringCase(text, "scalar") ? Shape() : parseShape(text))
            example.shapes[key] = *shape;
        else if (text != "*")
            resolver.error(attribute.span, code::badValue, "'{}' is no shape: write 4,3 or scalar, or * to keep one",
                           text);
    }
}

void readCase(Resolver& resolver, const XmlElement& element, const SettingsByName& settings) {
    Overrides& example = resolver.result.cases.emplace_back();
    for (const XmlAttribute& attribute : element.attributes) {
        const auto setting = settings.find(attribute.name);
        if (attribute.name == "inputs")
            readCaseInputs(resolver, attribute, example);
        else if (setting != settings.end() && readValue(resolver, attribute.span, *setting->second, attribute.text()))
            example.values[setting->second->key()] = attribute.text();
        else if (!attribute.name.empty() && !resolver.scope.names.contains(attribute.name) &&
                 !resolver.scope.options.contains(attribute.name))
            suggest(resolver.error(attribute.nameSpan, code::unknownName, "unknown parameter or option '{}'",
                                   attribute.name),
                    resolver.suggests() ? namesIn(resolver.scope.names) : std::vector<std::string>());
    }
}

void rejectUnknownOverrides(Resolver& resolver) {
    for (const auto& [key, text] : resolver.result.overrides.values) {
        const std::string_view name = std::string_view(key).substr(key.starts_with('@') ? 1 : 0);
        const auto declared = resolver.scope.names.find(key);
        if (declared != resolver.scope.names.end() && declared->second.state == Binding::State::Pending)
            resolver.usageError(
                formatText("'{}' follows from line {}, and cannot be set", key,
                           resolver.result.file->source->position(declared->second.definition.begin).line));
        if (resolver.scope.options.contains(name) || declared != resolver.scope.names.end())
            continue;
        std::vector<std::string> known = namesIn(resolver.scope.names);
        std::ranges::copy(namesIn(resolver.scope.options), std::back_inserter(known));
        const auto meant = nearest(name, known);
        resolver.result.diagnostics.push_back(
            errorAt(nullptr, {},
                    {code::unknownName, formatText("the layer has no parameter or option '{}'{}", name,
                                                   meant ? "; did you mean '" + *meant + "'?" : "")}));
    }
}

} // namespace

void resolveParameters(Resolver& resolver, const std::vector<Setting>& fused) {
    for (const XmlElement& element : resolver.layer().children) {
        if (element.name != "Parameter")
            continue;
        const auto model = std::ranges::find(fused, element.value("name"), &Setting::name);
        readSetting(resolver, element, model == fused.end() ? nullptr : &*model);
    }
    for (const Setting& parameter : fused) {
        const auto [entry, isNew] =
            resolver.scope.names.emplace(parameter.name, Binding{.definition = parameter.element->nameSpan});
        if (isNew)
            addSetting(resolver, parameter, entry->second);
    }
}

void resolveSettings(Resolver& resolver) {
    // Parameters first: where a parameter and an option share a name, a bare override means the parameter.
    resolveParameters(resolver, readFusedParameters(resolver));
    for (const XmlElement& element : resolver.layer().children) {
        if (element.name == "Option")
            readSetting(resolver, element);
    }
    SettingsByName options, settings;
    for (const Setting& setting : resolver.result.settings) {
        settings.emplace(setting.name, &setting);
        if (setting.isOption)
            options[setting.name] = &setting;
    }
    for (const XmlElement& element : resolver.layer().children) {
        if (element.name == "Preset")
            readPreset(resolver, element, options);
        else if (element.name == "Case")
            readCase(resolver, element, settings);
    }
    rejectUnknownOverrides(resolver);
}

} // namespace ls
