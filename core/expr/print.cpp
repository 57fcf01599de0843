#include "core/expr/print.h"

namespace ls {
namespace {

std::string nodeLine(const Tree& tree, int node, const Trace& trace, const Scope& scope, bool withFormula) {
    const Trace::Step& step = trace.steps[node];
    std::string line = tree.label(node);
    if (!step.reached)
        return line + "  (not evaluated)";
    if (!step.value)
        return step.problem.empty() ? line : line + "  error: " + step.problem;
    const std::string value = describe(*step.value, scope), formula = describe(*step.value, scope, true);
    if (value != line)
        line += " = " + value;
    if (withFormula && formula != value)
        line += "  =  " + formula;
    return step.remainder.empty() ? line : line + "  (" + step.remainder + ")";
}

void appendChildren(std::string& text, const std::string& indent, const Tree& tree, int node, const Trace& trace,
                    const Scope& scope) {
    const std::vector<int> children = tree.shownChildren(node);
    for (const int child : children) {
        const bool isLast = child == children.back();
        text += indent + (isLast ? "└─ " : "├─ ") + nodeLine(tree, child, trace, scope, false) + "\n";
        appendChildren(text, indent + (isLast ? "   " : "│  "), tree, child, trace, scope);
    }
}

} // namespace

std::string printTree(const Tree& tree, int node, const Trace& trace, const Scope& scope) {
    std::string text = nodeLine(tree, node, trace, scope, true) + "\n";
    appendChildren(text, "", tree, node, trace, scope);
    return text;
}

} // namespace ls
