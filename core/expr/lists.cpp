#include "core/expr/lists.h"

#include "core/expr/arithmetic.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace ls {
namespace {

using Items = std::span<const Scalar>;

const Scalar& itemOrOnly(const Value& value, size_t index) {
    const Items items = itemsOf(value);
    return items[items.size() == 1 ? 0 : index];
}

template <class Make>
Result<Value> itemByItem(std::initializer_list<const Value*> operands, Make make) {
    const List* model = nullptr;
    for (const Value* operand : operands) {
        const size_t count = itemsOf(*operand).size();
        if (count != 1 && model && count != model->items.size())
            return fail(code::dimMismatch, "the lists have {} and {} items", model->items.size(), count);
        if (count != 1 && !model)
            model = &std::get<List>(*operand);
    }
    if (!model)
        return make(0);
    List result{.kind = model->kind};
    for (size_t index = 0; index < model->items.size(); ++index) {
        Result<Scalar> item = make(index);
        if (!item)
            return failureOf(item);
        result.items.push_back(std::move(*item));
    }
    return result;
}

/// `start`, then what each item in turn makes of it.
Result<List> runningTotals(Operator op, int64_t start, Items items) {
    List totals{{integer(start)}};
    for (const Scalar& item : items) {
        auto next = applyOperator(op, totals.items.back(), item);
        if (!next)
            return failureOf(next);
        totals.items.push_back(std::move(*next));
    }
    return totals;
}

Result<Value> denseStrides(Items shape, Items) {
    const std::vector<Scalar> fastestFirst(shape.rbegin(), shape.rend());
    return runningTotals(Operator::Multiply, 1, fastestFirst).transform([](List products) {
        products.items.pop_back();
        std::ranges::reverse(products.items);
        return Value(std::move(products));
    });
}

Result<size_t> lengthFrom(Items argument) {
    if (argument.size() != 1 || !isInteger(argument[0].number) || toDouble(argument[0].number) < 0)
        return fail(code::badValue, "a length must be one integer, 0 or more");
    if (toDouble(argument[0].number) > maxListItems)
        return fail(code::tooLarge, "a list has at most {} items", maxListItems);
    return std::get<int64_t>(argument[0].number);
}

Result<Value> repeatedItem(Items item, Items count) {
    if (item.size() != 1)
        return fail(code::badValue, "repeat takes one number and how often it stands");
    return lengthFrom(count).transform([&](size_t length) { return Value(List{std::vector(length, item[0])}); });
}

Result<Value> countingUp(Items count, Items) {
    return lengthFrom(count).transform([](size_t length) {
        List list;
        while (list.items.size() < length)
            list.items.push_back(integer(std::ssize(list.items)));
        return Value(std::move(list));
    });
}

Result<Value> filtered(Items items, Items mask) {
    if (items.size() != mask.size())
        return fail(code::dimMismatch, "the lists have {} and {} items", items.size(), mask.size());
    const bool dependsOnShapes = std::ranges::any_of(mask, [](const Scalar& each) { return bool(each.formula); });
    List kept;
    for (size_t index = 0; index < items.size(); ++index) {
        if (mask[index].isTrue())
            kept.items.push_back({items[index].number, dependsOnShapes ? Formula::unknown() : items[index].formula});
    }
    return kept;
}

Result<Value> sharedItem(Items items, Items) {
    if (items.empty())
        return fail(code::badValue, "same needs at least one number");
    const auto odd = std::ranges::find_if(items, [&](const Scalar& item) { return item.number != items[0].number; });
    if (odd != items.end())
        return fail(code::dimMismatch, "these must be the same, but item 0 is {} and item {} is {}",
                    formatNumber(items[0].number), odd - items.begin(), formatNumber(odd->number));
    return items[0];
}

template <Operator op>
Result<Value> joinedTruths(Items items, Items) {
    return runningTotals(op, op == Operator::And ? 1 : 0, items).transform([](const List& totals) {
        return Value(totals.items.back());
    });
}

constexpr std::array<ListFunction, 9> listFunctionTable{{
    {"list", 0, [](Items items, Items) { return Result<Value>(List{{items.begin(), items.end()}}); }},
    {"offsets", 0, [](Items items, Items) { return Result<Value>(runningTotals(Operator::Add, 0, items)); }},
    {"strides", 0, denseStrides},
    {"same", 0, sharedItem},
    {"all", 0, joinedTruths<Operator::And>},
    {"any", 0, joinedTruths<Operator::Or>},
    {"range", 1, countingUp},
    {"repeat", 2, repeatedItem},
    {"filter", 2, filtered},
}};

} // namespace

Result<Value> applyToLists(Operator op, const Value& left, const Value& right) {
    return itemByItem({&left, &right},
                      [&](size_t i) { return applyOperator(op, itemOrOnly(left, i), itemOrOnly(right, i)); });
}

Result<Value> chooseItems(const Value& conditions, const Value& whenTrue, const Value& whenFalse) {
    return itemByItem({&conditions, &whenTrue, &whenFalse}, [&](size_t i) -> Result<Scalar> {
        const Scalar &condition = itemOrOnly(conditions, i), &yes = itemOrOnly(whenTrue, i),
                     &no = itemOrOnly(whenFalse, i);
        Scalar taken = condition.isTrue() ? yes : no;
        if (condition.formula)
            taken.formula = Formula::choice(condition.formula, yes.formulaOrConstant(), no.formulaOrConstant());
        return taken;
    });
}

std::span<const ListFunction> listFunctions() {
    return listFunctionTable;
}

Result<Value> applyListFunction(const ListFunction& function, std::span<const Value> arguments) {
    if (function.arguments != 0 && arguments.size() != function.arguments)
        return fail(code::argumentCount, "{} takes {}, not {}", function.name, counted(function.arguments, "argument"),
                    arguments.size());
    if (function.arguments != 0)
        return function.apply(itemsOf(arguments.front()), itemsOf(arguments.back()));
    std::vector<Scalar> joined;
    for (const Value& argument : arguments) {
        std::ranges::copy(itemsOf(argument), std::back_inserter(joined));
        if (joined.size() > maxListItems)
            return fail(code::tooLarge, "a list has at most {} items", maxListItems);
    }
    return function.apply(joined, {});
}

} // namespace ls
