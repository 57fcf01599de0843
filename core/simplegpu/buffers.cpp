#include "core/simplegpu/buffers.h"

#include "core/layer/xml_edits.h"
#include "core/simplegpu/setup.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::simplegpu {
namespace {

using Kind = Bound::Kind;

Diagnostic& warnOf(Resolver& resolver, Span span, std::string message) {
    Diagnostic& diagnostic = resolver.error(span, {code::openVino, std::move(message)});
    diagnostic.severity = Severity::Warning;
    return diagnostic;
}

Fix changePort(const Bound& bound, int port) {
    return {formatText("Change to {}", port), {bound.element->spanOf("port-index"), toText(port)}};
}

/// The first port below `count` that nothing binds.
std::optional<int> unboundPort(const std::vector<const Bound*>& bounds, size_t count) {
    for (int port = 0; port < static_cast<int>(count); ++port) {
        if (std::ranges::count(bounds, port, &Bound::port) == 0)
            return port;
    }
    return std::nullopt;
}

void checkInputs(Resolver& resolver, const CustomLayer& layer) {
    const auto inputs = layer.distinct(Kind::Input);
    const auto port = unboundPort(inputs, resolver.scope.inputs.size());
    if (!port)
        return;
    const Bound* highest = inputs.empty() ? nullptr : std::ranges::max(inputs, {}, &Bound::port);
    const bool isSkipped = highest && highest->port > *port;
    Diagnostic& diagnostic = resolver.error(
        isSkipped ? highest->element->spanOf("port-index") : layer.buffers->nameSpan, code::incomplete,
        "no <Tensor> binds input {}; OpenVINO cannot build a model unless every input of the operation is bound",
        *port);
    const std::string tensor = formatText(R"(<Tensor arg-index="{}" type="input" port-index="{}" format="BFYX"/>)",
                                          argumentsOf(layer).size(), *port);
    diagnostic.fix = isSkipped ? changePort(*highest, *port)
                               : Fix{"Bind it as the kernel's last argument",
                                     appendChildren(*resolver.result.file->source, *layer.buffers, {tensor})};
}

void checkOutputs(Resolver& resolver, const CustomLayer& layer) {
    const auto outputs = layer.distinct(Kind::Output);
    if (outputs.size() == 1 && outputs[0]->port != 0) {
        warnOf(
            resolver, outputs[0]->element->spanOf("port-index"),
            "only old releases ignore an output's port-index; current ones fail here, since the only output is port 0")
            .fix = changePort(*outputs[0], 0);
    }
    const auto port = outputs.size() == 1 ? (resolver.scope.outputs.size() > 1 ? std::optional(1) : std::nullopt)
                                          : unboundPort(outputs, resolver.scope.outputs.size());
    if (port) {
        const Bound* highest = outputs.size() < 2 ? nullptr : std::ranges::max(outputs, {}, &Bound::port);
        Diagnostic& diagnostic = resolver.error(layer.buffers->nameSpan, code::incomplete,
                                                "no <Tensor> binds output {}; outputs count their ports from 0", *port);
        if (highest && highest->port > *port)
            diagnostic.fix = changePort(*highest, *port);
    } else if (outputs.size() > 1) {
        warnOf(resolver, outputs[1]->element->spanOf("type"),
               "OpenVINO gives a custom layer several outputs only in a model with dynamic shapes");
    }
    for (const Bound* output : outputs) {
        if (outputs.size() > 1 && output->layout.value_or(Layout::Nchw) != Layout::Nchw) {
            resolver
                .error(output->element->spanOf("format"), code::openVino,
                       "with several outputs OpenVINO takes only BFYX and ANY")
                .fix = Fix{"Change to BFYX", {output->element->spanOf("format"), "BFYX"}};
        }
    }
}

/// Unlike on each side and for each axis, so that no wrong index comes out right by chance.
void makeView(Storage& storage) {
    constexpr std::array<int64_t, 4> before{0, 1, 2, 3}, after{0, 2, 1, 2};
    storage.padded = storage.origin = storage.shape;
    for (size_t axis = 0; axis < storage.shape.size(); ++axis) {
        const size_t step = axis + before.size() - storage.shape.size();
        storage.origin[axis] = before[step];
        storage.padded[axis] += before[step] + after[step];
    }
}

void applyLayouts(Resolver& resolver, const CustomLayer& layer) {
    Scope& scope = resolver.scope;
    for (const Bound* input : layer.distinct(Kind::Input))
        scope.tensors[tensorOf(input, resolver.result)].storage.layout = input->layout.value_or(Layout::Nchw);
    const Layout inherited = scope.inputs.empty() ? Layout::Nchw : scope.tensors[scope.inputs[0]].storage.layout;
    for (const Bound& bound : layer.bounds) {
        Storage& storage = scope.tensors[tensorOf(&bound, resolver.result)].storage;
        const Span place = bound.element->spanOf("format");
        if (bound.kind == Kind::Input && bound.layout.value_or(storage.layout) != storage.layout)
            warnOf(resolver, place,
                   formatText("OpenVINO converts an input only once, so this argument gets {} too",
                              layoutLetters[static_cast<size_t>(storage.layout)]));
        if (bound.kind != Kind::Output)
            continue;
        storage.layout = bound.layout.value_or(inherited);
        if (const std::string letters(layoutLetters[static_cast<size_t>(inherited)]);
            !bound.layout && inherited != Layout::Nchw) {
            warnOf(resolver, place,
                   formatText("an ANY output takes input 0's {}, and OpenVINO then swaps y and x in OUTPUT0_DIMS and "
                              "its pitches; here they are right",
                              letters))
                .fix = Fix{"Change to " + letters, {place, letters}};
        }
    }
}

void sizeInternalBuffers(Resolver& resolver) {
    Scope& scope = resolver.scope;
    for (const auto& [group, prefix] : {std::pair(&scope.inputs, "INPUT"), {&scope.outputs, "OUTPUT"}}) {
        for (size_t port = 0; port < group->size(); ++port) {
            List dims;
            for (size_t axis = 0; axis < 4; ++axis)
                dims.items.push_back(scope.dimension((*group)[port], axis));
            scope.names[formatText("{}{}_DIMS", prefix, port)].set(std::move(dims));
        }
    }
    for (size_t index = 0; index < scope.tensors.size(); ++index) {
        const Port& port = resolver.result.ports[index];
        const auto size = port.role == Role::Scratch
                              ? resolver.evaluateSizes(*port.element, "size", 0, code::badDimension)
                              : std::nullopt;
        if (!size)
            continue;
        ScopeTensor& buffer = scope.tensors[index];
        const ElementType type =
            scope.inputs.empty() ? resolver.result.type : scope.tensors[scope.inputs[0]].storage.type;
        const auto valid = size->items.size() == 1 ? checkShape(integersOf(*size), type)
                                                   : fail(code::badValue, "'size' is one number");
        if (!valid) {
            resolver.error(port.element->spanOf("size"), valid.error());
            continue;
        }
        buffer.storage = {type, integersOf(*size)};
        buffer.formulas = {size->items[0].formula};
    }
}

std::string argumentName(size_t index) {
    return formatText("argument {}", index); // the blank keeps it apart from the user's names
}

} // namespace

std::vector<const Bound*> argumentsOf(const CustomLayer& layer) {
    std::vector<const Bound*> arguments;
    for (const Bound& bound : layer.bounds) {
        arguments.resize(std::max<size_t>(arguments.size(), bound.argument + 1));
        arguments[bound.argument] = &bound;
    }
    return arguments;
}

int tensorOf(const Bound* bound, const Analysis& analysis) {
    const Scope& scope = analysis.scope;
    if (!bound)
        return scope.inputs.empty() ? scope.outputs[0] : scope.inputs[0];
    switch (bound->kind) {
    case Kind::Input: return scope.inputs[bound->port];
    case Kind::Output: return scope.outputs[bound->port < std::ssize(scope.outputs) ? bound->port : 0];
    case Kind::Internal: return *analysis.findTensor(Role::Scratch, formatText("internal{}", bound->port));
    case Kind::Data: break;
    }
    return *analysis.findTensor(Role::Weights, asName(bound->element->value("name")));
}

Tree callTree(const SourcePtr& source, const CustomLayer& layer) {
    const Span entry = layer.kernel->spanOf("entry");
    Tree tree{source};
    Node call{
        .kind = Node::Kind::Call, .span = entry, .nameSpan = entry, .name = std::string(layer.kernel->value("entry"))};
    for (const Bound* bound : argumentsOf(layer)) {
        const Span span =
            bound ? bound->element->spanOf(bound->kind == Kind::Data ? "name" : "type") : layer.buffers->nameSpan;
        call.children.push_back(static_cast<int>(tree.nodes.size()));
        tree.nodes.push_back(
            {.kind = Node::Kind::Name, .span = span, .nameSpan = span, .name = argumentName(tree.nodes.size())});
    }
    tree.nodes.push_back(std::move(call));
    return tree;
}

void checkPorts(Resolver& resolver, const CustomLayer& layer) {
    if (layer.hasGaps)
        return;
    checkInputs(resolver, layer);
    checkOutputs(resolver, layer);
    const std::vector<const Bound*> arguments = argumentsOf(layer);
    for (const Bound& bound : layer.bounds) {
        if (arguments[bound.argument] != &bound) {
            const Span later = arguments[bound.argument]->element->spanOf("arg-index");
            warnOf(resolver, later,
                   formatText("argument {} is bound twice, and OpenVINO keeps only this one", bound.argument))
                .fix = Fix{formatText("Change to {}", arguments.size()), {later, toText(arguments.size())}};
        }
        if (bound.kind == Kind::Data)
            warnOf(resolver, bound.element->nameSpan,
                   "only old releases pass <Data> blobs; current ones refuse the layer, and hand constants over as "
                   "further inputs");
    }
}

void bindTensors(Resolver& resolver, const CustomLayer& layer, bool padsInputs) {
    Scope& scope = resolver.scope;
    applyLayouts(resolver, layer);
    for (size_t index = 0; index < scope.tensors.size(); ++index) {
        const Port& port = resolver.result.ports[index];
        Storage& storage = scope.tensors[index].storage;
        if (std::ranges::count(plainTypes, storage.type) == 0 && port.element->find("type"))
            resolver.error(port.element->spanOf("type"), code::unsupportedType, "OpenVINO's custom layers take {}",
                           joinItems(typeNames(plainTypes), ", "));
        if (storage.shape.size() > 4 && port.role != Role::Weights) {
            resolver.error(port.element->tagSpan(), code::badDimension,
                           "OpenVINO's custom layers take at most 4 axes, and '{}' is {}", scope.tensors[index].name,
                           formatShape(storage.shape));
            break;
        }
        if (padsInputs && port.role == Role::Input)
            makeView(storage);
    }
    sizeInternalBuffers(resolver);
    const std::vector<const Bound*> arguments = argumentsOf(layer);
    for (size_t index = 0; index < arguments.size(); ++index)
        scope.names[argumentName(index)].set(TensorRef{tensorOf(arguments[index], resolver.result)});
}

bool needsOldRelease(const CustomLayer& layer) {
    const auto outputs = layer.distinct(Kind::Output);
    return !layer.distinct(Kind::Data).empty() || (outputs.size() == 1 && outputs[0]->port != 0);
}

} // namespace ls::simplegpu
