#include "core/run/faults.h"

#include "core/run/worker_process.h"
#include "core/text/strings.h"

#include <QRegularExpression>

#include <algorithm>

namespace ls {
namespace {

constexpr size_t mostCompilerMessages = 50;

Span spanOfFault(const Fault& fault, const Analysis& analysis) {
    using Place = Fault::Place;
    if (fault.place == Place::Buffer)
        return analysis.ports.at(fault.index).element->tagSpan();
    if (fault.place == Place::Layer || fault.index >= std::ssize(analysis.launches))
        return analysis.launches.size() == 1 ? analysis.launches[0].element->spanOf("call")
                                             : analysis.kernel->spanOf("source");
    const XmlElement& launch = *analysis.launches[fault.index].element;
    const Tree& call = *launch.find("call")->tree;
    switch (fault.place) {
    case Place::Argument: return call[analysis.launches[fault.index].argumentNodes.at(fault.argument)].span;
    case Place::Global: return launch.spanOf("global");
    case Place::Local: return launch.spanOf("local");
    case Place::Shared: return launch.spanOf("shared");
    default: return launch.spanOf("call");
    }
}

/// The word at the column, else the name that the message quotes, else the whole line.
Span spanInLine(const Source& source, int lineNumber, int column, const QString& message) {
    const Span line = source.line(lineNumber);
    const std::string_view text = source.text(line);
    static const QRegularExpression quotedName("\"(\\w+)\"");
    const std::string name = quotedName.match(message).captured(1).toStdString();
    size_t begin = column > 0 ? std::min<size_t>(column - 1, text.size()) : std::string_view::npos;
    for (size_t at = text.find(name);
         column == 0 && !name.empty() && at != std::string_view::npos && begin == std::string_view::npos;
         at = text.find(name, at + 1)) {
        const size_t after = at + name.size();
        if ((at == 0 || !isNamePart(text[at - 1])) && (after == text.size() || !isNamePart(text[after])))
            begin = at;
    }
    if (begin == std::string_view::npos)
        return source.trimmedLine(lineNumber);
    size_t end = std::min(begin + 1, text.size());
    while (end < text.size() && isNamePart(text[begin]) && isNamePart(text[end]))
        ++end;
    return {line.begin + begin, line.begin + end};
}

/// An error inside a template of ours moves to the user's line that NVRTC names below it as the cause.
QStringList linesOf(const std::string& log) {
    static const QRegularExpression ours(R"(^program\(\d+\)(?=: error))");
    static const QRegularExpression cause(R"(instantiation of .* at line (\d+) of (source\d+))");
    QStringList lines = QString::fromStdString(log).split('\n');
    for (qsizetype i = 0, head = 0; i < lines.size(); ++i) {
        if (!lines[i].startsWith(' ') && !lines[i].contains("): note"))
            head = i;
        else if (const auto found = cause.match(lines[i]); found.hasMatch())
            lines[head].replace(ours, QString("%1(%2)").arg(found.captured(2), found.captured(1)));
    }
    return lines;
}

/// Clang carries on with the name that it guessed, and then finds fault with its own guess.
bool followsGuess(const Diagnostic& next, const Diagnostic& earlier) {
    return earlier.fix && !next.fix && next.source == earlier.source &&
           earlier.source->lineAround(earlier.span.begin).touches(next.span.begin);
}

/// Our preludes' names mean nothing to the user.
std::string hideInternalNames(QString message) {
    static const QRegularExpression scopes("ls_builtin::(user::)?|ls_tag_|ls_name_"), shortFloat(R"(\bls_(b?f16)\b)"),
        vector(R"(ls_vec<([\w ]+), (\d+)>)");
    return message.remove(scopes)
        .replace(shortFloat, "\\1")
        .replace("_Float16", "half")
        .replace(vector, "\\1\\2")
        .toStdString();
}

std::optional<Diagnostic> parseLogLine(const QString& line, const Analysis& analysis) {
    // The severity stands before the place in PoCL's log, and after it in the others.
    static const QRegularExpression severityWord(
        R"((?:^|[:;] |^ptxas )(?:fatal |catastrophic )?(error|warning)(?: #[\w-]+)? *: *)");
    static const QRegularExpression place(
        R"((?:source(\d+)[:(]|ptx input, line )(\d+)(?::(\d+))?\)?(?: <Spelling=[^>]*>)?:? *)");
    static const QRegularExpression otherPlace(R"(^\S+:\d+:\d+(?: <Spelling=[^>]*>)?: )");
    static const QRegularExpression meant("did you mean '(\\w+)'");
    const auto severity = severityWord.match(line);
    if (!severity.hasMatch() || line.startsWith(' '))
        return std::nullopt;
    const auto at = place.match(line);
    const QString message =
        line.mid(std::max(severity.capturedEnd(), at.capturedStart() <= severity.capturedEnd() ? at.capturedEnd() : 0))
            .remove(otherPlace)
            .trimmed();
    const auto make = severity.captured(1) == "error" ? errorAt : warningAt;
    const Failure failure{code::compile, hideInternalNames(message)};
    if (!at.hasMatch() || at.captured(1).toULong() >= analysis.kernelSources.size())
        return make(analysis.file->source, analysis.kernel->spanOf(analysis.kernel->find("flags") ? "flags" : "source"),
                    failure);
    const SourcePtr& source = analysis.kernelSources[at.captured(1).toULong()];
    Diagnostic diagnostic =
        make(source, spanInLine(*source, at.captured(2).toInt(), at.captured(3).toInt(), message), failure);
    const std::string word = meant.match(message).captured(1).toStdString();
    if (!word.empty() && message.contains(QString::fromStdString(formatText("'{}'", source->text(diagnostic.span)))))
        diagnostic.fix = Fix{"Change to " + word, {diagnostic.span, word}};
    if (message.contains("ls_f16") || message.contains("ls_bf16") || message.contains("cl_khr_fp16"))
        diagnostic.notes.emplace_back(
            "this type has no arithmetic here; read it as a float with INPUT0_LOAD(p, i), and "
            "write it with OUTPUT_STORE(p, i, v)");
    return diagnostic;
}

} // namespace

Diagnostics parseCompilerLog(const std::string& log, bool failed, const Analysis& analysis) {
    Diagnostics diagnostics;
    for (const QString& line : linesOf(log)) {
        auto diagnostic = diagnostics.size() < mostCompilerMessages ? parseLogLine(line, analysis) : std::nullopt;
        if (!diagnostic || (!diagnostics.empty() && followsGuess(*diagnostic, diagnostics.back())))
            continue;
        // Errors from the code that we append only echo an earlier one, and warnings there are not the user's.
        const bool isOutsideSource = diagnostic->source == analysis.file->source;
        if (!isOutsideSource || (diagnostic->severity == Severity::Error && !hasErrors(diagnostics)))
            diagnostics.push_back(std::move(*diagnostic));
    }
    if (failed && !hasErrors(diagnostics)) {
        diagnostics.push_back(
            errorAt(analysis.file->source, analysis.kernel->spanOf("source"),
                    {code::compile, "the kernel does not compile: " + singleSpaced(log).substr(0, 500)}));
    }
    return diagnostics;
}

Diagnostics diagnose(const Fault& fault, const Analysis& analysis) {
    const SourcePtr& source = analysis.file->source;
    if (fault.code == cancelledCode)
        return {errorAt(nullptr, {}, {fault.code, "stopped"})};
    if (fault.place == Fault::Place::Program)
        return parseCompilerLog(fault.message, true, analysis);
    if (fault.place == Fault::Place::Entry && fault.index < std::ssize(analysis.launches))
        return {unknownEntry(source, *analysis.launches[fault.index].element, fault.candidates)};
    return {(fault.isWarning ? warningAt : errorAt)(source, spanOfFault(fault, analysis), {fault.code, fault.message})};
}

} // namespace ls
