#include "core/layer/setting.h"

#include "core/expr/evaluate.h"
#include "core/text/strings.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ls {
namespace {

using Kind = Setting::Kind;

std::optional<List> parseNumbers(std::string_view text, char separator, bool asFloats) {
    List list;
    for (const std::string_view item : splitList(text, separator)) {
        const auto number = parseNumber(item);
        if (!number || (!asFloats && !isInteger(*number)))
            return std::nullopt;
        list.items.push_back({asFloats ? Number(toDouble(*number)) : *number, {}});
    }
    return list;
}

std::optional<List> parseSize(std::string_view text) {
    auto size = parseNumbers(replaced(lowered(text), "×", "x"), 'x', false);
    if (!size || size->items.size() < 2 || size->items.size() > 3)
        return std::nullopt;
    size->kind = List::Kind::Size;
    return size;
}

std::optional<Value> parseColor(std::string_view text) {
    uint32_t rgb = 0;
    if (text.size() != 7 || text[0] != '#' ||
        std::from_chars(text.data() + 1, text.data() + 7, rgb, 16).ptr != text.data() + 7)
        return std::nullopt;
    List color{.kind = List::Kind::Color};
    for (const int shift : {16, 8, 0})
        color.items.push_back({(rgb >> shift & 255) / 255.0, {}});
    return color;
}

std::optional<Value> parsePoint(std::string_view text) {
    auto point = parseNumbers(text, ',', true);
    const auto isInside = [](const Scalar& item) { return toDouble(item.number) >= 0 && toDouble(item.number) <= 1; };
    if (!point || point->items.size() != 2 || !std::ranges::all_of(point->items, isInside))
        return std::nullopt;
    point->kind = List::Kind::Point;
    return *point;
}

std::optional<Value> parseChoice(const std::vector<std::string>& labels, std::string_view text) {
    auto found = std::ranges::find(labels, text);
    if (found == labels.end())
        found = std::ranges::find_if(labels, [&](const std::string& label) { return sameIgnoringCase(label, text); });
    return found == labels.end() ? std::nullopt : std::optional<Value>(integer(found - labels.begin()));
}

std::optional<Value> parseBool(std::string_view text) {
    const auto word = parseChoice({"false", "true", "0", "1", "no", "yes", "off", "on"}, text);
    return word ? std::optional<Value>(integer(std::get<int64_t>(itemsOf(*word)[0].number) % 2)) : std::nullopt;
}

/// The value, and what was expected in case there is none.
std::pair<std::optional<Value>, std::string> parseKind(const Setting& setting, std::string_view text) {
    const auto number = parseNumber(text);
    switch (setting.kind) {
    case Kind::Int:
        return {number && isInteger(*number) ? std::optional<Value>(Scalar{*number, {}}) : std::nullopt, "an integer"};
    case Kind::Float:
        return {number ? std::optional<Value>(Scalar{toDouble(*number), {}}) : std::nullopt, "a number such as 1.5"};
    case Kind::Bool: return {parseBool(text), "true or false"};
    case Kind::Choice:
        return {parseChoice(setting.choices, text), formatText("one of {}", joinItems(setting.choices, ", "))};
    case Kind::Color: return {parseColor(text), "a colour such as #ff8800"};
    case Kind::Point: return {parsePoint(text), "a point such as 0.5,0.5, with x and y from 0 to 1"};
    case Kind::Size: return {parseSize(text), "a size such as 3x3"};
    case Kind::IntList: return {parseNumbers(text, ',', false), "a list of integers"};
    case Kind::FloatList: return {parseNumbers(text, ',', true), "a list of numbers"};
    case Kind::Text: break;
    }
    return {std::string(text), "text"};
}

} // namespace

Result<Kind> kindOfText(std::string_view text) {
    text = trimmed(text);
    if (const auto number = parseNumber(text))
        return isInteger(*number) ? Kind::Int : Kind::Float;
    if (!text.empty() && std::ranges::all_of(text.substr(text.size() > 1 && text[0] == '-' ? 1 : 0), isDigit))
        return fail(code::overflow, "{} does not fit in a 64-bit integer", text);
    if (parseSize(text))
        return Kind::Size;
    if (parseNumbers(text, ',', false))
        return Kind::IntList;
    return parseNumbers(text, ',', true) ? Kind::FloatList : Kind::Text;
}

Result<Value> parseSetting(const Setting& setting, std::string_view text) {
    text = trimmed(text);
    auto [value, expected] = parseKind(setting, text);
    if (!value)
        return fail(code::badValue, "'{}' must be {}, not '{}'", setting.name, expected, text);
    if (itemsOf(*value).size() > maxListItems)
        return fail(code::tooLarge, "a list has at most {} items", maxListItems);
    if (setting.kind == Kind::Int || setting.kind == Kind::Float) {
        const double number = toDouble(itemsOf(*value)[0].number);
        if (setting.min && !(number >= *setting.min))
            return fail(code::badValue, "'{}' must be at least {}, not {}", setting.name, toText(*setting.min), text);
        if (setting.max && !(number <= *setting.max))
            return fail(code::badValue, "'{}' must be at most {}, not {}", setting.name, toText(*setting.max), text);
    }
    return std::move(*value);
}

std::string legendFor(std::string_view name) {
    const std::string words = singleSpaced(replaced(name, "_", " "));
    return words.empty() ? words : uppered(words.substr(0, 1)) + words.substr(1);
}

} // namespace ls
