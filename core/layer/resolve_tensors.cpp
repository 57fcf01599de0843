#include "core/layer/fusing.h"
#include "core/layer/input_list.h"

#include "core/text/strings.h"

#include <algorithm>

// Which tensors there are, with their types and files. Shapes come after.
namespace ls {
namespace {

std::optional<Role> roleOf(const XmlElement& element) {
    if (element.name == "Count" || element.name == "Error")
        return Role::Scratch;
    constexpr std::array<std::string_view, 4> names{"Input", "Weights", "Output", "Scratch"};
    const auto* found = std::ranges::find(names, element.name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Role>(found - names.begin()));
}

/// Weights and lists give macros under their upper-case name, which must not be another tensor's.
void checkMacroPrefix(Resolver& resolver, const XmlElement& element, Scope::Names& weightNames) {
    const std::string name(element.value("name")), prefix = uppered(name);
    const std::string stem = prefix.substr(0, prefix.find_last_not_of("0123456789") + 1);
    const bool isBuiltIn = prefix == "UNIT" || stem == "OUTPUT" || (stem == "INPUT" && stem != prefix);
    if (isBuiltIn || (!weightNames.try_emplace("#" + prefix).second && !weightNames.contains(name)))
        resolver.error(element.spanOf("name"), code::duplicate,
                       "the macros {}_... belong to another tensor; choose another name", prefix);
}

void addTensor(Resolver& resolver, const XmlElement& element, Role role, std::string name) {
    resolver.scope.tensors.push_back({.name = std::move(name),
                                      .definition = element.nameSpan,
                                      .isTyped = false,
                                      .isError = element.name == "Error"});
    resolver.result.ports.push_back({.element = &element, .role = role});
}

void declareListedInput(Resolver& resolver, const XmlElement& element, Scope::Names& weightNames) {
    Scope& scope = resolver.scope;
    const size_t position = scope.inputs.size() - scope.inputList->first;
    if (Binding* binding = position == 0 ? resolver.declare(element, scope.names) : nullptr) {
        binding->set(Group::Listed);
        checkMacroPrefix(resolver, element, weightNames);
    }
    scope.inputs.push_back(static_cast<int>(scope.tensors.size()));
    addTensor(resolver, element, Role::Input, formatText("{}[{}]", scope.inputList->name, position));
}

void declareTensor(Resolver& resolver, const XmlElement& element, Role role, Scope::Names& weightNames) {
    Scope& scope = resolver.scope;
    const int index = static_cast<int>(scope.tensors.size());
    std::string name(element.value("name"));
    bool isImplicit = false;
    if (role == Role::Input || role == Role::Output) {
        std::vector<int>& group = role == Role::Input ? scope.inputs : scope.outputs;
        const char* groupName = role == Role::Input ? "in" : "out";
        isImplicit = !element.find("name") || (name == groupName && group.empty());
        if (isImplicit)
            name = group.empty() ? groupName : formatText("{}[{}]", groupName, group.size());
        group.push_back(index);
    } else if (role == Role::Weights) {
        scope.weights.push_back(index);
        checkMacroPrefix(resolver, element, weightNames);
    }
    if (Binding* binding =
            isImplicit ? nullptr : resolver.declare(element, role == Role::Weights ? weightNames : scope.names))
        binding->set(TensorRef{index});
    addTensor(resolver, element, role, std::move(name));
}

std::string namesOfOperands(const Analysis& analysis) {
    std::vector<std::string> names;
    for (size_t index = 0; index < analysis.ports.size(); ++index) {
        if (isReadOnly(analysis.ports[index].role))
            names.push_back(analysis.scope.tensors[index].name);
    }
    return names.empty() ? "none" : joinItems(names, ", ");
}

/// Replaces each key that names a tensor by the tensor's index in the scope.
template <class T>
std::map<int, T> byTensor(Resolver& resolver, const std::map<std::string, T>& given, bool weightsToo) {
    std::map<int, T> result;
    for (const auto& [key, value] : given) {
        auto index = resolver.result.findTensor(Role::Input, key);
        if (!index && weightsToo && isName(key))
            index = resolver.result.findTensor(Role::Weights, key);
        if (index)
            result[*index] = value;
        else if (!resolver.scope.inputList || !hasErrors(resolver.result.diagnostics)) // a list may have been refused
            resolver.usageError(formatText("the layer has no input{} '{}'; it has {}", weightsToo ? " or weights" : "",
                                           key, namesOfOperands(resolver.result)));
    }
    return result;
}

void readHeader(Resolver& resolver, int index, const std::filesystem::path* given) {
    Port& port = resolver.result.ports[index];
    if (!given && !port.element->find("file"))
        return;
    port.file = given ? *given : resolver.pathOf(port.element->value("file"));
    const auto header = resolver.files->header(port.file);
    if (header) {
        port.header = *header;
        return;
    }
    resolver.error(port.element->spanOf("file"), header.error());
    resolver.scope.tensors[index].state = Binding::State::Failed;
}

void declareElements(Resolver& resolver) {
    const std::vector<const XmlElement*> listed = findListedInputs(resolver);
    auto next = listed.begin();
    Scope::Names weightNames;
    for (const XmlElement& element : resolver.layer().children) {
        const auto role = roleOf(element);
        if (role == Role::Input && !listed.empty() && &element >= listed[0]) {
            for (; next != listed.end() && *next == &element; ++next)
                declareListedInput(resolver, element, weightNames);
        } else if (role) {
            declareTensor(resolver, element, *role, weightNames);
        } else if (element.name == "Let") {
            resolver.declare(element, resolver.scope.names);
        }
    }
}

} // namespace

void declareTensors(Resolver& resolver) {
    Analysis& result = resolver.result;
    declareElements(resolver);
    checkChain(resolver);
    const auto givenFiles = byTensor(resolver, result.overrides.files, true);
    for (int index = 0; index < std::ssize(result.ports); ++index) {
        result.ports[index].isFileGiven = givenFiles.contains(index);
        readHeader(resolver, index, givenFiles.contains(index) ? &givenFiles.at(index) : nullptr);
    }
    for (const auto& [index, shape] : byTensor(resolver, result.overrides.shapes, false))
        result.ports[index].givenShape = shape;
    resolveTypes(resolver, byTensor(resolver, result.overrides.inputTypes, false));
}

} // namespace ls
