#pragma once

#include "core/preprocessor/preprocessor.h"

namespace ls::translation {

/// A preprocessed program, with edits to its tokens. Indices skip the directives that were left to the compiler.
class Rewriter {
public:
    struct Directive {
        preprocessor::Token token;
        size_t nextIndex; ///< Of the token that it stands before.
    };

    explicit Rewriter(const preprocessor::Tokens& tokens);

    preprocessor::TokenSpan tokens() const { return tokens_; }
    size_t size() const { return tokens_.size(); }
    /// The token's own text, or nothing past either end.
    std::string_view getText(size_t index) const { return preprocessor::getText(tokens_, index); }
    bool isName(size_t index) const { return index < size() && tokens_[index].isName(); }
    /// The other bracket of a pair. For any other token, and a bracket with no partner, `index` itself.
    size_t getPartner(size_t index) const { return index < size() ? partners_[index] : index; }
    /// The index after this token, or after the brackets that it opens.
    size_t skip(size_t index) const { return std::max(index, getPartner(index)) + 1; }
    bool hasDirectiveBetween(size_t first, size_t last) const;

    void replace(size_t index, std::string text) { edits_[index].replacement = std::move(text); }
    /// Of several insertions at one token, the first is the outermost.
    void insertBefore(size_t index, std::string_view text) { edits_[index].prefix += text; }
    void insertAfter(size_t index, std::string_view text) { edits_[index].suffix.insert(0, text); }
    void wrap(size_t first, size_t last, std::string_view prefix, std::string_view suffix);
    /// When the program is printed, the edited tokens [first, end) are repeated after token `target`,
    /// less what was inserted before `first`. With a target past the end they are only removed.
    struct Copy {
        size_t first, end, target;
        std::string prefix, suffix;
        bool removesOriginal = true;
    };
    void addCopy(Copy copy) { copies_.push_back(std::move(copy)); }

    /// Throws SourceError; inside an #if that is left to the compiler, it adds an #error instead.
    void refuse(size_t index, std::string_view construct);

    std::string print(const preprocessor::Preprocessor& preprocessor);

    std::vector<Directive> directives; ///< In order. One whose text is emptied is left out.

private:
    struct Edit {
        std::string prefix;
        std::optional<std::string> replacement;
        std::string suffix, error;
    };

    std::string getEditedText(size_t index) const;
    void applyCopies();

    preprocessor::Tokens tokens_;
    std::vector<size_t> partners_;
    std::map<size_t, Edit> edits_;
    std::vector<Copy> copies_;
};

} // namespace ls::translation
