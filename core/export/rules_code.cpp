#include "core/export/rules_code.h"

#include "core/export/expression_code.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

struct Statement {
    std::string defines;
    std::vector<std::string> lines;
    std::set<std::string> uses;
    bool isForShapes = false;
};

class RulesWriter {
public:
    RulesWriter(Exporter& exporter, const Spelling& spelling, Identifiers& identifiers)
        : exporter_(exporter), example_(exporter.example), spelling_(spelling), identifiers_(identifiers),
          code_(exporter, spelling, identifiers), declared_(declaredTensors(example_)) {}

    std::string write(const std::set<int>& kernels) {
        addTensorNames();
        for (const Setting& setting : example_.settings)
            addSetting(setting);
        for (const XmlElement& element : exporter_.layer().children)
            addElement(element);
        markWhatShapesNeed();
        printStatements(true);
        lines_.clear();
        inBlock("call.wants_shapes_only", [&] { statement("return"); });
        flush();
        if (kernels.empty())
            return text_;
        printStatements(false);
        addActivations();
        for (const int index : kernels) {
            const XmlElement& kernel = *kernelElements(example_)[index];
            inBlock(formatText("call.offers({})", index),
                    [&] { whenItApplies(kernel, [&] { addKernel(kernel, index); }); });
        }
        statement("{}(call.has_kernel, \"no kernel takes these inputs\")", spelling_.runtime("require"));
        addTensorMacros();
        flush();
        return text_;
    }

private:
    template <class... Args>
    void statement(std::format_string<Args...> format, Args&&... args) {
        lines_.push_back(indent_ + formatText(format, std::forward<Args>(args)...).append(spelling_.end));
    }
    void declare(std::string_view name, const std::string& value) {
        statement("{}{} = {}", spelling_.declaration, name, value);
    }
    void inBlock(const std::string& condition, const std::function<void()>& body) {
        lines_.push_back(indent_ + formatPattern(spelling_.openBlock, condition));
        const std::string outer = std::exchange(indent_, indent_ + "    ");
        body();
        indent_ = outer;
        if (!spelling_.closeBlock.empty())
            lines_.push_back(outer + std::string(spelling_.closeBlock));
    }
    void whenItApplies(const XmlElement& element, const std::function<void()>& body) {
        element.find("if") ? inBlock(valueOf(element, "if"), body) : body();
    }
    void flush() {
        for (const std::string& line : std::exchange(lines_, {}))
            text_ += line + "\n";
    }
    void finish(const std::string& defines, bool isForShapes) {
        statements_.push_back({defines, std::exchange(lines_, {}), std::exchange(code_.used, {}), isForShapes});
    }

    std::string wrapped(const std::string& literal) const {
        return formatText("{}({})", spelling_.runtime("Value"), literal);
    }
    std::string listed(const std::vector<std::string>& items) const {
        return formatText("fn{}list({})", spelling_.scope, spelling_.listOf(items));
    }
    std::string valueOf(const XmlElement& element, std::string_view attribute, const std::string& otherwise = "") {
        const XmlAttribute* found = element.find(attribute);
        return found ? code_.value(*found->tree, found->tree->root()) : otherwise;
    }
    std::string tensorAt(int index) {
        const std::string key = keyOfTensor(example_, index);
        return key.empty() ? formatText("call.tensor({})", std::ranges::find(declared_, index) - declared_.begin())
                           : identifiers_.of(key);
    }

    void addTensorNames() {
        declare("inputs", "call.all(\"input\")");
        declare("outputs", "call.all(\"output\")");
        for (size_t position = 0; position < declared_.size(); ++position) {
            if (const std::string key = keyOfTensor(example_, declared_[position]); !key.empty())
                declare(identifiers_.of(key), formatText("call.tensor({})", position));
        }
        flush();
    }

    std::string checkedSetting(const Setting& setting, const std::string& given) const {
        using Kind = Setting::Kind;
        const auto check = [&](const char* function, const std::string& value, const std::string& limits) {
            return formatText("{}({}, {}, {})", spelling_.runtime(function), stringLiteral(setting.name), value,
                              limits);
        };
        std::string reals = formatText("{}({})", spelling_.runtime("reals"), given);
        std::vector<std::string> labels(setting.choices.size());
        std::ranges::transform(setting.choices, labels.begin(), stringLiteral);
        switch (setting.kind) {
        case Kind::Choice: return check("choice", wrapped(given), spelling_.listOf(labels));
        case Kind::Size: return check("sized", wrapped(given), "2, 3");
        case Kind::Color: return check("within", check("sized", reals, "3, 3"), "0, 1");
        case Kind::Point: return check("within", check("sized", reals, "2, 2"), "0, 1");
        case Kind::FloatList: return reals;
        default:
            return setting.min || setting.max ? check("within", wrapped(given),
                                                      spelling_.number(setting.min.value_or(-HUGE_VAL)) + ", " +
                                                          spelling_.number(setting.max.value_or(HUGE_VAL)))
                                              : wrapped(given);
        }
    }

    std::string constant(const Value& value) const {
        if (const auto* text = std::get_if<std::string>(&value))
            return formatText("{}({})", spelling_.runtime("text"), stringLiteral(*text));
        std::vector<std::string> items;
        for (const Scalar& item : itemsOf(value))
            items.push_back(spelling_.number(item.number));
        return std::holds_alternative<List>(value) ? listed(items) : wrapped(items[0]);
    }

    void addSetting(const Setting& setting) {
        const std::string& name = identifiers_.of(setting.key());
        declare(name, exporter_.fixedSettings.contains(setting.key()) ? constant(setting.value)
                                                                      : checkedSetting(setting, "settings." + name));
        finish(setting.key(), false);
    }

    void addLet(const std::string& name, const XmlElement& element, const XmlAttribute& attribute) {
        if (std::holds_alternative<Group>(example_.scope.names.at(name).value))
            exporter_.refuse(attribute.span, "exported code cannot give several tensors a second name; write it out");
        declare(identifiers_.of(name), valueOf(element, attribute.name));
        finish(name, false);
    }

    void addElement(const XmlElement& element) {
        const auto port = std::ranges::find(example_.ports, &element, &Port::element);
        if (port != example_.ports.end() && port->role != Role::Input) {
            addTensor(static_cast<int>(port - example_.ports.begin()));
        } else if (element.name == "Let") {
            addLet(std::string(element.value("name")), element, *element.find("value"));
        } else if (element.name == "Require") {
            const Tree& test = *element.find("test")->tree;
            statement("{}({}, {})", spelling_.runtime("require"), valueOf(element, "test"),
                      stringLiteral(element.text.empty() ? "the layer requires " + test.text(test.root())
                                                         : singleSpaced(element.text)));
            finish("", true);
        } else if (element.name == "Fuses") { // what it sets has a name of its own, such as _0_axis
            for (const auto& [name, binding] : example_.scope.names) {
                const auto attribute = std::ranges::find(element.attributes, binding.definition, &XmlAttribute::span);
                if (attribute != element.attributes.end() && attribute->tree)
                    addLet(name, element, *attribute);
            }
        }
    }

    void addTensor(int index) {
        const ScopeTensor& tensor = example_.scope.tensors[index];
        const Port& port = example_.ports[index];
        const std::string name = tensorAt(index);
        code_.unknownLength = tensor.lengthFrom ? example_.scope.tensors[*tensor.lengthFrom].name : "";
        statement("call.set_shape({}, {})", name,
                  valueOf(*port.element, "dim", constant(listOf(tensor.storage.shape))));
        code_.unknownLength.clear();
        if (tensor.lengthFrom)
            statement("call.take_length({}, {})", name, tensorAt(*tensor.lengthFrom));
        if (port.element->find("internal"))
            statement("call.pad({}, {})", name, valueOf(*port.element, "internal"));
        if (port.role == Role::Weights)
            statement("call.bind({0}, settings.{0})", name);
        finish(keyOfTensor(example_, index), port.role != Role::Scratch);
    }

    /// The message, split where it names a parameter or a Let in braces.
    void addError(int index) {
        const XmlElement& element = *example_.ports[index].element;
        std::string rest = element.text.empty() ? example_.plan->buffers[index].errorText : singleSpaced(element.text);
        rest += rest.find("{}") == std::string::npos ? " (the value is {})" : "";
        std::vector<std::string> parts;
        for (size_t open = 0; (open = rest.find('{', open)) != std::string::npos; ++open) {
            const std::string name = rest.substr(open + 1, rest.find('}', open) - open - 1);
            if (!example_.scope.names.contains(name) || open + name.size() + 1 == rest.size())
                continue;
            parts.insert(parts.end(), {constant(rest.substr(0, open)), identifiers_.of(name)});
            rest.erase(0, open + name.size() + 2);
            open = std::string::npos; // so that the search starts again
        }
        parts.push_back(constant(rest));
        statement("call.set_error({}, {})", tensorAt(index), spelling_.listOf(parts));
    }

    /// A compiled graph gains a guard for each comparison that its fake kernel makes, so that kernel does the least.
    void markWhatShapesNeed() {
        std::set<std::string> needed;
        for (auto each = statements_.rbegin(); each != statements_.rend(); ++each) {
            each->isForShapes = each->isForShapes || needed.contains(each->defines);
            if (each->isForShapes)
                needed.merge(each->uses);
        }
    }

    void printStatements(bool forShapes) {
        for (const Statement& each : statements_) {
            if (each.isForShapes == forShapes)
                lines_.insert(lines_.end(), each.lines.begin(), each.lines.end());
        }
        for (const int index : forShapes ? std::vector<int>() : declared_) {
            const Port& port = example_.ports[index];
            if (example_.scope.tensors[index].isError)
                addError(index);
            else if (!isReadOnly(port.role) && port.element->find("fill") && !exporter_.hasFailed())
                statement("call.fill({}, {})", tensorAt(index), valueOf(*port.element, "fill"));
        }
        flush();
    }

    void addActivations() {
        const XmlElement none;
        const XmlElement* own = &none;
        for (const XmlElement& element : exporter_.layer().children) {
            if (element.name == "Activation" && element.find("fused"))
                statement("call.define_activation(\"_{}\", {}, {})", formatNumber(*parseNumber(element.value("fused"))),
                          valueOf(element, "alpha", wrapped("0")), valueOf(element, "alpha_right", wrapped("0")));
            else if (element.name == "Activation")
                own = &element;
        }
        for (const std::string name : {"alpha", "alpha_right"})
            declare("act_" + name, own->find(name) ? formatText("fn{}to_float({})", spelling_.scope,
                                                                spelling_.listOf({valueOf(*own, name)}))
                                                   : wrapped("0.0"));
        statement("call.define_activation(\"\", act_alpha, act_alpha_right)");
    }

    void addLayouts(const XmlElement& kernel) {
        static const std::map<std::string, std::string> orders{
            {"", "0123"}, {"nchw", "0123"}, {"nhwc", "0231"}, {"chwn", "1230"}, {"hwcn", "2310"}};
        // The stepping is worked out once, while every tensor is still dense.
        const std::string stepping =
            kernel.find("stepping") ? identifiers_.of("kernel.stepping") : listed({"1", "1", "1", "1"});
        if (kernel.find("stepping"))
            declare(stepping, valueOf(kernel, "stepping"));
        for (const int index : declared_) {
            const Port& port = example_.ports[index];
            const std::string& order =
                orders.at(lowered((port.element->find("layout") ? *port.element : kernel).value("layout")));
            if ((port.role == Role::Input || port.role == Role::Output) && (order != "0123" || kernel.find("stepping")))
                statement("call.lay_out({}, \"{}\", {})", tensorAt(index), order, stepping);
        }
    }

    void addDefine(const XmlElement& define) {
        const Tree& tree = *define.find("value")->tree;
        const auto value = evaluate(tree, tree.root(), example_.scope).value;
        const List* list = value ? std::get_if<List>(&*value) : nullptr;
        statement("call.define({}, {}, {})", stringLiteral(define.value("name")), valueOf(define, "value"),
                  spelling_.truth(list && list->kind == List::Kind::Size));
    }

    void addLaunch(const XmlElement& launch) {
        const Tree& tree = *launch.find("call")->tree;
        const Node& call = tree[tree.root()];
        std::vector<std::string> arguments;
        arguments.reserve(call.children.size());
        for (const int child : call.children)
            arguments.push_back(code_.argument(tree, child));
        statement("call.launch({}, {},\n{}            {}, {}, {})", stringLiteral(call.name),
                  spelling_.listOf(arguments), indent_, valueOf(launch, "global"), valueOf(launch, "local", listed({})),
                  valueOf(launch, "shared", "0"));
    }

    void addKernel(const XmlElement& kernel, int index) {
        lines_.push_back(formatText("{}{} {}", indent_, spelling_.comment,
                                    commentText(std::filesystem::path(kernel.value("source")).filename().string())));
        statement("call.use({})", index);
        addLayouts(kernel);
        for (const XmlElement& child : kernel.children)
            whenItApplies(child, [&] { child.name == "Launch" ? addLaunch(child) : addDefine(child); });
    }

    void addTensorMacros() {
        statement("call.define_tensors(\"INPUT\", inputs)");
        statement("call.define_tensors(\"OUTPUT\", outputs)");
        statement("call.define_tensor(\"OUTPUT\", outputs)");
        for (const int index : example_.scope.weights)
            statement("call.define_tensor(\"{}\", {})", uppered(example_.scope.tensors[index].name), tensorAt(index));
        if (const auto& list = example_.scope.inputList)
            statement("call.define_list(\"{}\", {})", uppered(list->name), identifiers_.of(list->name));
    }

    Exporter& exporter_;
    const Analysis& example_;
    const Spelling& spelling_;
    Identifiers& identifiers_;
    ExpressionCode code_;
    std::vector<int> declared_;
    std::vector<Statement> statements_;
    std::vector<std::string> lines_;
    std::string text_, indent_ = "    ";
};

} // namespace

std::vector<int> declaredTensors(const Analysis& analysis) {
    const auto listed = analysis.scope.listedInputs();
    std::vector<int> indices;
    for (int index = 0; index < std::ssize(analysis.ports); ++index) {
        if (std::ranges::count(listed, index) == 0 || index == listed[0])
            indices.push_back(index);
    }
    return indices;
}

std::string keyOfTensor(const Analysis& analysis, int index) {
    const Scope& scope = analysis.scope;
    const std::string& name = scope.tensors[index].name;
    if (std::ranges::count(scope.listedInputs(), index) > 0)
        return scope.inputList->name;
    return analysis.ports[index].role == Role::Weights ? "weights." + name : scope.names.contains(name) ? name : "";
}

std::vector<const XmlElement*> kernelElements(const Analysis& analysis) {
    std::vector<const XmlElement*> kernels;
    for (const XmlElement& element : analysis.file->root->children) {
        if (element.name == "Kernel")
            kernels.push_back(&element);
    }
    return kernels;
}

std::string rulesCode(Exporter& exporter, const Spelling& spelling, Identifiers& identifiers,
                      const std::set<int>& kernels) {
    return RulesWriter(exporter, spelling, identifiers).write(kernels);
}

} // namespace ls
