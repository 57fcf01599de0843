#include "core/assist/python_tokens.h"

#include "core/text/strings.h"

#include <algorithm>
#include <utility>

namespace ls::assist {
namespace {

class PythonTokenizer {
public:
    explicit PythonTokenizer(std::string_view text) : text_(text) {}

    std::vector<PythonToken> tokenize() {
        while (offset_ < text_.size())
            readToken();
        return std::move(tokens_);
    }

private:
    using TokenKind = PythonToken::Kind;

    /// Bounds the recursion. Python's own limit is 150.
    static constexpr int maxFieldDepth = 200;

    static bool isIdentifierPart(char c) { return isNamePart(c) || static_cast<unsigned char>(c) >= 0x80; }

    bool isAt(std::string_view prefix) const { return text_.substr(offset_).starts_with(prefix); }
    bool isAtAnyOf(std::string_view characters) const {
        return offset_ < text_.size() && characters.contains(text_[offset_]);
    }
    void skipBytes(size_t count) { offset_ = std::min(offset_ + count, text_.size()); }
    void skipToAnyOf(std::string_view characters) {
        offset_ = std::min(text_.find_first_of(characters, offset_), text_.size());
    }

    /// Adds the text from `begin` to the current offset.
    void addToken(TokenKind kind, size_t begin) {
        tokens_.push_back(
            {kind, text_.substr(begin, offset_ - begin), begin, parent_, indent_, std::exchange(startsLine_, false)});
    }

    void readToken() {
        if (isAt("#")) {
            skipToAnyOf("\r\n");
        } else if (isAt("\\")) {
            skipBytes(isAt("\\\r\n") ? 3 : 2);
        } else if (isAtAnyOf("\r\n") && parent_ < 0) {
            const size_t lineBegin = ++offset_;
            offset_ = std::min(text_.find_first_not_of(" \t", offset_), text_.size());
            indent_ = offset_ - lineBegin;
            startsLine_ = true;
        } else if (isBlank(text_[offset_])) {
            ++offset_;
        } else if (isAtAnyOf("\"'")) {
            readString("");
        } else if (isIdentifierPart(text_[offset_])) {
            readWord();
        } else {
            readSymbol();
        }
    }

    void readWord() {
        const size_t begin = offset_;
        const bool isNumber = isDigit(text_[begin]);
        while (offset_ < text_.size() && (isIdentifierPart(text_[offset_]) || (isNumber && isAt("."))))
            ++offset_;
        const std::string word = lowered(text_.substr(begin, offset_ - begin));
        if (isAtAnyOf("\"'") && word.size() <= 2 && word.find_first_not_of("bfrtu") == std::string::npos)
            readString(word);
        else
            addToken(isNumber ? TokenKind::Number : TokenKind::Name, begin);
    }

    void readSymbol() {
        const size_t begin = offset_;
        const bool opens = isAtAnyOf("([{");
        if (isAtAnyOf(")]}") && parent_ >= 0)
            parent_ = tokens_[parent_].parent;
        skipBytes(isAt("**") || (isAtAnyOf("=!<>") && text_.substr(offset_ + 1).starts_with('=')) ? 2 : 1);
        addToken(TokenKind::Symbol, begin);
        if (opens)
            parent_ = static_cast<int>(tokens_.size()) - 1;
    }

    void readString(const std::string& prefix) {
        const bool isFormatted = prefix.contains('f') || prefix.contains('t');
        const std::string quote(isAt(std::string(3, text_[offset_])) ? 3 : 1, text_[offset_]);
        skipBytes(quote.size());
        const size_t begin = offset_;
        if (isFormatted)
            addToken(TokenKind::FormatStringStart, begin);
        while (offset_ < text_.size() && !isAt(quote) && (quote.size() == 3 || !isAtAnyOf("\r\n"))) {
            if (isFormatted && !prefix.contains('r') && isAt("\\N{"))
                skipToAnyOf("}\"'\n");
            else if (isAt("\\") && !(isFormatted && isAt("\\{")))
                skipBytes(isAt("\\\r\n") ? 3 : 2);
            else if (isFormatted && isAt("{") && !isAt("{{"))
                readField(quote);
            else
                skipBytes(isAt("{{") ? 2 : 1);
        }
        if (!isFormatted)
            addToken(TokenKind::String, begin);
        skipBytes(isAt(quote) ? quote.size() : 0);
    }

    /// Reads `{expression=!conversion:specification}`, in which the specification may hold further fields.
    void readField(const std::string& quote) {
        if (fieldDepth_ >= maxFieldDepth)
            return skipBytes(1);
        ++fieldDepth_;
        const int outerParent = parent_;
        readSymbol();
        const int field = parent_;
        while (offset_ < text_.size() && parent_ >= field && (parent_ > field || !isAtAnyOf("}:!") || isAt("!=")))
            readToken();
        while (offset_ < text_.size() && !isAt("}") && !isAt(quote))
            isAt("{") ? readField(quote) : skipBytes(1);
        if (isAt("}"))
            readSymbol();
        parent_ = outerParent;
        --fieldDepth_;
    }

    std::string_view text_;
    std::vector<PythonToken> tokens_;
    size_t offset_ = 0, indent_ = 0;
    int parent_ = -1, fieldDepth_ = 0;
    bool startsLine_ = true;
};

} // namespace

std::vector<PythonToken> tokenizePython(std::string_view text) {
    return PythonTokenizer(text).tokenize();
}

} // namespace ls::assist
