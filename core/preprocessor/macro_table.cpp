#include "core/preprocessor/macro_table.h"

#include "core/text/format.h"

namespace ls::preprocessor {

Macro MacroTable::find(std::string_view name) const {
    const auto found = macros_.find(name);
    return found == macros_.end() ? environment_(name) : found->second;
}

Macro parseMacroDirective(TokenSpan directive) {
    if (directive.size() < 3 || !directive[2].isName())
        throw SourceError{directive[0].offset, formatText("#{} needs the name of a macro", directive[1].text)};
    if (directive[1].text == "undef")
        return {};
    Definition definition;
    size_t index = 3;
    if (getText(directive, index) == "(" && !directive[index].hasLeadingSpace) {
        auto& parameters = definition.parameters.emplace();
        for (++index; getText(directive, index) != ")"; ++index) {
            const bool isNamed = index < directive.size() && directive[index].isName();
            const bool isValid = !definition.isVariadic && (isNamed || getText(directive, index) == "...");
            parameters.push_back(isNamed ? directive[index++].text : "__VA_ARGS__");
            definition.isVariadic = getText(directive, index) == "...";
            index += definition.isVariadic ? 1 : 0;
            if (!isValid || !isAnyOf(getText(directive, index), {",", ")"}))
                throw SourceError{directive[2].offset,
                                  formatText("invalid parameter list of macro '{}'", directive[2].text)};
            if (directive[index].text == ")")
                break;
        }
        ++index;
    }
    definition.body = directive.subspan(index);
    if (!definition.body.empty() && (definition.body.front().text == "##" || definition.body.back().text == "##"))
        throw SourceError{directive[2].offset, formatText("macro '{}' begins or ends with '##'", directive[2].text)};
    return {true, std::make_shared<const Definition>(std::move(definition))};
}

std::string formatMacroFlags(const std::vector<std::string>& flags) {
    std::string lines;
    for (size_t i = 0; i < flags.size(); ++i) {
        const bool isDefine = flags[i].starts_with("-D");
        if (!isDefine && !flags[i].starts_with("-U"))
            continue;
        const std::string operand = flags[i].size() == 2 && i + 1 < flags.size() ? flags[++i] : flags[i].substr(2);
        const size_t equals = operand.find('=');
        lines += isDefine ? formatText("#define {} {}\n", operand.substr(0, equals),
                                       equals == std::string::npos ? "1" : operand.substr(equals + 1))
                          : formatText("#undef {}\n", operand);
    }
    return lines;
}

} // namespace ls::preprocessor
