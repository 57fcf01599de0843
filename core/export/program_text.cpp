#include "core/export/program_text.h"

#include "core/layer/includes.h"
#include "core/layer/macros.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

void addTensorMacroNames(const std::string& prefix, bool isWeights, NameSet& names) {
    for (const std::string stem : {isWeights ? "OFM" : "BATCH", isWeights ? "IFM" : "FEATURE", "Y", "X"}) {
        const std::string size = stem.size() == 1 ? "SIZE_" + stem : stem + "_NUM";
        for (const std::string& suffix : {size, "PAD_AFTER_" + size, stem + "_PITCH"})
            names.insert(formatText("{}_{}", prefix, suffix));
    }
    for (const char* suffix : {"LENGTH", "DIMS", "SIZES", "PITCHES"})
        names.insert(formatText("{}_{}", prefix, suffix));
    for (const std::string_view letters : layoutLetters)
        names.insert(formatText("{}_LAYOUT_{}", prefix, letters));
}

NameSet varyingMacros(const Analysis& analysis) {
    NameSet names{"NL_M", "NL_N"};
    for (const auto& [prefix, index] : macroPrefixes(analysis))
        addTensorMacroNames(prefix, analysis.ports[index].role == Role::Weights, names);
    for (const char* suffix : {"_COUNT", "_PARAMETERS", "_AT", "_EACH"}) {
        if (analysis.scope.inputList)
            names.insert(uppered(analysis.scope.inputList->name) + suffix);
    }
    for (const XmlElement& element : analysis.file->root->children) {
        if (const auto fused = parseNumber(element.value("fused")); fused && element.name == "Activation")
            names.insert({"NL_M_" + formatNumber(*fused), "NL_N_" + formatNumber(*fused)});
    }
    for (const XmlElement& element : analysis.kernel->children) {
        for (const char* suffix : {"", "_SIZE", "_SIZE_X", "_SIZE_Y", "_SIZE_Z", "_BATCH_NUM", "_FEATURE_NUM"}) {
            if (element.name == "Define")
                names.insert(std::string(element.value("name")) + suffix);
        }
    }
    return names;
}

/// The name that a line of the prelude defines as a macro, a table or an enumerator.
std::string_view definedName(std::string_view line) {
    const CTokens tokens = tokenizeC(line);
    const std::string_view first = textAt(tokens, 0);
    return startsDirective(tokens, 0, "define") || first == "LS_TABLE" || first == "enum" ? textAt(tokens, 2) : "";
}

} // namespace

std::vector<std::pair<std::string, int>> macroPrefixes(const Analysis& analysis) {
    const Scope& scope = analysis.scope;
    std::vector<std::pair<std::string, int>> prefixes{{"OUTPUT", scope.outputs[0]}};
    for (size_t i = 0; i < scope.inputs.size(); ++i)
        prefixes.emplace_back(formatText("INPUT{}", i), scope.inputs[i]);
    for (size_t i = 0; i < scope.outputs.size(); ++i)
        prefixes.emplace_back(formatText("OUTPUT{}", i), scope.outputs[i]);
    for (const int index : scope.weights)
        prefixes.emplace_back(uppered(scope.tensors[index].name), index);
    return prefixes;
}

ProgramText programTextOf(const Analysis& analysis) {
    const Program& program = analysis.plan->programs[0];
    const size_t start = program.text.find(formatText("\n#line 1 \"{}\"", sourceLabel(0)));
    ProgramText text{"", program.text.substr(start + 1), {}};

    // Whatever the values turn out to be, their macros may need these.
    Vocabulary needed;
    needed.add(tokenizeC("LS_TABLE INFINITY NAN"));
    const std::string support = Macros(program.language).prelude.reachableFrom(needed);
    const NameSet varying = varyingMacros(analysis);
    for (std::string_view rest = std::string_view(program.text).substr(0, start); !rest.empty();) {
        const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1),
                               name = definedName(line);
        if (varying.contains(name))
            text.macros.emplace(name, line);
        else if (name.empty() || support.find(line) == std::string::npos)
            text.head += line;
        rest.remove_prefix(line.size());
    }
    text.head += support;
    for (const CToken& token : tokenizeC(text.body)) {
        if (varying.contains(token.text))
            text.macros.emplace(token.text, "");
    }
    return text;
}

} // namespace ls
