#include "core/layer/loose_scope.h"
#include "tests/support/testing.h"

#include <rapidcheck.h>

namespace ls::testing {

class FormulaTest : public QObject {
    Q_OBJECT

    static std::string oneOf(const std::vector<std::string>& words) {
        return *rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(words));
    }

    static std::string expression(int depth) {
        const std::string form =
            depth == 0 ? "" : oneOf({"", "operator", "operator", "operator", "call", "unary", "?"});
        if (form.empty())
            return oneOf({"in.h", "in.h", "in.w", "in.w", "in.size", "0", "1", "2", "3", "4", "-2", "70000", "0.5"});
        const std::string a = expression(depth - 1), b = expression(depth - 1);
        if (form == "operator")
            return formatText("({} {} {})", a,
                              oneOf({"+", "-", "*", "/", "%", "+", "-", "*", "/", "<", "==", "&&", "||"}), b);
        if (form == "call")
            return formatText("{}({}, {})", oneOf({"min", "max", "ceil_div", "floor_div", "round_up", "broadcast"}), a,
                              b);
        if (form == "unary")
            return formatText("{}({})", oneOf({"-", "!", "abs", "int", "float"}), a);
        return formatText("({} ? {} : {})", expression(depth - 1), a, b);
    }

    /// The input has this size, and its symbols stand as plain names.
    static std::optional<Value> valueAt(const std::string& text, int64_t h, int64_t w) {
        const Tree tree = parseExpression(text);
        const Overrides given{.values = {{"N", "1"}, {"C", "2"}, {"H", toText(h)}, {"W", toText(w)}},
                              .shapes = {{"0", {1, 2, h, w}}}};
        return evaluate(tree, tree.root(), looseScope(given).value()).value;
    }

    static void formulaHoldsElsewhere() {
        const auto size = rc::gen::resize(rc::kNominalSize, rc::gen::inRange<int64_t>(0, 12));
        const std::string text = expression(3);
        const auto example = valueAt(text, *size, *size);
        RC_PRE(example.has_value()); // RC_PRE overloads &&, which then evaluates both operands
        const std::string formula = formatFormula(*example);
        RC_PRE(formula != "?");
        for (int round = 0; round < 4; ++round) {
            const int64_t h = *size, w = *size;
            const auto concrete = valueAt(text, h, w), symbolic = valueAt(formula, h, w);
            if (concrete &&
                !(symbolic && toDouble(itemsOf(*symbolic)[0].number) == toDouble(itemsOf(*concrete)[0].number)))
                RC_FAIL(formatText("{} is {} at H = {}, W = {}, but its formula {} is not", text,
                                   formatValue(*concrete), h, w, formula));
        }
    }

private slots:
    void aFormulaAgreesWithConcreteEvaluation() {
        if (!qEnvironmentVariableIsSet("RC_PARAMS"))
            qputenv("RC_PARAMS", "seed=1 max_success=5000 noshrink=1");
        QVERIFY(rc::check(&formulaHoldsElsewhere));
    }
};

const Registered<FormulaTest> theFormulaTest;

} // namespace ls::testing

#if __has_include("formula_test.moc")
#include "formula_test.moc"
#endif
