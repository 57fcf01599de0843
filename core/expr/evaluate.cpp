#include "core/expr/evaluate.h"

#include "core/expr/access.h"
#include "core/expr/arithmetic.h"
#include "core/expr/budget.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ls {
namespace {

using MaybeValue = std::optional<Value>;
using State = Binding::State;

constexpr size_t maxSuggestions = 16, comparisonsPerItem = 16;

const std::map<std::string, Value, std::less<>>& builtInNames() {
    static const std::map<std::string, Value, std::less<>> names{{"in", Group::Inputs},
                                                                 {"out", Group::Outputs},
                                                                 {"weights", Group::Weights},
                                                                 {"act", Group::Activation},
                                                                 {"true", integer(1)},
                                                                 {"false", integer(0)},
                                                                 {"pi", Scalar{std::numbers::pi, {}}},
                                                                 {"inf", Scalar{HUGE_VAL, {}}},
                                                                 {"nan", Scalar{std::nan(""), {}}}};
    return names;
}

bool isGroup(const Value& value, Group group) {
    return std::holds_alternative<Group>(value) && std::get<Group>(value) == group;
}

bool areEqual(const Value& a, const Value& b) {
    const auto *textA = std::get_if<std::string>(&a), *textB = std::get_if<std::string>(&b);
    return textA && textB ? *textA == *textB
                          : std::ranges::equal(itemsOf(a), itemsOf(b), {}, &Scalar::number, &Scalar::number);
}

/// The number that a value serves as, if it does.
const Scalar* soleItem(const MaybeValue& value) {
    return value && itemsOf(*value).size() == 1 ? itemsOf(*value).data() : nullptr;
}

class Evaluator {
public:
    Evaluator(const Tree& tree, const Scope& scope, Trace* trace) : tree_(tree), scope_(scope), trace_(trace) {}

    Evaluation run(int node) && {
        if (trace_)
            trace_->steps.resize(tree_.nodes.size());
        if (auto exceeded = runWithBudget("expression", maxLayerItems, [&] { result_.value = visit(node); }))
            return {.errors = {std::move(*exceeded)}};
        if (tree_.error)
            return {.errors = {*tree_.error}};
        if (!result_.errors.empty())
            result_.value.reset();
        return std::move(result_);
    }

private:
    MaybeValue visit(int index) { return record(index, compute(index)); }

    void charge(int index, size_t itemCount) const { chargeItems(itemCount, tree_.source, tree_[index].span); }

    size_t countItems(const Value& value) const {
        if (const auto* text = std::get_if<std::string>(&value))
            return text->size();
        if (isGroup(value, Group::Weights)) // a member is found by linear search
            return scope_.weights.size() / comparisonsPerItem;
        const bool isListed = isGroup(value, Group::Listed) || isGroup(value, Group::ListedShapes);
        return isListed ? scope_.listedInputs().size() : itemsOf(value).size();
    }

    MaybeValue record(int index, MaybeValue value) {
        charge(index, std::max<size_t>(value ? countItems(*value) : 0, 1));
        if (trace_ && !inSkippedBranch_) {
            trace_->steps[index].value = value;
            trace_->steps[index].reached = true;
            trace_->order.push_back(index);
        }
        return value;
    }

    MaybeValue compute(int index) {
        const Node& node = tree_[index];
        switch (node.kind) {
        case Node::Kind::Literal: return Scalar{node.number, {}};
        case Node::Kind::Text: return node.name;
        case Node::Kind::Name:
        case Node::Kind::Option: return lookUp(index);
        case Node::Kind::Member: return member(index);
        case Node::Kind::Index:
        case Node::Kind::Slice: return subscript(index);
        case Node::Kind::Call: return call(index);
        case Node::Kind::Negate:
        case Node::Kind::Not: return unary(index);
        case Node::Kind::Binary: return binary(index);
        case Node::Kind::Choice: return choice(index);
        case Node::Kind::List: return list(index);
        default: return std::nullopt;
        }
    }

    MaybeValue lookUp(int index) {
        const Node& node = tree_[index];
        const Scope::Names& names = node.kind == Node::Kind::Option ? scope_.options : scope_.names;
        if (const auto found = names.find(node.name); found != names.end()) {
            const Binding& binding = found->second;
            if (!result_.truncation && !inSkippedBranch_)
                result_.truncation = binding.truncation;
            return isReady(index, binding.state, binding.definition) ? MaybeValue(binding.value) : std::nullopt;
        }
        const auto builtIn = builtInNames().find(node.name);
        if (builtIn == builtInNames().end() || node.kind == Node::Kind::Option)
            return unknownName(index);
        if (isGroup(builtIn->second, Group::Inputs) && scope_.inputs.empty())
            return error(index, {code::unknownName, "'in' names nothing here: there is no input"});
        if (isGroup(builtIn->second, Group::Outputs) && scope_.outputs.empty())
            return error(index, {code::unknownName, "'out' names nothing here: there is no output"});
        if (isGroup(builtIn->second, Group::Activation) && scope_.activation.state == State::Pending)
            return error(index, {code::unknownName, "'act' is known only inside <Kernel>"});
        if (isGroup(builtIn->second, Group::Activation) && scope_.activation.state == State::Failed)
            return std::nullopt;
        return builtIn->second;
    }

    /// A suggestion compares with every known name, so only the first errors get one.
    bool canSuggest() const { return scope_.suggests && result_.errors.size() < maxSuggestions; }

    MaybeValue unknownName(int index) {
        const Node& node = tree_[index];
        const char* noun = node.kind == Node::Kind::Option ? "option" : "name";
        return misspelt(index, formatText("unknown {} '{}'", noun, tree_.text(index)),
                        canSuggest() ? knownNames(scope_) : std::vector<std::string>());
    }

    bool isReady(int index, State state, Span definition) {
        if (state == State::Pending) {
            const int line = tree_.source->position(tree_.source->lineAround(definition.begin).begin).line;
            error(index, {code::unknownName, formatText("'{}' is used before its definition on line {} is complete",
                                                        tree_.text(index), line)});
        }
        return state == State::Ready;
    }

    bool knowsMember(int index, const ScopeTensor& tensor, std::string_view name) {
        if (name == "type")
            return isReady(index, tensor.isTyped ? State::Ready : State::Pending, tensor.definition);
        if (tensor.lengthFrom) {
            error(index, {code::badValue, formatText("only a run tells the length of '{}'; pass '{}' to the kernel",
                                                     tensor.name, scope_.tensors[*tensor.lengthFrom].name)});
        }
        return !tensor.lengthFrom && isReady(index, tensor.state, tensor.definition);
    }

    /// Whether this member is known yet, of every tensor that `object` stands for.
    bool hasMember(int index, const Value& object, std::string_view name) {
        const auto ready = [&](int i) { return knowsMember(index, scope_.tensors[i], name); };
        if (isGroup(object, Group::Inputs)) // inputsAgree visits the same inputs
            charge(index, scope_.distinctInputs.empty() ? scope_.inputs.size() : scope_.distinctInputs.size());
        if (isGroup(object, Group::Listed))
            return name == "count" || std::ranges::all_of(scope_.listedInputs(), ready);
        if (const auto* tensor = std::get_if<TensorRef>(&object))
            return ready(tensor->index);
        if (isGroup(object, Group::Inputs))
            return !scope_.distinctInputs.empty() || std::ranges::all_of(scope_.inputs, ready);
        return !isGroup(object, Group::Outputs) || ready(scope_.outputs[0]);
    }

    /// `checked` is false when the caller picks a part of the member, and only that part need be shared.
    MaybeValue member(int index, bool checked = true) {
        const Node& node = tree_[index];
        const MaybeValue object = visit(node.children[0]);
        if (!object || node.name.empty() || !hasMember(node.children[0], *object, node.name))
            return std::nullopt;
        auto value = memberOf(scope_, *object, node.name);
        if (!value) {
            return misspelt(index, formatText("'{}' {}", tree_.text(node.children[0]), value.error().message),
                            canSuggest() ? memberNames(scope_, *object) : std::vector<std::string>());
        }
        const bool isShared = isGroup(*object, Group::Inputs) && node.name != "count";
        if (checked && isShared &&
            !inputsAgree(index, node.name, [](Value whole) { return Result<Value>(std::move(whole)); }))
            return std::nullopt;
        return std::move(*value);
    }

    template <class Pick>
    bool inputsAgree(int index, std::string_view name, Pick pick) {
        const auto of = [&](size_t input) { return pick(*memberOf(scope_, TensorRef{scope_.inputs[input]}, name)); };
        const std::vector<size_t>& distinct = scope_.distinctInputs;
        for (size_t i = 1; i < (distinct.empty() ? scope_.inputs.size() : distinct.size()); ++i) {
            const size_t input = distinct.empty() ? i : distinct[i];
            const Result<Value> first = of(0), other = of(input);
            if (other && areEqual(*first, *other))
                continue;
            error(index,
                  {code::dimMismatch, formatText("{}: input 0 has {}, input {} has {}", tree_.text(index),
                                                 formatValue(*first), input, other ? formatValue(*other) : "none")});
            return false;
        }
        return true;
    }

    MaybeValue subscript(int index) {
        const Node& node = tree_[index];
        const int objectIndex = node.children[0];
        const Node& objectNode = tree_[objectIndex];
        const bool ofAllInputs = objectNode.kind == Node::Kind::Member && objectNode.name != "count" &&
                                 tree_[objectNode.children[0]].kind == Node::Kind::Name &&
                                 tree_[objectNode.children[0]].name == "in";
        const MaybeValue object = ofAllInputs ? record(objectIndex, member(objectIndex, false)) : visit(objectIndex);
        std::array<MaybeValue, 2> bounds;
        bool complete = object.has_value();
        for (size_t i = 1; i < node.children.size(); ++i) {
            if (tree_[node.children[i]].kind != Node::Kind::Omitted)
                complete = (bounds[i - 1] = visit(node.children[i])).has_value() && complete;
        }
        if (!complete)
            return std::nullopt;
        const auto pick = [&](const Value& whole) {
            return node.kind == Node::Kind::Index ? itemOf(scope_, whole, *bounds[0])
                                                  : sliceOf(whole, bounds[0], bounds[1]);
        };
        MaybeValue value = orError(index, pick(*object));
        return value && ofAllInputs && !inputsAgree(index, objectNode.name, pick) ? std::nullopt : value;
    }

    std::optional<std::vector<Value>> visitChildren(const Node& node) {
        std::vector<Value> values;
        values.reserve(node.children.size());
        for (const int child : node.children) {
            if (MaybeValue value = visit(child))
                values.push_back(std::move(*value));
        }
        return values.size() == node.children.size() ? std::optional(std::move(values)) : std::nullopt;
    }

    MaybeValue call(int index) {
        const Node& node = tree_[index];
        const auto arguments = visitChildren(node);
        if (std::ranges::find(functionNames(), node.name) == functionNames().end())
            return misspelt(index, formatText("unknown function '{}'", node.name), functionNames());
        return arguments ? orError(index, applyFunction(node.name, *arguments)) : std::nullopt;
    }

    MaybeValue list(int index) {
        List result;
        result.items.reserve(tree_[index].children.size());
        bool complete = true;
        for (const int child : tree_[index].children) {
            const MaybeValue value = visit(child);
            if (value && !isNumeric(*value))
                notANumber(child, *value);
            complete = complete && value && isNumeric(*value);
            if (complete)
                std::ranges::copy(itemsOf(*value), std::back_inserter(result.items));
            if (result.items.size() > maxListItems)
                return error(index, {code::tooLarge, formatText("a list has at most {} items", maxListItems)});
        }
        return complete ? MaybeValue(std::move(result)) : std::nullopt;
    }

    void notANumber(int index, const Value& value) {
        error(index,
              {code::badValue, formatText("'{}' is {}, where a number is needed", tree_.text(index), kindOf(value))});
    }

    MaybeValue numbers(int index, bool allowsText = false) {
        MaybeValue value = visit(index);
        if (value && (isNumeric(*value) || (allowsText && std::holds_alternative<std::string>(*value))))
            return value;
        if (value)
            notANumber(index, *value);
        return std::nullopt;
    }

    MaybeValue unary(int index) {
        const auto operand = numbers(tree_[index].children[0]);
        if (!operand)
            return std::nullopt;
        if (tree_[index].kind == Node::Kind::Not)
            return orError(index, applyToLists(Operator::Equal, *operand, integer(0)));
        return orError(index, applyToLists(Operator::Multiply, integer(-1), *operand));
    }

    MaybeValue binary(int index) {
        const Node& node = tree_[index];
        const bool compares = node.op == Operator::Equal || node.op == Operator::NotEqual;
        const MaybeValue first = numbers(node.children[0], compares);
        const Scalar* left = soleItem(first);
        const bool isLazy = node.op == Operator::And || node.op == Operator::Or;
        if (isLazy && (!first || (left && left->isTrue() == (node.op == Operator::Or)))) {
            const MaybeValue right = skip(node.children[1]);
            if (!left)
                return std::nullopt;
            return Scalar{int64_t{left->isTrue()},
                          left->formula ? Formula::binary(node.op, left->formula, formulaOf(right, 0, 1)) : Formula()};
        }
        const MaybeValue second = numbers(node.children[1], compares);
        if (!first || !second)
            return std::nullopt;
        if (isNumeric(*first) != isNumeric(*second))
            return error(index, {code::badValue, "text can only be compared with text"});
        if (!isNumeric(*first))
            return integer(areEqual(*first, *second) == (node.op == Operator::Equal) ? 1 : 0);
        const Scalar* right = soleItem(second);
        MaybeValue value = orError(index, applyToLists(node.op, *first, *second));
        if (value && trace_ && !inSkippedBranch_ && node.op == Operator::Divide && left && right &&
            isInteger(left->number) && isInteger(right->number))
            noteRemainder(index, std::get<int64_t>(left->number), std::get<int64_t>(right->number));
        return value;
    }

    void noteRemainder(int index, int64_t dividend, int64_t divisor) {
        if (dividend % divisor == 0)
            return;
        trace_->steps[index].remainder = formatText("{} / {} drops {}", dividend, divisor, dividend % divisor);
        if ((dividend < 0) == (divisor < 0) || result_.truncation)
            return;
        const int64_t quotient = dividend / divisor;
        Diagnostic warning =
            warningAt(tree_.source, tree_[index].span,
                      {code::negativeDivision, formatText("{} / {} truncates to {}, where floor gives {}", dividend,
                                                          divisor, quotient, quotient - 1)});
        const auto typed = [&](int child) {
            return tree_.source->text({child == 0 ? tree_[index].span.begin : tree_[index].nameSpan.end,
                                       child == 0 ? tree_[index].nameSpan.begin : tree_[index].span.end});
        };
        warning.fix = Fix{"Use floor_div",
                          {tree_[index].span, formatText("floor_div({}, {})", trimmed(typed(0)), trimmed(typed(1)))}};
        result_.truncation = std::make_shared<Diagnostic>(std::move(warning));
    }

    MaybeValue choice(int index) {
        const std::vector<int>& children = tree_[index].children;
        const MaybeValue conditions = numbers(children[0]);
        if (!conditions)
            return std::nullopt;
        const Scalar* condition = soleItem(conditions);
        if (!condition) {
            const MaybeValue yes = numbers(children[1]), no = numbers(children[2]);
            return yes && no ? orError(index, chooseItems(*conditions, *yes, *no)) : std::nullopt;
        }
        MaybeValue taken = visit(children[condition->isTrue() ? 1 : 2]);
        const MaybeValue other = skip(children[condition->isTrue() ? 2 : 1]);
        if (!taken || !condition->formula || !isNumeric(*taken))
            return taken;
        auto* list = std::get_if<List>(&*taken);
        const std::span<Scalar> items = list ? list->items : std::span(&std::get<Scalar>(*taken), 1);
        for (size_t i = 0; i < items.size(); ++i) {
            Formula whenTrue = items[i].formulaOrConstant(), whenFalse = formulaOf(other, i, items.size());
            if (!condition->isTrue())
                std::swap(whenTrue, whenFalse);
            items[i].formula = Formula::choice(condition->formula, whenTrue, whenFalse);
        }
        return taken;
    }

    static Formula formulaOf(const MaybeValue& value, size_t item, size_t count) {
        return value && itemsOf(*value).size() == count ? itemsOf(*value)[item].formulaOrConstant()
                                                        : Formula::unknown();
    }

    /// A skipped branch still gives its formula and its misspelt names, but no other error.
    MaybeValue skip(int index) {
        if (!scope_.symbolic)
            return std::nullopt;
        const bool before = std::exchange(inSkippedBranch_, true);
        MaybeValue value = visit(index);
        inSkippedBranch_ = before;
        return value;
    }

    template <class T>
    MaybeValue orError(int index, Result<T> result) {
        return result ? MaybeValue(std::move(*result)) : error(index, std::move(result.error()));
    }

    MaybeValue error(int index, Failure failure) {
        if (inSkippedBranch_)
            chargeText(failure.message.size(), tree_.source, tree_[index].span);
        if (!inSkippedBranch_ || failure.code == code::unknownName)
            report(index, errorAt(tree_.source, tree_[index].span, std::move(failure)));
        return std::nullopt;
    }

    MaybeValue misspelt(int index, std::string message, const std::vector<std::string>& known) {
        Diagnostic diagnostic = errorAt(tree_.source, tree_[index].nameSpan, {code::unknownName, std::move(message)});
        if (canSuggest())
            suggest(diagnostic, known);
        if (!diagnostic.fix && !known.empty() && known.size() <= 20)
            diagnostic.notes.push_back(formatText("known here: {}", joinItems(known, ", ")));
        report(index, std::move(diagnostic));
        return std::nullopt;
    }

    void report(int index, Diagnostic diagnostic) {
        chargeDiagnostic(diagnostic);
        if (trace_)
            trace_->steps[index].problem = diagnostic.message;
        result_.errors.push_back(std::move(diagnostic));
    }

    const Tree& tree_;
    const Scope& scope_;
    Trace* trace_;
    Evaluation result_;
    bool inSkippedBranch_ = false;
};

} // namespace

Evaluation evaluate(const Tree& tree, int node, const Scope& scope, Trace* trace) {
    return Evaluator(tree, scope, trace).run(node);
}

PartsEvaluation evaluateParts(const Tree& tree, const Scope& scope) {
    PartsEvaluation result{{std::vector<Trace::Step>(tree.nodes.size()), {}}, {}};
    auto exceeded = runWithBudget("expression", maxLayerItems, [&] {
        for (const int part : tree[tree.root()].children)
            std::ranges::move(evaluate(tree, part, scope, &result.trace).errors, std::back_inserter(result.errors));
    });
    if (exceeded)
        result.errors.push_back(std::move(*exceeded));
    if (tree.error)
        result.errors = {*tree.error};
    return result;
}

} // namespace ls
