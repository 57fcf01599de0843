#pragma once

#include "core/expr/value.h"
#include "core/layer/xml.h"

namespace ls {

/// A Parameter or an Option: a value that a person can set.
struct Setting {
    enum class Kind : uint8_t { Int, Float, Bool, Choice, Color, Point, Size, IntList, FloatList, Text };

    std::string name;
    bool isOption = false;
    Kind kind = Kind::Float;
    std::string legend, unit, help, group;
    std::optional<double> min, max, step;
    bool logScale = false;
    std::vector<std::string> choices;
    std::vector<std::string> tune;

    std::string text; ///< The value in force, as it would be typed.
    Value value;
    const XmlElement* element = nullptr;

    /// As expressions spell it: `@gain` or `stride`.
    std::string key() const { return isOption ? "@" + name : name; }
};

struct Preset {
    std::string name;
    std::vector<std::pair<std::string, std::string>> values; ///< Option names and values as typed.
};

/// The kind that a parameter's value shows by its spelling.
Result<Setting::Kind> kindOfText(std::string_view text);
/// Reads `text` as the setting's kind, within its range.
Result<Value> parseSetting(const Setting& setting, std::string_view text);
/// "window_size" as "Window size", for a setting with no legend.
std::string legendFor(std::string_view name);

} // namespace ls
