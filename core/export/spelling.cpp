#include "core/export/spelling.h"

#include "core/export/templates.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

bool isUpper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool isReserved(const std::string& name) {
    static const std::vector<std::string> words = splitWords(exportResource("reserved-words.txt"));
    const bool mayBeMacro = name.size() > 1 && uppered(name) == name;
    return std::ranges::count(words, name) > 0 || (mayBeMacro && !name.ends_with('_'));
}

} // namespace

const Spelling cppSpelling{"::",
                           "const rt::Value ",
                           ";",
                           "//",
                           "true",
                           "false",
                           "HUGE_VAL",
                           "std::nan(\"\")",
                           "{{{}}}",
                           "[&] {{ return {}; }}",
                           "[&](const rt::Value& tensor) {{ return {}; }}",
                           "if ({}) {{",
                           "}"};
const Spelling pythonSpelling{
    ".", "", "", "#", "True", "False", "math.inf", "math.nan", "[{}]", "lambda: {}", "lambda tensor: {}", "if {}:", ""};

std::string Spelling::listOf(const std::vector<std::string>& items) const {
    return formatPattern(list, joinItems(items, ", "));
}

std::string Spelling::number(const Number& value) const {
    if (value == Number(int64_t{INT64_MIN}))
        return "(-9223372036854775807 - 1)";
    if (const double real = toDouble(value); !std::isfinite(real))
        return std::isnan(real) ? std::string(notANumber) : formatText("{}{}", real < 0 ? "-" : "", infinity);
    return formatNumber(value);
}

std::string Spelling::given(const Setting& setting) const {
    const auto items = itemsOf(setting.value);
    if (setting.kind == Setting::Kind::Text)
        return stringLiteral(std::get<std::string>(setting.value));
    if (setting.kind == Setting::Kind::Choice)
        return stringLiteral(setting.choices[std::get<int64_t>(items[0].number)]);
    if (setting.kind == Setting::Kind::Bool)
        return truth(items[0].isTrue());
    std::vector<std::string> numbers;
    for (const Scalar& item : items)
        numbers.push_back(number(item.number));
    return std::holds_alternative<List>(setting.value) ? listOf(numbers) : numbers[0];
}

std::string stringLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            literal += {'\\', c};
        else if (c == '\n')
            literal += "\\n";
        else if (static_cast<unsigned char>(c) < ' ' || (c == '?' && literal.back() == '?')) // no trigraphs
            literal += formatText("\\{:03o}", static_cast<unsigned char>(c));
        else
            literal += c;
    }
    return literal + "\"";
}

std::string commentText(std::string_view text) {
    std::string line = replaced(singleSpaced(text), "?\?/", "?? /");
    std::ranges::replace_if(line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return line.ends_with('\\') ? line + "." : line;
}

std::string snakeCase(std::string_view title) {
    std::string words;
    for (size_t i = 0; i < title.size(); ++i) {
        if (i > 0 && isUpper(title[i]) && !isUpper(title[i - 1]))
            words += ' ';
        words += isNamePart(title[i]) && title[i] != '_' ? title[i] : ' ';
    }
    const std::string name = lowered(replaced(singleSpaced(words), " ", "_")).substr(0, 60);
    return name.empty() ? "custom" : isDigit(name[0]) ? "custom_" + name : name;
}

const std::string& Identifiers::of(const std::string& key) {
    const auto [entry, isNew] = byKey_.try_emplace(key);
    if (isNew) {
        std::string& name = entry->second = key.substr(key.find_first_of("@.") + 1);
        if (name.starts_with("__") || (name.starts_with('_') && isUpper(name[1]))) // the compilers' own
            name.insert(name.begin(), 'x');
        while (isReserved(name) || !taken_.insert(name).second)
            name += '_';
    }
    return entry->second;
}

} // namespace ls
