#include "core/export/openvino_kernel.h"

#include "core/export/export.h"
#include "core/export/program_text.h"
#include "core/export/spelling.h"
#include "core/expr/access.h"
#include "core/expr/arithmetic.h"
#include "core/layer/macros.h"
#include "core/simplegpu/setup.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

bool variesWithShapes(const Value& value) {
    return std::ranges::any_of(itemsOf(value), [](const Scalar& item) { return static_cast<bool>(item.formula); });
}

std::string spelt(std::span<const CToken> tokens) {
    std::string text;
    for (const CToken& token : tokens)
        text.append(text.empty() || token.text == "*" ? "" : " ").append(token.text);
    return text;
}

/// Throws the Diagnostic for the first thing that OpenVINO cannot express.
class Lowering {
public:
    Lowering(const Analysis& analysis, const std::set<std::string>& attributes) : analysis_(analysis) {
        checkTensors();
        formulas_.emplace(analysis, attributes);
    }

    OpenVinoKernel lower() {
        const XmlElement& launch = soleLaunch();
        const Tree& call = *launch.find("call")->tree;
        result_.entry = call[call.root()].name;
        ProgramText text = programTextOf(analysis_);
        bindBuffers();
        defineLets();
        stateWorkSizes(launch);
        defineMacros(text);
        checkActivation(text.body);
        const auto source =
            rewriteKernel(text.body, {result_.entry, parameters_,
                                      [&](const std::vector<CTokens>& declared) { return prologue(launch, declared); },
                                      result_.loopsOverGroups});
        if (!source)
            refuse(call[call.root()].nameSpan,
                   "the parameters of this kernel come from macros, so they cannot be made buffers");
        result_.source = *source;
        for (const auto& [name, line] : text.macros)
            macros_ += line;
        result_.variant.texts["prelude"] = text.head + macros_;
        return std::move(result_);
    }

private:
    [[noreturn]] void refuse(Span span, const std::string& message) const {
        throw errorAt(analysis_.file->source, span,
                      {portabilityCode, message}); // NOLINT(misc-throw-by-value-catch-by-reference)
    }

    template <class T>
    T need(std::optional<T> value, Span span) const {
        if (!value)
            refuse(span, "this cannot be written with the dims and attributes that OpenVINO gives a kernel");
        return std::move(*value);
    }

    void checkTensors() const {
        if (analysis_.scope.inputs.empty())
            refuse(analysis_.file->root->nameSpan, "OpenVINO runs a custom layer only if it has an input");
        for (size_t index = 0; index < analysis_.ports.size(); ++index) {
            const XmlElement& element = *analysis_.ports[index].element;
            const ScopeTensor& tensor = analysis_.scope.tensors[index];
            const Role role = analysis_.ports[index].role;
            if (element.name == "Error" || element.name == "Count")
                refuse(element.nameSpan, tensor.isError ? "a kernel cannot report bad data to OpenVINO"
                                                        : "OpenVINO cannot take a length from a kernel");
            if (role == Role::Output && std::cmp_not_equal(index, analysis_.scope.outputs[0]))
                refuse(element.nameSpan, "OpenVINO gives a custom layer one output, unless the whole model is dynamic");
            if (!isReadOnly(role) && element.find("fill"))
                refuse(element.spanOf("fill"), "OpenVINO never fills a buffer before a launch");
            if (!tensor.storage.padded.empty())
                refuse(element.find("internal") ? element.spanOf("internal") : analysis_.kernel->spanOf("stepping"),
                       "OpenVINO does not pad a tensor for a kernel");
            if (tensor.storage.shape.size() > 4)
                refuse(element.nameSpan, "OpenVINO's custom layers take ranks up to 4");
            // The plugin narrows a model's i64 to i32.
            if (role != Role::Scratch && (tensor.storage.type == ElementType::I64 ||
                                          std::ranges::count(simplegpu::plainTypes, tensor.storage.type) == 0))
                refuse(element.find("type") ? element.spanOf("type") : analysis_.file->root->spanOf("types"),
                       formatText("OpenVINO's custom layers do not take {}", typeName(tensor.storage.type)));
        }
    }

    const XmlElement& soleLaunch() const {
        const XmlElement* sole = nullptr;
        for (const XmlElement& element : analysis_.kernel->children) {
            const auto condition = formulas_->of(element, "if");
            if (condition && variesWithShapes(*condition))
                refuse(element.spanOf("if"), "OpenVINO cannot choose a launch by the shapes");
            if (element.name != "Launch" || (condition && !itemsOf(*condition)[0].isTrue()))
                continue;
            if (sole)
                refuse(element.nameSpan, "a custom layer of OpenVINO is one launch, and this is a second");
            sole = &element;
        }
        if (!sole)
            refuse(analysis_.kernel->nameSpan, "no launch of this kernel applies");
        return *sole;
    }

    void checkActivation(std::string& body) const {
        if (analysis_.plan->programs.size() == 1)
            return;
        if (analysis_.plan->launches.back().unlessKernel.empty())
            refuse(std::ranges::find(analysis_.file->root->children, "Activation", &XmlElement::name)->nameSpan,
                   "this would need a second launch; apply ACTIVATION(v, NL_M, NL_N) in the kernel");
        body.resize(body.rfind("#if __COUNTER__"));
        body += "#if __COUNTER__ == 0\n#error the kernel does not apply its activation\n#endif\n";
    }

    void bind(int index, const std::string& type, size_t port) {
        const Storage& storage = analysis_.scope.tensors[index].storage;
        Fields buffer{{{"index", toText(result_.buffers.size())}, {"type", type}, {"port", toText(port)}}};
        if (type == "internal") {
            // Its size counts elements of input 0's type, which may be as small as a byte.
            const XmlElement& element = *analysis_.ports[index].element;
            const bool isAlike =
                !element.find("type") && !analysis_.ports[analysis_.scope.inputs[0]].element->find("type");
            const Value count =
                *applyFunction("product", std::array<Value, 2>{formulas_->scope.shapeOf(index),
                                                               integer(isAlike ? 1 : traits(storage.type).bytes)});
            buffer.texts["detail"] =
                formatText("size=\"{}\"", need(asBufferSize(itemsOf(count)[0]), element.spanOf("dim")));
        } else {
            buffer.texts["detail"] = formatText("format=\"{}\"", layoutLetters[static_cast<size_t>(storage.layout)]);
            buffer.sections["is_port"] = {{{{"prefix", uppered(type) + toText(port)}}}};
            result_.variant.texts["condition"] +=
                formatText("{}LS_ID({}{}_TYPE) == LS_ID({})", result_.buffers.empty() ? "" : " && ", uppered(type),
                           port, storage.type == ElementType::F16 ? "half" : traits(storage.type).openClName);
        }
        parameters_ += formatText("{}global void* ls_buffer{}", parameters_.empty() ? "" : ", ", index);
        result_.buffers.push_back(std::move(buffer));
    }

    void bindBuffers() {
        size_t port = 0;
        for (const int index : openVinoInputs(analysis_))
            bind(index, "input", port++);
        bind(analysis_.scope.outputs[0], "output", 0);
        port = 0;
        for (int index = 0; index < std::ssize(analysis_.ports); ++index) {
            if (analysis_.ports[index].role == Role::Scratch)
                bind(index, "internal", port++);
        }
    }

    void defineLets() {
        for (const auto& [name, value] : formulas_->namedLets) {
            for (const bool asLong : {false, true}) {
                const std::string text = need(asOpenCl(value, asLong), analysis_.scope.names.at(name).definition);
                macros_ += formatText("#define {} ({})\n", letMacro(name, asLong), text);
            }
        }
    }

    std::vector<Scalar> sizesOf(const XmlElement& launch, std::string_view attribute) const {
        const Value value =
            launch.find(attribute) ? need(formulas_->of(launch, attribute), launch.spanOf(attribute)) : List();
        return {itemsOf(value).begin(), itemsOf(value).end()};
    }

    void stateWorkSizes(const XmlElement& launch) {
        std::vector<Scalar> global = sizesOf(launch, "global"), local = sizesOf(launch, "local");
        const size_t rank = std::max(global.size(), local.size());
        global.resize(rank, integer(1));
        local.resize(local.empty() ? 0 : rank, integer(1));
        std::vector<std::string> items, group;
        for (size_t axis = 0; axis < rank; ++axis) {
            if (!local.empty()) {
                group.push_back(need(asWorkSize(local[axis]), launch.spanOf("local")));
                global[axis] = itemsOf(*applyFunction("round_up", std::array<Value, 2>{global[axis], local[axis]}))[0];
            }
            const auto size = asWorkSize(global[axis]);
            result_.loopsOverGroups = result_.loopsOverGroups || !size;
            items.push_back(size.value_or(""));
        }
        if (result_.loopsOverGroups)
            items = loopOverGroups(launch, global, group);
        result_.global = joinItems(items, ",");
        result_.local = joinItems(group, ",");
    }

    /// Launches groups in proportion to the output, about as many as the example needs.
    std::vector<std::string> loopOverGroups(const XmlElement& launch, std::vector<Scalar> global,
                                            std::vector<std::string> group) {
        const Launch& example = analysis_.launches[0].launch;
        const int64_t groups = std::max<int64_t>(1, elementCount(example.global) / elementCount(example.local));
        const int64_t share = std::max<int64_t>(
            1, elementCount(analysis_.scope.tensors[analysis_.scope.outputs[0]].storage.shape) / groups);
        // The same for every type, so that one file serves them all.
        const int64_t items = elementCount(example.local);
        const std::string count = formatText("(B*F*Y*X+{0}-1)/{0}", share >= items ? items : 1);
        global.resize(3, integer(1));
        for (size_t axis = 0; axis < global.size(); ++axis)
            macros_ += formatText("#define LS_GLOBAL{} ({})\n", axis,
                                  need(asOpenCl(global[axis], true), launch.spanOf("global")));
        macros_ +=
            formatText("#define LS_DIMENSIONS {}\n#define LS_HAS_GROUPS {:d}\n", example.global.size(), !group.empty());
        group.resize(std::max<size_t>(group.size(), 1), "1");
        group[0] = formatText("{}*({})", count, group[0]);
        return group;
    }

    /// As a Define gives it: an int, or a float.
    std::string macroValue(const Scalar& item, Span span) const {
        if (!item.formula)
            return cLiteral(item.number);
        const std::string text = need(asOpenCl(item, false), span);
        return isInteger(item.number) ? isName(text) ? text : "(" + text + ")" : "((float)(" + text + "))";
    }

    void redefine(ProgramText& text, const std::string& name, const Value& value, Span span) const {
        const auto entry = text.macros.find(name);
        if (entry == text.macros.end() || entry->second.empty() || !variesWithShapes(value))
            return;
        std::vector<std::string> items;
        for (const Scalar& item : itemsOf(value))
            items.push_back(macroValue(item, span));
        std::string& line = entry->second;
        // An array's size may not have floats in it, but an enumerator may.
        if (line.starts_with('#') && isInteger(itemsOf(value)[0].number) &&
            items[0].find("LS_INT(") != std::string::npos)
            line =
                formatText("enum {{ ls_value_of_{0} = {1} }};\n#define {0} ((int)ls_value_of_{0})\n", name, items[0]);
        else
            line = line.starts_with('#')
                       ? formatText("#define {} {}\n", name, items[0])
                       : formatText("{}{{{}}};\n", line.substr(0, line.find('{')), joinItems(items, ", "));
    }

    void redefineAxes(ProgramText& text, const std::string& prefix, std::span<const Scalar> items,
                      const std::vector<std::string>& suffixes, Span span) const {
        for (size_t axis = 0; axis < std::min(items.size(), suffixes.size()); ++axis)
            redefine(text, prefix + "_" + suffixes[axis], items[axis], span);
    }

    void redefineTensor(ProgramText& text, const std::string& prefix, int index) const {
        const Scope& scope = formulas_->scope;
        const Span span = analysis_.ports[index].element->nameSpan;
        const List shape = scope.shapeOf(index), strides = std::get<List>(*memberOf(scope, TensorRef{index}, "stride"));
        const bool isWeights = analysis_.ports[index].role == Role::Weights;
        const std::string first = isWeights ? "OFM" : "BATCH", second = isWeights ? "IFM" : "FEATURE";
        redefineAxes(text, prefix, shape.items, {first + "_NUM", second + "_NUM", "SIZE_Y", "SIZE_X"}, span);
        redefineAxes(text, prefix, strides.items, {first + "_PITCH", second + "_PITCH", "Y_PITCH", "X_PITCH"}, span);
        redefine(text, prefix + "_LENGTH", *memberOf(scope, TensorRef{index}, "size"), span);
        for (const auto& [suffix, list] : {std::pair("_SIZES", &shape), {"_PITCHES", &strides}}) {
            List fastestFirst;
            for (const size_t axis : scope.tensors[index].storage.axisOrder())
                fastestFirst.items.insert(fastestFirst.items.begin(), list->items[axis]);
            fastestFirst.items.resize(maxRank, integer(1));
            redefine(text, prefix + suffix, fastestFirst, span);
        }
    }

    void defineMacros(ProgramText& text) {
        for (const XmlElement& element : analysis_.file->root->children) {
            const std::string suffix = element.find("fused") ? "_" + std::string(element.value("fused")) : "";
            for (const auto& [attribute, name, item] : {std::tuple("alpha", "NL_M", 1), {"alpha_right", "NL_N", 2}}) {
                if (element.name != "Activation" || !element.find(attribute))
                    continue;
                const Value value = *applyFunction(
                    "float", std::array{need(formulas_->of(element, attribute), element.spanOf(attribute))});
                redefine(text, name + suffix, value, element.spanOf(attribute));
                if (suffix.empty())
                    std::get<List>(formulas_->scope.activation.value).items[item] = itemsOf(value)[0];
            }
        }
        for (const auto& [prefix, index] : macroPrefixes(analysis_))
            redefineTensor(text, prefix, index);
        for (const XmlElement& define : analysis_.kernel->children) {
            if (define.name != "Define")
                continue;
            const std::string name(define.value("name"));
            const Span span = define.spanOf("value");
            const Value value = need(formulas_->of(define, "value"), span);
            redefine(text, name, value, span);
            if (const auto* list = std::get_if<List>(&value))
                redefineAxes(text, name, list->items,
                             list->kind == List::Kind::Size
                                 ? std::vector<std::string>{"SIZE_X", "SIZE_Y", "SIZE_Z"}
                                 : std::vector<std::string>{"BATCH_NUM", "FEATURE_NUM", "SIZE_Y", "SIZE_X"},
                             span);
        }
    }

    /// A macro, since its value may differ between types.
    std::string argumentMacro(const std::string& name, const Value& value, Span span) {
        std::vector<std::string> items;
        for (const Scalar& item : itemsOf(value))
            items.push_back(item.formula ? need(asOpenCl(item, true), span) : cLiteral(item.number, true));
        const auto* text = std::get_if<std::string>(&value);
        const std::string line = formatText("#define LS_ARGUMENT_{} {}\n", name,
                                            text            ? stringLiteral(*text)
                                            : items.empty() ? "0"
                                                            : joinItems(items, ", "));
        macros_ += macros_.find(line) == std::string::npos ? line : "";
        return "LS_ARGUMENT_" + name;
    }

    std::string declaration(CTokens tokens, const Value& value, Span span) {
        const std::string name(tokens.back().text);
        if (const auto* group = std::get_if<Group>(&value)) {
            const Scope& scope = formulas_->scope;
            return declaration(tokens,
                               *group == Group::Activation
                                   ? Value(itemsOf(scope.activation.value)[0])
                                   : TensorRef{(*group == Group::Inputs ? scope.inputs : scope.outputs)[0]},
                               span);
        }
        if (const auto* tensor = std::get_if<TensorRef>(&value))
            return formatText("{} = ls_buffer{};", spelt(tokens), tensor->index);
        if (std::holds_alternative<Scalar>(value))
            return formatText("{} = {};", spelt(tokens), argumentMacro(name, value, span));
        // A list becomes an array of the kernel's own.
        std::erase_if(tokens, [](const CToken& token) {
            return token.text == "*" || token.text.ends_with("global") || token.text.ends_with("restrict");
        });
        return formatText("{}[] = {{{}}};", spelt(tokens), argumentMacro(name, value, span));
    }

    std::optional<std::string> prologue(const XmlElement& launch, const std::vector<CTokens>& declared) {
        const Tree& call = *launch.find("call")->tree;
        const std::vector<int>& arguments = call[call.root()].children;
        const bool takesLocal = launch.find("shared") && declared.size() == arguments.size() + 1;
        if (declared.size() != arguments.size() + takesLocal)
            return std::nullopt;
        std::vector<std::string> lines;
        for (size_t i = 0; i < arguments.size(); ++i) {
            const Span span = call[arguments[i]].span;
            const Value value = need(formulas_->of(call, arguments[i]), span);
            if (const auto* group = std::get_if<Group>(&value); !group || *group != Group::Listed) {
                lines.push_back(declaration(declared[i], value, span));
                continue;
            }
            const auto listed = analysis_.scope.listedInputs();
            for (size_t position = 0; position < listed.size(); ++position)
                lines.push_back(formatText("global const {}_TYPE* ls_listed{} = ls_buffer{};",
                                           uppered(analysis_.scope.inputList->name), position, listed[position]));
        }
        if (takesLocal) {
            lines.push_back(
                formatText("local uchar ls_shared[LS_MAX({}, 1)] __attribute__((aligned(128)));",
                           argumentMacro("shared_bytes", sizesOf(launch, "shared")[0], launch.spanOf("shared"))));
            lines.push_back(spelt(declared.back()) + " = (local void*)ls_shared;");
        }
        return formatText("\n    {}", joinItems(lines, "\n    "));
    }

    const Analysis& analysis_;
    std::optional<OpenVinoFormulas> formulas_;
    OpenVinoKernel result_;
    std::string parameters_, macros_;
};

} // namespace

std::vector<int> openVinoInputs(const Analysis& analysis) {
    std::vector<int> inputs = analysis.scope.inputs;
    inputs.insert(inputs.end(), analysis.scope.weights.begin(), analysis.scope.weights.end());
    return inputs;
}

std::expected<OpenVinoKernel, Diagnostic> lowerForOpenVino(const Analysis& analysis,
                                                           const std::set<std::string>& attributes) {
    try {
        return Lowering(analysis, attributes).lower();
    } catch (Diagnostic& refusal) {
        return std::unexpected(std::move(refusal));
    }
}

} // namespace ls
