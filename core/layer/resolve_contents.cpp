#include "core/layer/resolver.h"

#include "core/expr/budget.h"
#include "core/tensor/checked_conversion.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

// What each buffer holds before the kernel runs.
namespace ls {
namespace {

Result<Fill> rangeFill(const std::string& function, const std::vector<Value>& arguments, ElementType type) {
    const auto isOneNumber = [](const Value& value) { return itemsOf(value).size() == 1; };
    if (arguments.size() != 2 || !std::ranges::all_of(arguments, isOneNumber))
        return fail(code::argumentCount, "{} takes two numbers: where the range begins and where it ends", function);
    Fill fill{Fill::Kind::Uniform, itemsOf(arguments[0])[0].number, itemsOf(arguments[1])[0].number};
    if (function == "uniform") {
        if (!std::isfinite(toDouble(fill.low)) || !std::isfinite(toDouble(fill.high)) ||
            toDouble(fill.low) > toDouble(fill.high))
            return fail(code::badValue, "uniform(a, b) needs finite numbers, with a no more than b");
        // Neither bound is drawn unless they are equal, so uniform(0, 256) fits in u8.
        for (const auto& [bound, other] : {std::pair(fill.low, fill.high), {fill.high, fill.low}}) {
            if (overflowsType(std::nextafter(toDouble(bound), toDouble(other)), type))
                return fail(code::overflow, "the bound {} of this fill overflows {}", formatNumber(bound),
                            formatTypeRange(type));
        }
        return fill;
    }
    fill.kind = Fill::Kind::Integers;
    if (!isInteger(fill.low) || !isInteger(fill.high) || fill.low > fill.high)
        return fail(code::badValue, "integers(a, b) needs integers with a below b, not {} and {}",
                    formatNumber(fill.low), formatNumber(fill.high));
    // An empty range is what integers(0, in.n) gives for an empty input.
    if (fill.low == fill.high)
        return Fill{Fill::Kind::Constant, fill.low, {}};
    for (const Number& end : {fill.low, Number(std::get<int64_t>(fill.high) - 1)}) {
        if (const auto fits = encodeExactly(end, type); !fits)
            return fail(code::badValue, "{}", fits.error().message);
    }
    return fill;
}

std::optional<Fill> readFill(Resolver& resolver, const XmlElement& element, ElementType type) {
    const XmlAttribute& attribute = *element.find("fill");
    const Node& root = (*attribute.tree)[attribute.tree->root()];
    if (sameIgnoringCase(attribute.text(), "normal"))
        return Fill{};
    if (root.kind == Node::Kind::Call && root.name == "normal") {
        resolver.error(attribute.span, code::badValue, "normal takes no arguments: its mean is 0 and its deviation 1")
            .fix = Fix{"Change to normal", {attribute.span, "normal"}};
        return std::nullopt;
    }
    if (root.kind == Node::Kind::Call && (root.name == "uniform" || root.name == "integers")) {
        const auto arguments = resolver.evaluateArguments(element, attribute);
        return arguments ? resolver.orError(attribute.span, rangeFill(root.name, *arguments, type)) : std::nullopt;
    }
    const auto constant = resolver.evaluateNumber(element, "fill");
    if (!constant)
        return std::nullopt;
    if (const auto fits = encodeExactly(*constant, type); !fits)
        resolver.error(attribute.span, {code::badValue, fits.error().message});
    return Fill{Fill::Kind::Constant, *constant, {}};
}

void readMean(Resolver& resolver, const XmlElement& element, DataRecipe& recipe) {
    constexpr std::array operators{Operator::Subtract, Operator::Multiply, Operator::Divide};
    recipe.meanOperator =
        operators[resolver.chooseWord(element, "mean_op", {"subtract", "multiply", "divide"}).value_or(0)];
    const auto mean = resolver.evaluate(element, "mean").value;
    if (!mean)
        return;
    for (const Scalar& item : itemsOf(*mean))
        recipe.mean.push_back(toDouble(item.number));
    const int64_t channels = recipe.shape.size() < 2 ? 1 : recipe.shape[1];
    if (recipe.mean.size() != 1 && (recipe.mean.empty() || std::ssize(recipe.mean) != channels))
        resolver.error(element.spanOf("mean"), code::dimMismatch,
                       "the mean has {} values, but the input has {} channels", recipe.mean.size(), channels);
    else if (recipe.meanOperator == Operator::Divide && std::ranges::count(recipe.mean, 0) > 0)
        resolver.error(element.spanOf("mean"), code::divisionByZero, "this mean divides by zero");
}

/// An example file gives way to generated values when an override asks for a shape that it cannot take.
bool usesFile(Resolver& resolver, const Port& port, const ScopeTensor& tensor) {
    if (!port.header)
        return false;
    const Shape& shape = tensor.storage.shape;
    if (port.header->canTake(shape))
        return true;
    if (!port.givenShape || port.isFileGiven) {
        resolver.error(port.element->spanOf("file"), code::dimMismatch, "'{}' is {}, but '{}' holds {}", tensor.name,
                       formatShape(shape), port.file.string(),
                       port.header->isPicture ? "a picture, which needs rank 4 and 1, 3 or 4 channels"
                                              : formatShape(port.header->shape));
    }
    return false;
}

decltype(Buffer::contents) contentsOf(Resolver& resolver, Port& port, const ScopeTensor& tensor, uint64_t seed) {
    const XmlElement& element = *port.element;
    if (!element.find("fill") && !isReadOnly(port.role))
        return Poison{};
    const ElementType type = tensor.storage.type;
    Fill fill =
        (element.find("fill") ? readFill(resolver, element, type) : std::nullopt).value_or(defaultFill(type, 0));
    fill.seed = seed;

    DataRecipe recipe{.fill = fill, .type = type, .shape = tensor.storage.shape};
    readMean(resolver, element, recipe);
    if (usesFile(resolver, port, tensor)) {
        recipe.file = port.file;
        recipe.stamp = port.header->stamp;
        if (port.isFileGiven && !port.header->isPicture) // an array that the user hands over is used as it is
            recipe.mean.clear();
    }
    port.holdsPicture = !recipe.file.empty() && port.header->isPicture;
    if (recipe.file.empty() && recipe.mean.empty())
        return fill;
    HostData data{recipe.key()};
    resolver.result.recipes[data.key] = std::move(recipe);
    return data;
}

/// `{NAME}` becomes the value of that parameter or Let, and `{}` is left for the kernel's.
std::string errorTextOf(Resolver& resolver, const XmlElement& element) {
    const std::string pattern = element.text.empty() ? formatText("the kernel reported '{}'", element.value("name"))
                                                     : singleSpaced(element.text);
    // One pass, so that braces in a substituted value stay text.
    std::string text;
    for (std::string_view rest = pattern; !rest.empty();) {
        const size_t end = std::min(rest.find_first_of("{}", 1), rest.size());
        const Scope::Names& names = resolver.scope.names;
        const bool isPlaceholder = rest.starts_with('{') && rest.substr(end).starts_with('}');
        const auto entry = isPlaceholder ? names.find(rest.substr(1, end - 1)) : names.end();
        const std::string part =
            entry == names.end() ? std::string(rest.substr(0, end)) : describe(entry->second.value, resolver.scope);
        chargeItems(part.size(), resolver.result.file->source, element.textSpan);
        text += part;
        rest.remove_prefix(entry == names.end() ? end : end + 1);
    }
    return text.find("{}") == std::string::npos ? text + " (the value is {})" : text;
}

} // namespace

std::vector<Buffer> resolveContents(Resolver& resolver) {
    std::vector<Buffer> buffers;
    std::array<uint64_t, 4> countByRole{};
    for (size_t index = 0; index < resolver.result.ports.size(); ++index) {
        Port& port = resolver.result.ports[index];
        const ScopeTensor& tensor = resolver.scope.tensors[index];
        // Seeded by role and order, so that adding an output leaves the inputs' values alone.
        const auto role = static_cast<size_t>(port.role);
        const uint64_t seed = ++countByRole[role] * countByRole.size() + role;
        buffers.push_back({tensor.name, port.role, tensor.storage, Poison{}, tensor.lengthFrom,
                           tensor.isError ? errorTextOf(resolver, *port.element) : ""});
        if (tensor.state == Binding::State::Ready)
            buffers.back().contents = contentsOf(resolver, port, tensor, seed);
    }
    return buffers;
}

} // namespace ls
