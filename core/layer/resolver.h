#pragma once

#include "core/layer/analysis.h"

// The steps of an analysis, in the order that they run, and what they share.
namespace ls {

class Resolver {
public:
    /// Without `files` nothing may be read, and no traces are kept: that is a sweep.
    Resolver(Analysis& result, Files* files) : result(result), scope(result.scope), files(files) {}

    Analysis& result;
    Scope& scope;
    Files* files;

    const XmlElement& layer() const { return *result.file->root; }
    std::filesystem::path pathOf(std::string_view relative) const;

    Diagnostic& error(Span span, Failure failure);
    template <class... Args>
    Diagnostic& error(Span span, const char* errorCode, std::format_string<Args...> format, Args&&... args) {
        return error(span, Failure{errorCode, formatText(format, std::forward<Args>(args)...)});
    }
    /// An error that also lights a node of the expression that was evaluated last.
    Diagnostic& errorAtNode(const XmlAttribute& attribute, int node, Failure failure);
    /// Only the first mistakes get suggestions, so that a file full of them stays quick.
    bool suggests() const { return result.diagnostics.size() < 16; }
    /// A mistake in the overrides, which has no place in the file.
    void usageError(std::string message);

    template <class T>
    std::optional<T> orError(Span span, Result<T> outcome) {
        if (!outcome)
            error(span, std::move(outcome.error()));
        return outcome ? std::optional<T>(std::move(*outcome)) : std::nullopt;
    }

    /// Each gives nothing if the attribute is absent or has an error, which it reports.
    Evaluation evaluate(const XmlElement& element, std::string_view attribute);
    /// The arguments of the call that the attribute holds. The function itself is not ours to evaluate.
    std::optional<std::vector<Value>> evaluateArguments(const XmlElement& element, const XmlAttribute& attribute);
    std::optional<Number> evaluateNumber(const XmlElement& element, std::string_view attribute);
    /// Integers of at least `least`. `failureCode` is for those that are less.
    std::optional<List> evaluateSizes(const XmlElement& element, std::string_view attribute, int64_t least,
                                      const char* failureCode);
    /// The index of the attribute's value in `words`, in any letter case; 0 if it is absent.
    std::optional<size_t> chooseWord(const XmlElement& element, std::string_view attribute,
                                     const std::vector<std::string>& words);
    std::vector<ElementType> readTypes(const XmlElement& element, std::string_view attribute = "types");
    /// Whether the element's `if` holds, or it has none.
    bool applies(const XmlElement& element);

    /// Claims the element's `name` among `names`. Null if it has none, or a bad or taken one.
    Binding* declare(const XmlElement& element, Scope::Names& names);

private:
    Expression* beginTrace(const XmlElement& element, const XmlAttribute& attribute);
    Evaluation evaluateNode(const XmlAttribute& attribute, int node, Expression* traced);
};

Shape integersOf(const List& list);
/// Reads `3`, `2..`, `..4`, `1..4` or `any`, within these bounds.
std::optional<std::pair<size_t, size_t>> parseRange(std::string_view text, size_t lowest, size_t highest);

/// The name, the description and the reference.
void resolveHeading(Resolver& resolver);
void resolveSettings(Resolver& resolver);
/// A part of resolveSettings. Those of fused layers that the layer does not declare itself are added.
void resolveParameters(Resolver& resolver, const std::vector<Setting>& fused);
void declareTensors(Resolver& resolver);
/// A part of declareTensors. `wanted` is for the inputs that allow several types.
void resolveTypes(Resolver& resolver, const std::map<int, ElementType>& wanted);
void resolveInputShapes(Resolver& resolver);
/// Lets, Requires and the other tensors' dims, in the file's order. False if a Require failed.
bool resolveShapes(Resolver& resolver);
std::vector<Buffer> resolveContents(Resolver& resolver);
std::optional<LaunchSite> resolveLaunch(Resolver& resolver, const XmlElement& element);
/// Without `buffers` it only finds the kernel's files.
void resolveKernels(Resolver& resolver, std::optional<std::vector<Buffer>> buffers);
/// Adds the expressions that were not reached, and sorts them all by place.
void completeExpressions(Analysis& result);

} // namespace ls
