#include "core/assist/symbols.h"

#include "core/assist/kernel_text.h"
#include "core/assist/kernel_words.h"
#include "core/assist/mentions.h"
#include "core/assist/python_references.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cstring>

namespace ls::assist {
namespace {

using SymbolKind = Symbol::Kind;

bool isPythonKeyword(const std::string& name) {
    static const std::vector<std::string> keywords = splitWords(
        "False None True and as assert async await break class continue def del elif else except finally for from "
        "global if import in is lambda nonlocal not or pass raise return try while with yield");
    return std::ranges::count(keywords, name) > 0;
}

/// The names of all the layer's files, and the one at the caret.
class SymbolIndex {
public:
    explicit SymbolIndex(const Caret& caret)
        : caret_(caret), analysis_(caret.analysis), xml_(analysis_.file->source), mentions_(mentionsInXml(xml_)),
          texts_(kernelTextsOf(caret)), macros_(macrosOnOffer(analysis_)) {
        if (!caret.isInXml() && !caret.isInPython() && !texts_.empty() &&
            texts_[0].source->path() == caret.source->path())
            token_ = texts_[0].tokenAt(caret.offset);
    }

    std::optional<Location> definition() const {
        const auto symbol = symbolAtCaret(false);
        const bool isOwnName = token_ && symbol && symbol->name == texts_[0].tokens[*token_].text; // not a macro of it
        const auto declared = isOwnName ? texts_[0].declarationOf(symbol->name, token_) : std::nullopt;
        if (const auto argument = declared == token_ ? argumentAtCaret() : std::nullopt)
            return Location{xml_, (*argument->first->tree)[argument->second].span};
        return declared ? Location{texts_[0].source, texts_[0].tokens[*declared].span()}
               : symbol ? definitionOf(*symbol)
                        : std::nullopt;
    }

    std::optional<std::pair<const XmlAttribute*, int>> argumentAtCaret() const {
        const auto declared = token_ ? texts_[0].declarationOf(texts_[0].tokens[*token_].text, token_) : std::nullopt;
        const auto arguments = declared ? argumentsFor(texts_[0], *declared) : Arguments();
        return arguments.empty() ? std::nullopt : std::optional(arguments[0]);
    }

    /// With `followsArguments`, a kernel's parameter stands for the argument of the same name that it is passed.
    std::optional<Symbol> symbolAtCaret(bool followsArguments) const {
        const std::string word(caret_.source->text(caret_.word()));
        const size_t at = caret_.offset + (caret_.source->text()[caret_.offset] == '@' ? 1 : 0);
        for (const Mention& mention : mentions_) {
            const auto isHere = [&](Span span) { return span.touches(at); };
            if (caret_.isInXml() ? isHere(mention.span)
                                 : caret_.isInPython() && mention.symbol.name == word &&
                                       std::ranges::any_of(inReference(mention.symbol), isHere))
                return mention.symbol;
        }
        if (!token_ || !texts_[0].isFree(*token_, word))
            return std::nullopt;
        if (const auto argument = followsArguments ? argumentAtCaret() : std::nullopt) {
            if (const Mention* passed = passedAs(*argument); passed && passed->symbol.name == word)
                return passed->symbol;
        }
        for (const Mention& mention : mentions_) {
            if (mention.isDefinition && partOfMacro(mention.symbol, word))
                return mention.symbol;
        }
        return Symbol{SymbolKind::Code, word};
    }

    std::optional<Location> definitionOf(const Symbol& symbol) const {
        for (const Mention& mention : mentions_) {
            if (mention.isDefinition && mention.symbol == symbol)
                return Location{xml_, mention.span};
        }
        for (const KernelText& text :
             symbol.kind == SymbolKind::Code ? std::span(texts_) : std::span<const KernelText>()) {
            if (const auto token = text.declarationOf(symbol.name, &text == texts_.data() ? token_ : std::nullopt))
                return Location{text.source, text.tokens[*token].span()};
        }
        return std::nullopt;
    }

    /// Fails if the new name is in use wherever the old one stands.
    Result<std::vector<FileEdits>> renamed(const Symbol& symbol, const std::string& name) {
        const bool isLocal = symbol.kind == SymbolKind::Code && token_ && localScopeOf(texts_[0], *token_);
        for (const Mention& mention : isLocal ? std::vector<Mention>() : mentions_) {
            isTaken_ = isTaken_ || (mention.isDefinition && mention.symbol == Symbol{symbol.kind, name});
            if (mention.symbol == symbol)
                edits_[xml_][mention.span.begin] = {mention.span, name};
        }
        if (symbol.kind == SymbolKind::Code)
            renameInCode(token_ ? texts_.data() : nullptr, token_.value_or(0), symbol.name, name);
        renameMacrosAndParameters(symbol, name);
        const std::vector<Span> pythonSpans = inReference(symbol);
        if (!pythonSpans.empty() && isPythonKeyword(name))
            return fail(code::badValue, "'{}' is a word of Python's, so the reference could not take it", name);
        for (const Span span : pythonSpans)
            edits_[analysis_.reference->source][span.begin] = {span, name};
        isTaken_ = isTaken_ || (!pythonSpans.empty() && hasPythonIdentifier(*analysis_.reference->source, name));
        if (isTaken_)
            return fail(code::duplicate, "'{}' is in use already", name);
        std::vector<FileEdits> files;
        for (const auto& [source, edits] : edits_) {
            files.push_back({source, {}});
            for (const auto& [offset, edit] : edits)
                files.back().edits.push_back(edit);
        }
        return files;
    }

private:
    using Arguments = std::vector<std::pair<const XmlAttribute*, int>>;

    /// What each launch passes for the parameter that this token names.
    Arguments argumentsFor(const KernelText& text, size_t token) const {
        Arguments arguments;
        for (const KernelDefinition& kernel : text.kernels) {
            const auto parameter =
                std::ranges::find(kernel.parameters, token, [&](const auto& p) { return text.nameOf(p); });
            if (parameter == kernel.parameters.end())
                continue;
            const size_t place = parameter - kernel.parameters.begin();
            for (const XmlAttribute* call : callsOf(analysis_, text.source->path(), text.tokens[kernel.name].text)) {
                if (const std::vector<int>& nodes = call->tree->nodes.back().children; place < nodes.size())
                    arguments.emplace_back(call, nodes[place]);
            }
        }
        return arguments;
    }

    /// The name that is the whole argument, if one is.
    const Mention* passedAs(const Arguments::value_type& argument) const {
        const Node& node = (*argument.first->tree)[argument.second];
        const auto found = std::ranges::find(mentions_, node.span.end, [](const Mention& m) { return m.span.end; });
        return found != mentions_.end() && node.nameSpan.end == node.span.end ? &*found : nullptr;
    }

    /// Where in a macro's name the symbol's own stands, as in TO_BIAS_TYPE for the weights `bias`.
    std::optional<size_t> partOfMacro(const Symbol& symbol, const std::string& word) const {
        const auto& list = analysis_.scope.inputList;
        const bool isPrefix = symbol.kind == SymbolKind::Weights ||
                              (symbol.kind == SymbolKind::Value && list && list->name == symbol.name);
        const std::string stem = isPrefix ? uppered(symbol.name) : symbol.name;
        const size_t at = isPrefix && word.starts_with("TO_" + stem) ? 3 : 0;
        if (isPrefix && word == stem && !macros_.contains(word)) // for pasting
            return 0;
        const bool isOthers = std::ranges::any_of(mentions_, [&](const Mention& m) {
            return m.isDefinition && m.symbol.name.size() > stem.size() && word.starts_with(uppered(m.symbol.name)) &&
                   (m.symbol.kind == SymbolKind::Weights || m.symbol.kind == SymbolKind::Code);
        });
        const bool hasParts = isPrefix || (symbol.kind == SymbolKind::Code && macros_.contains(stem + "_SIZE"));
        return hasParts && !isOthers && macros_.contains(word) && word.substr(at).starts_with(stem + "_")
                   ? std::optional(at)
                   : std::nullopt;
    }

    /// The function that alone can see this name. Macros and included text can see into any.
    std::optional<KernelText::Function> localScopeOf(const KernelText& text, size_t token) const {
        const std::string_view name = text.tokens[token].text;
        const auto declared = text.declarationOf(name, token);
        const auto function = declared ? text.functionAround(*declared) : std::nullopt;
        for (const KernelText& other : texts_) {
            for (size_t index = 0; function && index < other.tokens.size(); ++index) {
                const bool isInside = &other == &text && function->name < index && index < function->last;
                if ((other.tokens[index].directive != 0 && other.isFree(index, name) && !isInside) ||
                    (isInside && startsDirective(other.tokens, index, "include")))
                    return std::nullopt;
            }
        }
        return function;
    }

    void renameInCode(const KernelText* home, size_t token, const std::string& old, const std::string& name) {
        const auto scope = home ? localScopeOf(*home, token) : std::nullopt;
        const std::vector<Term> builtIns = builtInsFor({});
        isTaken_ = isTaken_ || macros_.contains(name) || (home && home->declarationOf(name, {})) ||
                   std::ranges::any_of(
                       builtIns, [&](const Term& t) { return t.name == name && !t.section.starts_with("Functions"); });
        for (const KernelText& text : texts_) {
            for (size_t index = 0; index < text.tokens.size(); ++index) {
                if (scope && (&text != home || index <= scope->name || index > scope->last))
                    continue;
                isTaken_ = isTaken_ || text.isFree(index, name);
                if (text.isFree(index, old))
                    edits_[text.source][text.tokens[index].offset] = {text.tokens[index].span(), name};
            }
        }
    }

    void renameMacrosAndParameters(const Symbol& symbol, const std::string& name) {
        for (const KernelText& text : texts_) {
            for (size_t index = 0; index < text.tokens.size(); ++index) {
                const std::string word(text.tokens[index].text);
                if (const auto at =
                        word.find(uppered(symbol.name)) != std::string::npos || word.starts_with(symbol.name)
                            ? partOfMacro(symbol, word)
                            : std::nullopt) {
                    const size_t begin = text.tokens[index].offset + *at;
                    edits_[text.source][begin] = {{begin, begin + symbol.name.size()},
                                                  symbol.kind == SymbolKind::Code ? name : uppered(name)};
                }
                const auto isPassed = [&](const auto& argument) {
                    const Mention* passed = passedAs(argument);
                    return passed && passed->symbol == symbol;
                };
                if (word == symbol.name && std::ranges::any_of(argumentsFor(text, index), isPassed))
                    renameInCode(&text, index, word, name);
            }
        }
    }

    std::vector<Span> inReference(const Symbol& symbol) const {
        const bool isSetting = std::ranges::count(analysis_.settings, symbol.name, &Setting::key) > 0;
        if (!analysis_.reference || !analysis_.reference->source || symbol.kind == SymbolKind::Code ||
            (symbol.kind == SymbolKind::Value && !isSetting))
            return {};
        const Scope& scope = analysis_.scope;
        return findPythonReferences(*analysis_.reference->source, symbol.name,
                                    scope.inputs.size() - scope.listedInputs().size());
    }

    const Caret& caret_;
    const Analysis& analysis_;
    SourcePtr xml_;
    std::vector<Mention> mentions_;
    std::vector<KernelText> texts_; ///< The caret's first, if it is in one.
    std::map<std::string, std::string> macros_;
    std::optional<size_t> token_;

    std::map<SourcePtr, std::map<size_t, TextEdit>> edits_;
    bool isTaken_ = false;
};

/// A file that an attribute or an #include names at the caret.
std::optional<Location> fileAt(const Caret& caret) {
    const std::string& text = caret.source->text();
    const size_t open = caret.offset == 0 ? std::string::npos : text.find_last_of("\"\n", caret.offset - 1);
    const size_t close = text.find_first_of("\"\n", caret.offset);
    if (open == std::string::npos || close == std::string::npos || text[open] != '"' || text[close] != '"')
        return std::nullopt;
    const auto file = caret.files.text(
        (caret.source->path().parent_path() / caret.source->text({open + 1, close})).lexically_normal());
    return file ? std::optional(Location{*file, {}}) : std::nullopt;
}

/// `in`, `out` and the macros of INPUT0 or OUTPUT have no definition but their element.
std::optional<Location> tensorAt(const Caret& caret) {
    const std::string word = replaced(caret.source->text(caret.word()), "TO_", "");
    for (const auto& [role, name, prefix] : {std::tuple(Role::Input, "in", "INPUT"), {Role::Output, "out", "OUTPUT"}}) {
        if (caret.isInXml() ? word != name : !word.starts_with(prefix))
            continue;
        const std::string rest =
            caret.isInXml() ? caret.source->text().substr(caret.word().end, 4) : word.substr(std::strlen(prefix));
        const std::string digits = rest.substr(rest.starts_with('[') ? 1 : 0);
        const std::string number(digits.begin(), std::ranges::find_if_not(digits, isDigit));
        if (const auto tensor = caret.analysis.findTensor(role, number.empty() ? "0" : number))
            return Location{caret.analysis.file->source, caret.analysis.ports[*tensor].element->nameSpan};
    }
    return std::nullopt;
}

} // namespace

std::optional<Location> definitionAt(const Caret& caret) {
    if (auto found = SymbolIndex(caret).definition())
        return found;
    const auto file = fileAt(caret);
    return file ? file : tensorAt(caret);
}

std::optional<std::pair<const Expression*, int>> argumentFor(const Caret& caret) {
    const auto argument = SymbolIndex(caret).argumentAtCaret();
    const auto& expressions = caret.analysis.expressions;
    const auto call =
        argument ? std::ranges::find(expressions, argument->first, &Expression::attribute) : expressions.end();
    return call == expressions.end() ? std::nullopt : std::optional(std::pair(&*call, argument->second));
}

Result<std::string> nameToRename(const Caret& caret) {
    const SymbolIndex index(caret);
    const auto symbol = index.symbolAtCaret(true);
    if (!symbol || symbol->name.empty())
        return fail(code::unknownName, "there is no name at the caret");
    if (!index.definitionOf(*symbol))
        return fail(code::unknownName, "'{}' is not defined in this layer's files", symbol->name);
    // Text that had to be guessed at may hide a mention.
    if (std::ranges::any_of(caret.analysis.diagnostics,
                            [](const Diagnostic& d) { return d.code == code::xmlSyntax || d.code == code::syntax; }))
        return fail(code::syntax, "mend the syntax of the XML first");
    return symbol->name;
}

Result<std::vector<FileEdits>> rename(const Caret& caret, const std::string& name) {
    const auto old = nameToRename(caret);
    if (!old || *old == name)
        return old.transform([](const auto&) { return std::vector<FileEdits>(); });
    if (!isName(name))
        return fail(code::badValue, "a name is letters, digits and _, with no digit first");
    SymbolIndex index(caret);
    return index.renamed(*index.symbolAtCaret(true), name).and_then([&](std::vector<FileEdits> edits) {
        return checked(caret, std::move(edits));
    });
}

} // namespace ls::assist
