#include "core/layer/input_list.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

/// How long the list must be to hold the input that `key` names: `3` or `parts[1]`. 0 if it names none of them.
size_t lengthToHold(const InputList& list, std::string_view key) {
    const bool isNamed = key.starts_with(list.name + "[") && key.ends_with(']');
    const auto number =
        parseNumber(isNamed ? key.substr(list.name.size() + 1, key.size() - list.name.size() - 2) : key);
    const int64_t first = isNamed ? 0 : static_cast<int64_t>(list.first);
    return number && isInteger(*number) && std::get<int64_t>(*number) >= first
               ? static_cast<size_t>(std::get<int64_t>(*number) - first) + 1
               : 0;
}

size_t lengthAskedFor(const InputList& list, const Overrides& overrides) {
    size_t length = 0;
    for (const auto& [key, shape] : overrides.shapes)
        length = std::max(length, lengthToHold(list, key));
    for (const auto& [key, path] : overrides.files)
        length = std::max(length, lengthToHold(list, key));
    return length;
}

void readCount(Resolver& resolver, const XmlElement& head, InputList& list) {
    const auto range = parseRange(head.value("count"), 1, InputList::limit);
    if (range)
        std::tie(list.least, list.most) = *range;
    else
        resolver.error(head.spanOf("count"), code::badValue, "count must read like 2.., 1..8 or any, from 1 up to {}",
                       InputList::limit);
    if (list.name.empty())
        resolver.error(head.nameSpan, code::incomplete, "an <Input> with a 'count' needs a 'name' for the list");
}

/// Halves the range, so that a long list costs few comparisons.
std::string pointerAmong(size_t begin, size_t end) {
    const size_t middle = (begin + end) / 2;
    return end - begin == 1
               ? formatText("ls_listed{}", begin)
               : formatText("((i) < {} ? {} : {})", middle, pointerAmong(begin, middle), pointerAmong(middle, end));
}

} // namespace

std::vector<const XmlElement*> findListedInputs(Resolver& resolver) {
    std::vector<const XmlElement*> listed;
    InputList list;
    for (const XmlElement& element : resolver.layer().children) {
        if (element.name != "Input")
            continue;
        if (!listed.empty() && (element.find("name") || element.find("count")))
            resolver.error(element.tagSpan(), code::badValue,
                           "this input follows '{}', so it is one of that list, with no name or count of its own",
                           listed[0]->value("name"));
        if (!listed.empty() || element.find("count"))
            listed.push_back(&element);
        else
            ++list.first;
    }
    if (listed.empty())
        return listed;
    list.name = listed[0]->value("name");
    readCount(resolver, *listed[0], list);
    const size_t asked = lengthAskedFor(list, resolver.result.overrides);
    const size_t length = asked > 0 && list.least != list.most ? asked : std::max(asked, listed.size());
    if (length < list.least || length > list.most)
        resolver.error(listed[0]->spanOf("count"), length > InputList::limit ? code::tooLarge : code::argumentCount,
                       "'{}' takes {} to {} inputs, not {}", list.name, list.least, list.most, length);
    if (length <= InputList::limit)
        listed.resize(length, listed.back());
    resolver.scope.inputList = std::move(list);
    return listed;
}

void addInputListMacros(Prelude& prelude, const Scope& scope, Language language) {
    const std::string prefix = uppered(scope.inputList->name);
    const size_t count = scope.listedInputs().size();
    std::vector<std::string> parameters, turns;
    for (size_t i = 0; i < count; ++i) {
        parameters.push_back(language == Language::OpenCL
                                 ? formatText("global const {}_TYPE* restrict ls_listed{}", prefix, i)
                                 : formatText("const {}_TYPE* __restrict__ ls_listed{}", prefix, i));
        turns.push_back(formatText("F({0}, ls_listed{0})", i));
    }
    prelude.define(prefix + "_COUNT", toText(count));
    prelude.define(prefix + "_PARAMETERS", joinItems(parameters, ", "));
    prelude.define(prefix + "_AT", pointerAmong(0, count), "(i)");
    prelude.define(prefix + "_EACH", joinItems(turns, " "), "(F)");
}

} // namespace ls
