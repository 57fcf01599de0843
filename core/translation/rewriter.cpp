#include "core/translation/rewriter.h"

#include "core/text/format.h"

#include <algorithm>

namespace ls::translation {

using namespace preprocessor;

namespace {

/// Keeps each token on the line that it came from.
class LinePrinter {
public:
    void print(std::string_view piece, bool hasLeadingSpace, const Location& location, int bracketDepth) {
        constexpr int maxBlankLines = 4, maxIndent = 16;
        const bool isSameRun = current_ && current_->markIndex == location.markIndex;
        const int gap = isSameRun ? location.line - current_->line : 0;
        // Inside brackets there may be the arguments of a variable macro, which cannot hold a directive.
        if (!isSameRun || (gap > maxBlankLines && bracketDepth == 0))
            markLine(location);
        else if (gap > 0)
            text.append(gap, '\n');
        current_->line = std::max(current_->line, location.line);
        if (text.ends_with('\n'))
            text.append(4 * static_cast<size_t>(std::clamp(indent, 0, maxIndent)), ' ');
        else if (hasLeadingSpace || !(isSeparator(text.back()) || isSeparator(piece[0]) || follows(piece)))
            text += ' ';
        text += piece;
        previous_ = piece;
    }

    /// One that does not end its line goes on with the tokens that follow.
    void printDirective(std::string_view directive, const Location& location) {
        if (directive != "\n")
            markLine(location);
        text += directive;
        if (directive.ends_with('\n'))
            current_.reset();
    }

    std::string text;
    int indent = 0;

private:
    static bool isSeparator(char c) { return std::string_view("()[]{},; ").contains(c); }
    bool follows(std::string_view piece) const { return previous_.data() + previous_.size() == piece.data(); }

    void markLine(const Location& location) {
        text += formatText("{}#line {} \"{}\"\n", text.empty() || text.ends_with('\n') ? "" : "\n", location.line,
                           location.file);
        current_ = location;
    }

    std::optional<Location> current_;
    std::string_view previous_;
};

} // namespace

Rewriter::Rewriter(const Tokens& tokens) {
    constexpr std::string_view openers = "([{", closers = ")]}";
    std::vector<size_t> open;
    for (const Token& token : tokens) {
        const size_t index = tokens_.size();
        if (token.isDirectiveText()) {
            directives.push_back({token, index});
            continue;
        }
        tokens_.push_back(token);
        partners_.push_back(index);
        if (openers.contains(token.text[0])) {
            open.push_back(index);
        } else if (!open.empty() && closers[openers.find(tokens_[open.back()].text[0])] == token.text[0]) {
            std::swap(partners_[index], partners_[open.back()]);
            open.pop_back();
        }
    }
}

bool Rewriter::hasDirectiveBetween(size_t first, size_t last) const {
    const auto found = std::ranges::upper_bound(directives, first, {}, &Directive::nextIndex);
    return found != directives.end() && found->nextIndex <= last;
}

void Rewriter::wrap(size_t first, size_t last, std::string_view prefix, std::string_view suffix) {
    insertBefore(first, prefix);
    insertAfter(last, suffix);
}

void Rewriter::refuse(size_t index, std::string_view construct) {
    const std::string message =
        formatText("{} is outside the subset of OpenCL C that runs on CUDA; choose an OpenCL device", construct);
    if (!tokens_[index].isConditional)
        throw SourceError{tokens_[index].offset, message};
    edits_[index].error = message;
}

std::string Rewriter::getEditedText(size_t index) const {
    const auto edit = edits_.find(index);
    if (edit == edits_.end())
        return std::string(tokens_[index].text);
    return edit->second.prefix + edit->second.replacement.value_or(std::string(tokens_[index].text)) +
           edit->second.suffix;
}

void Rewriter::applyCopies() {
    std::vector<std::string> texts;
    for (const Copy& copy : copies_) {
        std::string& text = texts.emplace_back(copy.prefix);
        for (size_t index = copy.first; index < copy.end; ++index)
            text += " " + getEditedText(index).substr(index == copy.first ? edits_[index].prefix.size() : 0);
    }
    for (const Copy& copy : copies_) {
        for (size_t index = copy.first; index < copy.end && copy.removesOriginal; ++index)
            edits_[index] = {.replacement = "", .error = edits_[index].error};
    }
    for (size_t i = 0; i < copies_.size(); ++i) {
        if (copies_[i].target < size())
            edits_[copies_[i].target].suffix += texts[i] + copies_[i].suffix;
    }
}

std::string Rewriter::print(const Preprocessor& preprocessor) {
    applyCopies();
    LinePrinter printer;
    auto directive = directives.begin();
    int bracketDepth = 0;
    for (size_t index = 0; index <= size(); ++index) {
        for (; directive != directives.end() && directive->nextIndex == index; ++directive) {
            if (!directive->token.text.empty())
                printer.printDirective(directive->token.text, preprocessor.locate(directive->token.offset));
        }
        if (index == size())
            break;
        const Token& token = tokens_[index];
        const Location location = preprocessor.locate(token.offset);
        const auto edit = edits_.find(index);
        if (edit != edits_.end() && !edit->second.error.empty())
            printer.printDirective(formatText("#error {}\n", edit->second.error), location);
        const std::string edited = edit == edits_.end() ? "" : getEditedText(index);
        printer.indent -= token.text == "}" ? 1 : 0;
        if (edit == edits_.end() || !edited.empty())
            printer.print(edited.empty() ? token.text : edited, token.hasLeadingSpace, location, bracketDepth);
        printer.indent += token.text == "{" ? 1 : 0;
        bracketDepth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
    }
    return printer.text + "\n";
}

} // namespace ls::translation
