#include "core/export/openvino_formulas.h"

#include "core/text/c_tokens.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

constexpr size_t longestInlineLet = 100;
constexpr std::string_view dimLetters = "BFYX", letStem = "LS_LET_", attributeStem = "LS_ATTRIBUTE_",
                           inputStem = "LS_INPUT", outputStem = "LS_OUTPUT0_";

/// A symbol counts as never negative, so an attribute stands as a call: NAME(ITEM) with a negative item, -1 for the
/// first.
void makeSymbolic(Binding& parameter, const std::string& name) {
    auto* list = std::get_if<List>(&parameter.value);
    int64_t item = 0;
    for (Scalar& scalar : list ? std::span(list->items) : std::span(&std::get<Scalar>(parameter.value), 1)) {
        const std::string function = formatText("{}{}{}", attributeStem,
                                                isInteger(scalar.number) ? list ? 'L' : 'I'
                                                : list                   ? 'G'
                                                                         : 'F',
                                                name);
        scalar.formula = Formula::call(function, std::array{Formula::constant(--item)}, !isInteger(scalar.number));
    }
}

using NamedLets = std::vector<std::pair<std::string, Scalar>>;

/// Evaluates the Lets and the dims again. `rename` sees each formula before it is used.
void reevaluate(const Analysis& analysis, Scope& scope, const std::function<void(Formula&)>& rename,
                NamedLets* named = nullptr) {
    const auto valueOf = [&](const XmlAttribute& attribute) {
        return evaluate(*attribute.tree, attribute.tree->root(), scope).value;
    };
    for (const int index : scope.inputs)
        std::ranges::for_each(scope.tensors[index].formulas, rename);
    scope.sharedInput = scope.tensors[scope.inputs[0]];
    for (const XmlElement& element : analysis.file->root->children) {
        for (auto& [name, binding] : scope.names) {
            const auto own = std::ranges::find(element.attributes, binding.definition, &XmlAttribute::span);
            if (own == element.attributes.end() || (element.name != "Let" && !own->tree))
                continue;
            binding.set(valueOf(element.name == "Let" ? *element.find("value") : *own));
            auto* scalar = std::get_if<Scalar>(&binding.value);
            if (scalar)
                rename(scalar->formula);
            if (named && scalar && scalar->formula && scalar->formula.text().size() > longestInlineLet) {
                named->emplace_back(name, *scalar);
                scalar->formula = Formula::call(std::string(letStem) + name, std::array{Formula::constant(int64_t{-1})},
                                                !isInteger(scalar->number));
            }
        }
        const auto port = std::ranges::find(analysis.ports, &element, &Port::element);
        if (port == analysis.ports.end() || !element.find("dim"))
            continue;
        const Value dims = valueOf(*element.find("dim")).value_or(List());
        auto& formulas = scope.tensors[port - analysis.ports.begin()].formulas;
        formulas.assign(formulas.size(), Formula::unknown());
        for (size_t axis = 0; axis < std::min(formulas.size(), itemsOf(dims).size()); ++axis)
            rename(formulas[axis] = itemsOf(dims)[axis].formula);
    }
}

struct Words {
    std::function<std::optional<std::string>(std::string_view name)> name;
    std::function<std::string(const std::string& parameter, bool isFloat, std::optional<int> item)> attribute;
};

/// The formula with other words for its names.
std::optional<std::string> reworded(const Scalar& scalar, const Words& words) {
    const Formula formula = scalar.formulaOrConstant();
    if (formula.isUnknown())
        return std::nullopt;
    const std::string text = formula.text();
    const CTokens tokens = tokenizeC(text);
    std::vector<TextEdit> edits;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        if (word.starts_with(attributeStem)) {
            const char kind = word[attributeStem.size()];
            const int item = static_cast<int>(toDouble(*parseNumber(tokens[i + 3].text))) - 1;
            edits.push_back(
                {{tokens[i].offset, tokens[i + 4].span().end},
                 words.attribute(std::string(word.substr(attributeStem.size() + 1)), kind == 'F' || kind == 'G',
                                 kind == 'L' || kind == 'G' ? std::optional(item) : std::nullopt)});
        } else if (tokens[i].isName()) {
            const auto other = words.name(word);
            if (!other)
                return std::nullopt;
            edits.push_back({{tokens[i].offset, tokens[word.starts_with(letStem) ? i + 4 : i].span().end}, *other});
        }
    }
    return withEdits(text, edits);
}

using SymbolWord = std::function<std::optional<std::string>(const std::string&)>;

/// OpenVINO tries each size with every variable at 1, where a divisor that subtracts could be zero.
std::optional<std::string> plainArithmetic(const Tree& tree, int index, const SymbolWord& symbol) {
    const Node& node = tree[index];
    if (node.kind == Node::Kind::Literal && isInteger(node.number))
        return formatNumber(node.number);
    if (node.kind == Node::Kind::Name)
        return symbol(node.name);
    const bool isArithmetic = node.kind == Node::Kind::Binary && precedence(node.op) >= Precedence::Sum;
    if (!isArithmetic && (node.kind != Node::Kind::Call || (node.name != "ceil_div" && node.name != "round_up")))
        return std::nullopt;
    const auto left = plainArithmetic(tree, node.children[0], symbol),
               right = plainArithmetic(tree, node.children[1], symbol);
    const bool divides = !isArithmetic || node.op == Operator::Divide || node.op == Operator::Remainder;
    if (!left || !right || (divides && right->find_first_of("-/%") != std::string::npos))
        return std::nullopt;
    if (isArithmetic)
        return formatText("({}{}{})", *left, spelling(node.op), *right);
    if (replaced(*left, "-1)/", "").find('-') != std::string::npos) // it might be negative
        return std::nullopt;
    const std::string quotient = formatText("(({0}+{1}-1)/{1})", *left, *right);
    return node.name == "ceil_div" ? quotient : formatText("({}*{})", quotient, *right);
}

std::optional<std::string> plainArithmetic(const Scalar& scalar, const SymbolWord& symbol) {
    const Tree tree = parseExpression(scalar.formulaOrConstant().text());
    auto text = tree.error ? std::nullopt : plainArithmetic(tree, tree.root(), symbol);
    return text && text->starts_with('(') ? text->substr(1, text->size() - 2) : text;
}

} // namespace

OpenVinoFormulas::OpenVinoFormulas(const Analysis& analysis, const std::set<std::string>& attributes)
    : scope(analysis.scope) {
    for (const std::string& name : attributes)
        makeSymbolic(scope.names.at(name), name);
    for (size_t input = 0; input < scope.inputs.size(); ++input) {
        auto& formulas = scope.tensors[scope.inputs[input]].formulas;
        for (size_t axis = 0; axis < formulas.size(); ++axis)
            formulas[axis] = Formula::symbol(formatText("{}{}_{}", inputStem, input, dimLetters.at(axis)));
    }
    ofInputs = scope;
    reevaluate(analysis, ofInputs, [](Formula&) {});

    std::map<std::string, Formula> outputSymbols;
    const auto& dims = ofInputs.tensors[scope.outputs[0]].formulas;
    const auto symbolOf = [](size_t axis) {
        return Formula::symbol(formatText("{}{}", outputStem, dimLetters.at(axis)));
    };
    const auto rename = [&](Formula& formula) {
        if (const auto found = formula ? outputSymbols.find(formula.text()) : outputSymbols.end();
            found != outputSymbols.end())
            formula = found->second;
    };
    // First the inputs' dims that pass straight through; then whatever comes to equal a dim in those terms.
    for (int pass = 0; pass < 2; ++pass) {
        const auto& known = pass == 0 ? dims : scope.tensors[scope.outputs[0]].formulas;
        for (size_t axis = 0; axis < known.size(); ++axis) {
            if (known[axis] && !known[axis].isUnknown())
                outputSymbols.emplace(known[axis].text(), symbolOf(axis));
        }
        reevaluate(analysis, scope, rename, pass == 0 ? nullptr : &namedLets);
    }
    for (size_t axis = 0; axis < dims.size(); ++axis) {
        if (dims[axis])
            scope.tensors[scope.outputs[0]].formulas[axis] = symbolOf(axis);
    }
}

std::optional<Value> OpenVinoFormulas::of(const Tree& tree, int node) const {
    return evaluate(tree, node, scope).value;
}

std::optional<Value> OpenVinoFormulas::of(const XmlElement& element, std::string_view attribute) const {
    const XmlAttribute* found = element.find(attribute);
    return found ? of(*found->tree, found->tree->root()) : std::nullopt;
}

std::string letMacro(const std::string& name, bool asLong) {
    return formatText("{}{}_{}", letStem, asLong ? "LONG" : "INT", name);
}

std::string attributeMacro(const std::string& parameter) {
    return std::string(attributeStem) + parameter;
}

std::optional<std::string> asOpenCl(const Scalar& scalar, bool asLong) {
    const auto name = [&](std::string_view word) -> std::optional<std::string> {
        if (word.starts_with(letStem))
            return letMacro(std::string(word.substr(letStem.size())), asLong);
        if (word.starts_with("LS_"))
            return formatText("{}{}", asLong ? "(long)" : "", word);
        if (word == "inf" || word == "nan")
            return word == "inf" ? "INFINITY" : "NAN";
        return word == "pow" || word == "half" ? std::nullopt : std::optional("LS_" + uppered(word));
    };
    const auto attribute = [&](const std::string& parameter, bool isFloat, std::optional<int> item) {
        const std::string macro =
            item ? formatText("LS_ITEM{}({})", *item, attributeMacro(parameter)) : attributeMacro(parameter);
        return formatText("{}({})", isFloat ? "(ls_real)" : asLong ? "(long)" : "", macro);
    };
    return reworded(scalar, {name, attribute});
}

std::optional<std::string> asWorkSize(const Scalar& scalar) {
    return plainArithmetic(scalar, [](const std::string& symbol) {
        return symbol.starts_with(outputStem) ? std::optional(symbol.substr(outputStem.size())) : std::nullopt;
    });
}

std::optional<std::string> asBufferSize(const Scalar& scalar) {
    return plainArithmetic(scalar, [](const std::string& symbol) {
        return formatText("{}DIMS[{}]", symbol.substr(3, symbol.size() - 4), dimLetters.find(symbol.back()));
    });
}

std::optional<std::string> asExpression(const Scalar& scalar) {
    const auto name = [](std::string_view word) {
        return word.starts_with(inputStem)
                   ? formatText("in[{}].{}", word.substr(inputStem.size(), word.size() - inputStem.size() - 2),
                                "nchw"[dimLetters.find(word.back())])
                   : std::string(word);
    };
    const auto attribute = [](const std::string& parameter, bool, std::optional<int> item) {
        return item ? formatText("{}[{}]", parameter, *item) : parameter;
    };
    return reworded(scalar, {name, attribute});
}

} // namespace ls
