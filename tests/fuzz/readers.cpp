#include "tests/fuzz/readers.h"

#include "core/device/device.h"
#include "core/expr/print.h"
#include "core/layer/archives.h"
#include "core/layer/loose_scope.h"
#include "core/layer/sweep.h"
#include "core/tensor/npy.h"
#include "core/translation/portable.h"

#include <sstream>

namespace ls::fuzz {
namespace {

void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error(promise);
}

void look(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        const auto isInside = [&](Span span) {
            return span.begin <= span.end && span.end <= diagnostic.source->text().size();
        };
        require(!diagnostic.source || isInside(diagnostic.span), "a span lies inside its source");
        require(!diagnostic.fix || isInside(diagnostic.fix->edit.span), "a fix lies inside its source");
        render(diagnostic);
    }
}

} // namespace

void expression(const std::string& bytes) {
    static const Scope scope =
        looseScope({.values = {{"stride", "2"}, {"window", "3x5"}, {"pads", "1,2,3"}, {"gain", "0.5"}, {"mode", "ab"}},
                    .shapes = {{"0", {1, 3, 48, 64}}, {"1", {0, 3}}, {"x", {}}}})
            .value();
    const Tree tree = parseExpression(bytes, Grammar::Parts);
    const PartsEvaluation result = evaluateParts(tree, scope);
    look(result.errors);
    printTree(tree, tree.root(), result.trace, scope);
    tree.nodeAt(bytes.size() / 2);
}

void layer(const std::string& bytes) {
    const size_t split = std::min(bytes.find('\f'), bytes.size());
    Files files;
    files.setOpenText("/absent/layer.xml", bytes.substr(0, split));
    files.setOpenText("/absent/kernel.cl", bytes.substr(split));
    const Analysis analysis = analyse("/absent/layer.xml", files);
    look(analysis.diagnostics);
    require(analysis.plan.has_value() != hasErrors(analysis.diagnostics), "there is either a plan or an error");
    for (const Expression& each : analysis.expressions)
        printTree(each.tree(), each.tree().root(), each.trace, analysis.scope);
    if (const auto targets = sweepTargets(analysis); !targets.empty()) {
        sweep(analysis, targets[split % targets.size()], -1, 2);
        adoptSweepValue(analysis, targets[split % targets.size()], 1);
    }
}

void kernel(const std::string& bytes) {
    try {
        const PortableProgram program = translateToCuda({Language::OpenCL, bytes, {}, {}}, {{"MODE", false}});
        require(program.body.ends_with("}}\n"), "the translation closes its namespaces");
    } catch (const FaultError& error) {
        require(error.fault.code == code::compile, "a refusal is a compile error");
    }
}

void npy(const std::string& bytes) {
    std::istringstream stream(bytes);
    if (const auto tensor = readNpy(stream, bytes.size()))
        require(converted(*tensor, ElementType::U8).data.size() <= bytes.size(), "an array is no larger than its file");
    std::istringstream again(bytes);
    if (const auto tensor = readSafetensors(again, bytes.size(), "", true))
        require(converted(*tensor, ElementType::U8).data.size() <= bytes.size(), "a tensor is no larger than its file");
}

} // namespace ls::fuzz
