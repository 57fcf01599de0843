#include "core/assist/python_references.h"

#include "core/assist/python_tokens.h"
#include "core/text/strings.h"

#include <algorithm>
#include <set>

namespace ls::assist {
namespace {

/// A `def` or a `lambda`. All positions are token indices.
struct PythonFunction {
    std::string_view name; ///< For a lambda, the variable to which it is assigned, if any.
    std::vector<int> parameters;
    int bodyBegin = 0, bodyEnd = 0;

    bool hasInBody(int index) const { return bodyBegin <= index && index < bodyEnd; }
};

class PythonModule {
public:
    explicit PythonModule(const Source& source) : tokens(tokenizePython(source.text())) {
        for (int index = 0; index < getTokenCount(); ++index) {
            if (getCode(index) == "def")
                functions.push_back(parseDefinition(index));
            else if (getCode(index) == "lambda")
                functions.push_back(parseLambda(index));
        }
    }

    int getTokenCount() const { return static_cast<int>(tokens.size()); }
    bool hasKind(int index, PythonToken::Kind kind) const {
        return index >= 0 && index < getTokenCount() && tokens[index].kind == kind;
    }
    /// The text of a name or a symbol; empty for any other token, and past either end.
    std::string_view getCode(int index) const {
        const bool isCode = hasKind(index, PythonToken::Kind::Name) || hasKind(index, PythonToken::Kind::Symbol);
        return isCode ? tokens[index].text : std::string_view();
    }
    bool isIdentifier(int index, std::string_view name) const {
        return getCode(index) == name && getCode(index - 1) != ".";
    }
    bool isKeywordArgument(int index) const {
        return getCode(tokens[index].parent) == "(" && getCode(index + 1) == "=" &&
               (getCode(index - 1) == "(" || getCode(index - 1) == ",");
    }
    /// The index of the name before the parenthesis that encloses token `index`, or -1.
    int getCallee(int index) const { return getCode(tokens[index].parent) == "(" ? tokens[index].parent - 1 : -1; }

    const std::vector<PythonToken> tokens;
    std::vector<PythonFunction> functions;

private:
    /// The next `symbol` at the bracket level of token `from`, or the end of the logical line.
    int findSibling(int from, std::string_view symbol) const {
        int index = from + 1;
        while (index < getTokenCount() && !tokens[index].startsLine &&
               (getCode(index) != symbol || tokens[index].parent != tokens[from].parent))
            ++index;
        return index;
    }

    std::vector<int> findParameters(int begin, int end, int parent) const {
        std::vector<int> parameters;
        for (int index = begin; index < end; ++index) {
            if (tokens[index].parent != parent || (index > begin && getCode(index - 1) != ","))
                continue;
            const int name = getCode(index).starts_with('*') ? index + 1 : index;
            if (hasKind(name, PythonToken::Kind::Name))
                parameters.push_back(name);
        }
        return parameters;
    }

    PythonFunction parseDefinition(int keyword) const {
        const int open = findSibling(keyword, "("), colon = findSibling(keyword, ":");
        PythonFunction function{getCode(keyword + 1), findParameters(open + 1, colon, open), colon, colon};
        while (function.bodyEnd < getTokenCount() &&
               (!tokens[function.bodyEnd].startsLine || tokens[function.bodyEnd].indent > tokens[keyword].indent))
            ++function.bodyEnd;
        return function;
    }

    PythonFunction parseLambda(int keyword) const {
        const int parent = tokens[keyword].parent, colon = findSibling(keyword, ":");
        int end = colon;
        for (; end < getTokenCount() && !tokens[end].startsLine && tokens[end].parent >= parent; ++end) {
            const std::string_view text = tokens[end].parent == parent ? getCode(end) : "";
            if (text == "," || text == ";" || text == "for")
                break;
            if (text == "lambda")
                end = findSibling(end, ":") - 1;
        }
        return {getCode(keyword - 1) == "=" ? getCode(keyword - 2) : "", findParameters(keyword + 1, colon, parent),
                colon, end};
    }
};

class PythonReferenceFinder {
public:
    PythonReferenceFinder(const Source& source, std::string_view name) : module_(source), name_(name) {}

    std::vector<Span> findReferences(size_t inputCount) {
        addFunctionsNamed("reference", inputCount);
        std::vector<Span> spans;
        spans.reserve(offsets_.size());
        for (const size_t offset : offsets_)
            spans.push_back({offset, offset + name_.size()});
        return spans;
    }

private:
    using Aliases = std::set<std::string_view>;

    /// Adds the functions that receive `name_` as a keyword argument, after `inputCount` positional arguments.
    void addFunctionsNamed(std::string_view functionName, size_t inputCount) {
        if (functionName.empty() || !visitedFunctions_.insert(functionName).second)
            return;
        for (const PythonFunction& function : module_.functions) {
            if (function.name == functionName)
                addFunction(function, inputCount);
        }
    }

    void addFunction(const PythonFunction& function, size_t inputCount) {
        bool isKeywordOnly = false;
        for (size_t position = 0; const int parameter : function.parameters) {
            const std::string_view prefix = module_.getCode(parameter - 1);
            isKeywordOnly = isKeywordOnly || prefix == "*" || (prefix == "," && module_.getCode(parameter - 2) == "*");
            if (prefix == "**") {
                addDictionaryKeys(function, module_.getCode(parameter));
                return addKeywordArguments(function);
            }
            if (prefix != "*" && module_.getCode(parameter) == name_ && (isKeywordOnly || position >= inputCount)) {
                offsets_.insert(module_.tokens[parameter].offset);
                addVariableUses(function);
                return addKeywordArguments(function);
            }
            ++position;
        }
    }

    /// Whether token `index` belongs to a function inside `outer` that has its own parameter `name_`.
    bool isShadowed(int index, const PythonFunction& outer) const {
        return std::ranges::any_of(module_.functions, [&](const PythonFunction& inner) {
            const auto shadows = [&](int parameter) {
                return outer.hasInBody(parameter) && module_.getCode(parameter) == name_ &&
                       (parameter == index || inner.hasInBody(index));
            };
            return std::ranges::any_of(inner.parameters, shadows);
        });
    }

    void addVariableUses(const PythonFunction& function) {
        for (int index = function.bodyBegin; index < function.bodyEnd; ++index) {
            if (module_.isIdentifier(index, name_) && !module_.isKeywordArgument(index) && !isShadowed(index, function))
                offsets_.insert(module_.tokens[index].offset);
            else if (module_.isIdentifier(index, "locals") && module_.getCode(index + 2) == ")")
                addDictionaryUse(index, index + 2);
        }
    }

    /// In the file's own calls of `function`.
    void addKeywordArguments(const PythonFunction& function) {
        for (int index = 0; index < module_.getTokenCount(); ++index) {
            const int callee = module_.getCallee(index);
            if (module_.getCode(index) == name_ && module_.isKeywordArgument(index) &&
                module_.isIdentifier(callee, function.name) && module_.getCode(callee - 1) != "def")
                offsets_.insert(module_.tokens[index].offset);
        }
    }

    void addDictionaryKeys(const PythonFunction& function, std::string_view dictionary) {
        Aliases aliases{dictionary};
        int statement = function.bodyBegin;
        for (int index = function.bodyBegin; index < function.bodyEnd; ++index) {
            statement = module_.tokens[index].startsLine ? index : statement;
            if (!aliases.contains(module_.getCode(index)) || module_.getCode(index - 1) == ".")
                continue;
            addDictionaryUse(index, index);
            // As in `options = dict(named)` or `options = named.copy()`.
            const std::string_view next = module_.getCode(index + 1);
            const bool isWhole = next != "[" && (next != "." || module_.getCode(index + 2) == "copy");
            if (isWhole && module_.getCode(statement + 1) == "=" && module_.hasKind(statement, PythonToken::Kind::Name))
                aliases.insert(module_.getCode(statement));
        }
    }

    /// Tokens `first` to `last` are a dictionary with the key `name_`.
    void addDictionaryUse(int first, int last) {
        const std::string_view before = module_.getCode(first - 1), after = module_.getCode(last + 1);
        const std::string_view method = after == "." ? module_.getCode(last + 2) : "";
        const int callee = module_.getCallee(first);
        if (after == "[")
            addKey(last + 2);
        else if (method == "get" || method == "pop" || method == "setdefault")
            addKey(last + 4);
        else if (before == "in")
            addKey(first - (module_.getCode(first - 2) == "not" ? 3 : 2));
        else if (before == "%")
            addPlaceholders(first - 2, "%(", ")");
        else if (module_.getCode(callee) == (before == "**" ? "format" : "format_map"))
            addPlaceholders(callee - 2, "{", "}:!.[");
        else if (before == "**" && module_.getCode(callee - 1) != ".")
            addFunctionsNamed(module_.getCode(callee), 0);
    }

    void addKey(int index) {
        if (module_.hasKind(index, PythonToken::Kind::String) && module_.tokens[index].text == name_)
            offsets_.insert(module_.tokens[index].offset);
    }

    /// In the template that ends with token `index`: `name_` between `opening` and one of `terminators`.
    void addPlaceholders(int index, std::string_view opening, std::string_view terminators) {
        index -= module_.getCode(index) == ")" ? 1 : 0;
        const std::string pattern = std::string(opening).append(name_);
        for (; module_.hasKind(index, PythonToken::Kind::String); --index) {
            const PythonToken& token = module_.tokens[index];
            for (size_t at = 0; at + pattern.size() < token.text.size(); ++at) {
                const std::string_view rest = token.text.substr(at);
                if (rest[0] == opening[0] && rest[1] == opening[0]) // an escape
                    ++at;
                else if (rest.starts_with(pattern) && terminators.contains(rest[pattern.size()]))
                    offsets_.insert(token.offset + at + opening.size());
            }
            if (token.startsLine)
                break;
        }
    }

    PythonModule module_;
    std::string_view name_;
    std::set<std::string_view> visitedFunctions_;
    std::set<size_t> offsets_;
};

} // namespace

std::vector<Span> findPythonReferences(const Source& python, std::string_view name, size_t inputCount) {
    return name.empty() ? std::vector<Span>() : PythonReferenceFinder(python, name).findReferences(inputCount);
}

bool hasPythonIdentifier(const Source& python, std::string_view name) {
    const PythonModule module(python);
    for (int index = 0; index < module.getTokenCount(); ++index) {
        if (module.isIdentifier(index, name))
            return true;
    }
    return false;
}

} // namespace ls::assist
