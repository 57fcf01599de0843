#include "core/layer/activation.h"

#include "core/text/embedded.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

struct ActivationKind {
    std::string_view name;
    int coefficients = 0;
    std::string_view modernName = {};
};

constexpr std::array<ActivationKind, 24> activationKinds{{
    {"none"},
    {"logistic", 0, "sigmoid"},
    {"hyperbolic_tan", 0, "tanh"},
    {"relu"},
    {"relu_negative_slope", 1, "leaky_relu"},
    {"elu", 1},
    {"clamp", 2},
    {"softrelu", 0, "softplus"},
    {"linear", 2},
    {"not"},
    {"abs"},
    {"square"},
    {"sqrt"},
    {"exp"},
    {"log"},
    {"log2"},
    {"sin"},
    {"asin"},
    {"sinh"},
    {"cos"},
    {"acos"},
    {"cosh"},
    {"gelu"},
    {"silu"},
}};

constexpr auto expandedMarker = "ls_activation_expanded";

std::optional<int> readActivationId(Resolver& resolver, const XmlElement& element) {
    std::vector<std::string> names;
    std::vector<int> ids;
    for (int id = 0; id < std::ssize(activationKinds); ++id) {
        for (const std::string_view name : {activationKinds[id].name, activationKinds[id].modernName}) {
            if (!name.empty()) {
                names.emplace_back(name);
                ids.push_back(id);
            }
        }
    }
    const auto word = resolver.chooseWord(element, "type", names);
    return word ? std::optional(ids[*word]) : std::nullopt;
}

Activation readActivation(Resolver& resolver, const XmlElement& element) {
    Activation activation{.id = readActivationId(resolver, element).value_or(0), .element = &element};
    activation.alpha = toDouble(resolver.evaluateNumber(element, "alpha").value_or(0.0));
    activation.alphaRight = toDouble(resolver.evaluateNumber(element, "alpha_right").value_or(0.0));
    const int needed = activationKinds[activation.id].coefficients;
    if ((needed >= 1 && !element.find("alpha")) || (needed == 2 && !element.find("alpha_right")))
        resolver.error(element.spanOf("type"), code::incomplete, "{} needs {}", element.value("type"),
                       needed == 1 ? "'alpha'" : "'alpha' and 'alpha_right'");
    if (element.find("fused")) {
        const auto layer = parseNumber(element.value("fused"));
        if (!layer || !isInteger(*layer) || toDouble(*layer) < 0)
            resolver.error(element.spanOf("fused"), code::badValue,
                           "'fused' must be the index of a fused layer: 0, 1 ...");
        activation.fusedLayer = layer && isInteger(*layer) ? std::get<int64_t>(*layer) : 0;
    }
    return activation;
}

/// For each function and macro of a source, the names in its body.
std::map<std::string_view, std::vector<std::string_view>> usesByDefinition(const CTokens& tokens) {
    std::map<std::string_view, std::vector<std::string_view>> uses;
    std::string_view function;
    for (size_t i = 0, bodyEnd = 0; i < tokens.size(); ++i) {
        if (tokens[i].directive != 0) {
            const bool isDefine = startsDirective(tokens, i, "define");
            const size_t first = i;
            for (; i + 1 < tokens.size() && tokens[i + 1].directive == tokens[first].directive; ++i) {
                if (isDefine && i >= first + 2)
                    uses[tokens[first + 2].text].push_back(tokens[i + 1].text);
            }
        } else if (i < bodyEnd) {
            uses[function].push_back(tokens[i].text);
        } else if (tokens[i].isName() && textAt(tokens, i + 1) == "(") {
            function = tokens[i].text.starts_with("__") ? function : tokens[i].text;
            i = closingBracket(tokens, i + 1);
        } else if (tokens[i].text == "{" && textAt(tokens, i - 1) == ")") {
            bodyEnd = closingBracket(tokens, i);
        }
    }
    return uses;
}

/// Whether a launched kernel can come to expand ACTIVATION. One that a macro generates may use anything.
bool reachesActivation(const CTokens& tokens, const std::vector<std::string>& entries) {
    auto uses = usesByDefinition(tokens);
    if (!std::ranges::all_of(entries, [&](const std::string& entry) { return uses.contains(entry); }))
        return std::ranges::count(tokens, "ACTIVATION", &CToken::text) > 0;
    for (std::vector<std::string_view> waiting(entries.begin(), entries.end()); !waiting.empty();) {
        const std::string_view name = waiting.back();
        waiting.pop_back();
        if (name == "ACTIVATION")
            return true;
        if (const auto used = uses.extract(name))
            waiting.insert(waiting.end(), used.mapped().begin(), used.mapped().end());
    }
    return false;
}

Program activationPass(const Activation& activation, const Storage& output) {
    Macros macros(Language::OpenCL);
    macros.addTensor("OUTPUT", output, false);
    addActivationMacros(macros, activation, output.type == ElementType::F64);
    const std::string_view source = embeddedKernel("activation_pass.cl");
    Vocabulary vocabulary;
    vocabulary.add(tokenizeC(source));
    return {Language::OpenCL, macros.prelude.reachableFrom(vocabulary).append(source), {}, {activationPassEntry}};
}

} // namespace

std::vector<Activation> resolveActivations(Resolver& resolver) {
    std::vector<Activation> activations(1);
    for (const XmlElement& element : resolver.layer().children) {
        if (element.name != "Activation")
            continue;
        const Activation activation = readActivation(resolver, element);
        const auto slot = std::ranges::find(activations, activation.fusedLayer, &Activation::fusedLayer);
        if (slot == activations.end())
            activations.push_back(activation);
        else if (slot->element)
            resolver.error(element.nameSpan, code::duplicate, "a layer has one <Activation>");
        else
            *slot = activation;
    }
    const Activation& own = activations[0];
    resolver.scope.activation.set(List{{integer(own.id), {own.alpha, {}}, {own.alphaRight, {}}}});
    return activations;
}

void addActivationMacros(Macros& macros, const Activation& activation, bool inDouble) {
    const std::string suffix = activation.fusedLayer ? formatText("_{}", *activation.fusedLayer) : "";
    macros.prelude.define("ACTIVATION" + suffix,
                          formatText("ls_activate({}{}, (v), (m), (n))", activation.id,
                                     activation.fusedLayer ? "" : " + LS_NOTE_ACTIVATION"),
                          "(v, m, n)");
    macros.prelude.define("NL_M" + suffix, cLiteral(activation.alpha, inDouble));
    macros.prelude.define("NL_N" + suffix, cLiteral(activation.alphaRight, inDouble));
    if (!activation.fusedLayer)
        macros.prelude.define("LS_REAL", inDouble ? "double" : "float");
}

void planActivation(const Activation& activation, int output, bool isPassedAct, const CTokens& tokens, Plan& plan) {
    if (activation.id == 0 || isPassedAct)
        return;
    const Storage& storage = plan.buffers[output].storage;
    const int64_t count = elementCount(storage.extent());
    Launch pass{1,
                activationPassEntry,
                {BufferArgument{output}, Number(count), Number(activation.alpha), Number(activation.alphaRight)},
                {(count + 63) / 64 * 64},
                {64}};
    Program& program = plan.programs[0];
    if (reachesActivation(tokens, program.entries)) {
        pass.unlessKernel = expandedMarker;
        if (program.language == Language::OpenCL)
            program.text += formatText("#if __COUNTER__ > 0\nkernel void {}(global int* p) {{ *p = 0; }}\n#endif\n",
                                       expandedMarker);
    }
    plan.programs.push_back(activationPass(activation, storage));
    plan.launches.push_back(std::move(pass));
}

} // namespace ls
