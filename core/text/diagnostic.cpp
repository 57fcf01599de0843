#include "core/text/diagnostic.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

std::string excerpt(const Source& source, Span span) {
    constexpr size_t context = 100;
    const std::string& text = source.text();
    Span line = source.lineAround(span.begin);
    const size_t begin = std::clamp(span.begin, line.begin, line.end);
    line = {std::max(line.begin + context, begin) - context, std::min(line.end, begin + context)};
    while (line.begin < begin && isContinuationByte(text[line.begin]))
        ++line.begin;
    while (isContinuationByte(text[line.end]))
        ++line.end;
    const size_t indent = characterCount(source.text({line.begin, begin}));
    const size_t width = characterCount(source.text({begin, std::clamp(span.end, begin, line.end)}));
    return formatText("{:>5} | {}\n      | {:{}}{:~<{}}\n", source.position(begin).line,
                      replaced(source.text(line), "\t", " "), "", indent, "^", width);
}

} // namespace

Diagnostic errorAt(SourcePtr source, Span span, Failure failure) {
    return {Severity::Error, std::move(failure.code), std::move(failure.message), std::move(source), span, {}, {}};
}

Diagnostic warningAt(SourcePtr source, Span span, Failure failure) {
    Diagnostic diagnostic = errorAt(std::move(source), span, std::move(failure));
    diagnostic.severity = Severity::Warning;
    return diagnostic;
}

void suggest(Diagnostic& diagnostic, const std::vector<std::string>& candidates) {
    if (const auto word = nearest(diagnostic.source->text(diagnostic.span), candidates)) {
        diagnostic.message += formatText("; did you mean '{}'?", *word);
        diagnostic.fix = Fix{formatText("Change to {}", *word), {diagnostic.span, *word}};
    }
}

bool hasErrors(const Diagnostics& diagnostics) {
    return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::Error; });
}

std::string_view severityName(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

std::string render(const Diagnostic& diagnostic) {
    std::string text;
    if (diagnostic.source) {
        const Position position = diagnostic.source->position(diagnostic.span.begin);
        text = formatText("{}:{}:{}: ", diagnostic.source->path().string(), position.line, position.column);
    }
    text += formatText("{}: {} [{}]\n", severityName(diagnostic.severity), diagnostic.message, diagnostic.code);
    if (diagnostic.source && !diagnostic.source->text().empty())
        text += excerpt(*diagnostic.source, diagnostic.span);
    for (const std::string& note : diagnostic.notes)
        text += formatText("      = {}\n", note);
    return text;
}

} // namespace ls
