#include "core/layer/fusing.h"

#include "core/text/strings.h"

#include <algorithm>
#include <set>

namespace ls {
namespace {

using State = Binding::State;

bool checkRank(Resolver& resolver, const ScopeTensor& input, const XmlElement& element,
               std::optional<size_t> exampleRank) {
    const size_t rank = input.storage.shape.size();
    const XmlAttribute* attribute = element.find("rank");
    if (!attribute && exampleRank.value_or(rank) != rank) {
        resolver
            .error(element.spanOf("shape"), code::dimMismatch,
                   "'{}' takes rank {}, like its example, but {} has rank {}", input.name, *exampleRank,
                   formatShape(input.storage.shape), rank)
            .fix = Fix{"Allow any rank", setAttribute(element, "rank", "any")};
        return false;
    }
    const auto range = parseRange(attribute ? attribute->text() : "any", 0, maxRank);
    if (!range)
        resolver.error(attribute->span, code::badValue, "rank must read like 3, 2.., 1..4 or any, up to {}", maxRank);
    else if (rank < range->first || rank > range->second)
        resolver.error(attribute->span, code::dimMismatch, "'{}' takes rank {}, but {} has rank {}", input.name,
                       attribute->text(), formatShape(input.storage.shape), rank);
    return range && rank >= range->first && rank <= range->second;
}

bool setShape(Resolver& resolver, ScopeTensor& tensor, Shape shape, Span place) {
    const auto valid = checkShape(shape, tensor.storage.type);
    if (!valid)
        resolver.error(place, valid.error());
    tensor.storage.shape = std::move(shape);
    return valid.has_value();
}

bool resolveInput(Resolver& resolver, const Port& port, ScopeTensor& input) {
    const XmlElement& element = *port.element;
    const auto written = resolver.evaluateSizes(element, "shape", 0, code::badDimension);
    if ((element.find("shape") && !written) || (!port.file.empty() && !port.header))
        return false;
    const Shape* fromFile = port.header && (port.isFileGiven || !written) ? &port.header->shape : nullptr;
    if (!port.givenShape && !fromFile && !written) {
        if (!resolver.result.file->hasGaps)
            resolver.error(element.nameSpan, code::incomplete,
                           "<Input> needs an example: give it a 'shape' or a 'file'");
        return false;
    }
    Shape shape = port.givenShape ? *port.givenShape : fromFile ? *fromFile : integersOf(*written);
    std::optional<size_t> exampleRank;
    if (written || (port.header && !port.isFileGiven))
        exampleRank = written ? written->items.size() : port.header->shape.size();
    return setShape(resolver, input, std::move(shape), element.spanOf("shape")) &&
           checkRank(resolver, input, element, exampleRank);
}

bool resolvePadding(Resolver& resolver, const XmlElement& element, Storage& storage) {
    const auto internal = resolver.evaluateSizes(element, "internal", 0, code::badDimension);
    if (!internal)
        return !element.find("internal");
    storage.padded = integersOf(*internal);
    auto valid = checkShape(storage.padded, storage.type);
    if (!std::ranges::equal(storage.padded, storage.shape, std::greater_equal()))
        valid = fail(code::badDimension, "the internal shape {} cannot hold {}", formatShape(storage.padded),
                     formatShape(storage.shape));
    if (!valid)
        resolver.error(element.spanOf("internal"), valid.error());
    return valid.has_value();
}

/// The <Count> that stands first in a `dim`, and nowhere else in it.
Binding* leadingCount(Resolver& resolver, const XmlAttribute& dim) {
    const Tree& tree = *dim.tree;
    const Node& root = tree[tree.root()];
    const Node& first = root.kind == Node::Kind::List && !root.children.empty() ? tree[root.children[0]] : root;
    const auto entry = resolver.scope.names.find(first.name);
    if (first.kind != Node::Kind::Name || entry == resolver.scope.names.end())
        return nullptr;
    const auto* tensor = std::get_if<TensorRef>(&entry->second.value);
    const auto isUse = [&](const Node& node) { return node.kind == Node::Kind::Name && node.name == first.name; };
    return tensor && resolver.result.ports[tensor->index].element->name == "Count" &&
                   std::ranges::count_if(tree.nodes, isUse) == 1
               ? &entry->second
               : nullptr;
}

std::optional<List> evaluateDims(Resolver& resolver, const Port& port, ScopeTensor& tensor) {
    const XmlAttribute* dim = port.element->find("dim");
    Binding* count = dim && !isReadOnly(port.role) ? leadingCount(resolver, *dim) : nullptr;
    if (count) { // it serves as a number here alone
        tensor.lengthFrom = std::get<TensorRef>(count->value).index;
        count->value = Scalar{int64_t{0}, Formula::symbol(resolver.scope.tensors[*tensor.lengthFrom].name)};
    }
    auto dims = resolver.evaluateSizes(*port.element, "dim", 0, code::badDimension);
    if (count)
        count->value = TensorRef{*tensor.lengthFrom};
    return dims;
}

bool resolveDims(Resolver& resolver, const Port& port, ScopeTensor& tensor) {
    const XmlElement& element = *port.element;
    if (element.name == "Count" || tensor.isError)
        return setShape(resolver, tensor, {tensor.isError ? 2 : 1}, element.nameSpan);
    auto dims = evaluateDims(resolver, port, tensor);
    if (!element.find("dim") && port.header)
        dims = listOf(port.header->shape);
    if (!element.find("dim") && port.file.empty() && !resolver.result.file->hasGaps)
        resolver.error(element.nameSpan, code::incomplete, "<{}> needs a 'dim' or a 'file'", element.name);
    if (!dims)
        return false;
    tensor.formulas.resize(resolver.scope.symbolic ? dims->items.size() : 0);
    for (size_t axis = 0; axis < tensor.formulas.size(); ++axis)
        tensor.formulas[axis] = dims->items[axis].formula;
    return setShape(resolver, tensor, integersOf(*dims), element.spanOf("dim")) &&
           resolvePadding(resolver, element, tensor.storage);
}

void resolveLet(Resolver& resolver, const XmlElement& element) {
    Evaluation evaluation = resolver.evaluate(element, "value");
    const auto entry = resolver.scope.names.find(element.value("name"));
    if (entry == resolver.scope.names.end() || entry->second.definition != element.spanOf("name"))
        return;
    entry->second.set(std::move(evaluation.value));
    entry->second.truncation = std::move(evaluation.truncation);
}

/// Follows `&&` down to the comparison that is false.
int falseComparison(const Tree& tree, const Trace& trace) {
    int node = tree.root();
    while (tree[node].kind == Node::Kind::Binary && tree[node].op == Operator::And)
        node = tree[node].children[trace.steps[tree[node].children[1]].reached ? 1 : 0];
    return node;
}

void reportRequirement(Resolver& resolver, const XmlElement& element) {
    const XmlAttribute& test = *element.find("test");
    const Tree& tree = *test.tree;
    const std::string message =
        element.text.empty() ? "the layer requires " + tree.text(tree.root()) : singleSpaced(element.text);
    if (!resolver.files) {
        resolver.error(test.span, {code::requirement, message});
        return;
    }
    const Trace& trace = resolver.result.expressions.back().trace;
    const int node = falseComparison(tree, trace);
    Diagnostic& diagnostic = resolver.errorAtNode(test, node, {code::requirement, message});
    if (tree[node].kind == Node::Kind::Binary && trace.steps[tree[node].children[1]].value) {
        const auto side = [&](int i) { return formatValue(*trace.steps[tree[node].children[i]].value); };
        diagnostic.notes.push_back(formatText("{} {} {} is false", side(0), spelling(tree[node].op), side(1)));
    }
}

std::vector<size_t> distinctInputsOf(const Scope& scope) {
    std::set<std::pair<ElementType, Shape>> seen;
    std::vector<size_t> positions;
    for (size_t position = 0; position < scope.inputs.size(); ++position) {
        const ScopeTensor& input = scope.tensors[scope.inputs[position]];
        if (input.state != State::Ready)
            return {};
        if (seen.emplace(input.storage.type, input.storage.shape).second)
            positions.push_back(position);
    }
    return positions;
}

/// What is still pending after a failed Require never gets a value.
void abandonPending(Scope& scope) {
    const auto abandon = [](State& state) { state = state == State::Pending ? State::Failed : state; };
    for (auto& [name, binding] : scope.names)
        abandon(binding.state);
    for (ScopeTensor& tensor : scope.tensors)
        abandon(tensor.state);
}

} // namespace

std::optional<std::pair<size_t, size_t>> parseRange(std::string_view text, size_t lowest, size_t highest) {
    if (sameIgnoringCase(text, "any"))
        return std::pair(lowest, highest);
    const auto bound = [&](std::string_view part, size_t otherwise) -> std::optional<size_t> {
        const auto number = trimmed(part).empty() ? Number(static_cast<int64_t>(otherwise)) : parseNumber(part);
        const auto* whole = number ? std::get_if<int64_t>(&*number) : nullptr;
        return whole && std::cmp_greater_equal(*whole, lowest) && std::cmp_less_equal(*whole, highest)
                   ? std::optional<size_t>(*whole)
                   : std::nullopt;
    };
    const size_t dots = text.find("..");
    const auto least = bound(text.substr(0, dots), lowest);
    const auto most = dots == std::string_view::npos ? least : bound(text.substr(dots + 2), highest);
    return least && most && *least <= *most ? std::optional(std::pair(*least, *most)) : std::nullopt;
}

void resolveInputShapes(Resolver& resolver) {
    resolver.scope.distinctInputs.clear();
    // A list goes first, so that the other inputs' examples can follow its sizes.
    std::vector<int> order = resolver.scope.inputs;
    std::rotate(order.begin(), order.end() - std::ssize(resolver.scope.listedInputs()), order.end());
    for (const int index : order) {
        ScopeTensor& input = resolver.scope.tensors[index];
        input.state = resolveInput(resolver, resolver.result.ports[index], input) ? State::Ready : State::Failed;
        resolver.scope.nameInputSymbols(index);
    }
    if (constexpr size_t fewInputs = 8; resolver.scope.inputs.size() > fewInputs)
        resolver.scope.distinctInputs = distinctInputsOf(resolver.scope);
}

bool resolveShapes(Resolver& resolver) {
    const std::vector<Port>& ports = resolver.result.ports;
    size_t next = 0; // ports stand in the file's order
    for (const XmlElement& element : resolver.layer().children) {
        for (; next < ports.size() && ports[next].element == &element; ++next) {
            ScopeTensor& tensor = resolver.scope.tensors[next];
            if (ports[next].role != Role::Input)
                tensor.state = resolveDims(resolver, ports[next], tensor) ? State::Ready : State::Failed;
        }
        if (std::string_view(element.name) == "Let") {
            resolveLet(resolver, element);
        } else if (std::string_view(element.name) == "Fuses") {
            resolveFusedStep(resolver, element);
        } else if (std::string_view(element.name) == "Require") {
            if (const auto holds = resolver.evaluateNumber(element, "test"); holds && toDouble(*holds) == 0) {
                reportRequirement(resolver, element);
                abandonPending(resolver.scope);
                return false;
            }
        }
    }
    return true;
}

} // namespace ls
