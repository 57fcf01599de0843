#include "core/translation/declarations.h"

#include "core/text/format.h"
#include "core/translation/names.h"

#include <algorithm>
#include <ranges>

namespace ls::translation {
namespace {

using preprocessor::isAnyOf;

bool isQualifier(std::string_view name) {
    return isAnyOf(stripUnderscores(name), {"const", "volatile", "restrict", "restrict__", "global", "local",
                                            "constant", "private", "kernel", "inline", "inline__"}) ||
           isAnyOf(name, {"typedef", "static", "extern", "register"});
}

bool isAttribute(std::string_view name) {
    return name == "__attribute__" || name == "__attribute";
}

struct Specifiers {
    size_t first = 0, end = 0;
    TypeInfo type;
    bool isTypedef = false, isKernel = false, hasBody = false, definesEnum = false;
};

struct Declarator {
    size_t end = 0; ///< After its initialiser.
    std::optional<size_t> name;
    TypeInfo type;
};

class DeclarationTranslator {
public:
    DeclarationTranslator(Rewriter& rewriter, bool guardsBounds)
        : rewriter_(rewriter), guardsBounds_(guardsBounds), isConsumed_(rewriter.size()) {}

    Declarations translate() {
        for (size_t index = 0; index < rewriter_.size(); ++index) {
            const std::string_view text = rewriter_.getText(index);
            if (isAttribute(text))
                translateAttribute(index);
            if (!isConsumed_[index] && startsDeclaration(index))
                translateDeclaration(index);
            if (rewriter_.getPartner(index) > index) {
                scopes_.push_back({index, {}});
            } else if (rewriter_.getPartner(index) < index) {
                for (const std::string_view name : scopes_.back().typedefNames)
                    typedefs_[name].pop_back();
                scopes_.pop_back();
            }
        }
        return std::move(result_);
    }

private:
    struct Scope {
        size_t open;
        std::vector<std::string_view> typedefNames;
    };

    std::optional<TypeInfo> findType(size_t index) const {
        const std::string_view name = rewriter_.getText(index);
        if (const auto found = typedefs_.find(name); found != typedefs_.end() && !found->second.empty())
            return found->second.back();
        if (const auto builtIn = parseTypeName(name))
            return TypeInfo{builtIn->laneCount > 1, builtIn->element == "half"};
        return isAnyOf(name,
                       {"void", "bool", "_Bool", "signed", "unsigned", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t"})
                   ? std::optional(TypeInfo())
                   : std::nullopt;
    }

    bool startsDeclaration(size_t index) const {
        const std::string_view text = rewriter_.getText(index), previous = rewriter_.getText(index - 1);
        return rewriter_.isName(index) && previous != "." && previous != "->" &&
               (isQualifier(text) || findType(index) || isAnyOf(text, {"struct", "union", "enum"}));
    }

    size_t skipAttributes(size_t index) const {
        while (isAttribute(rewriter_.getText(index)))
            index = rewriter_.skip(index + 1);
        return index;
    }

    void translateAttribute(size_t keyword) {
        const size_t end = rewriter_.skip(keyword + 1);
        bool affectsLayout = false;
        for (size_t index = keyword + 3; index + 2 < end; index = rewriter_.skip(index)) {
            std::string_view name = stripUnderscores(rewriter_.getText(index));
            name.remove_suffix(name.ends_with("__") ? 2 : 0);
            affectsLayout = affectsLayout || name == "aligned" || name == "packed";
            if (rewriter_.isName(index) &&
                !isAnyOf(name,
                         {"aligned", "packed", "always_inline", "noinline", "overloadable", "unused", "const", "pure",
                          "fallthrough", "nosvm", "opencl_unroll_hint", "vec_type_hint", "work_group_size_hint"}))
                rewriter_.refuse(index, formatText("the attribute '{}'", name));
        }
        if (!affectsLayout && end <= rewriter_.size())
            rewriter_.addCopy({keyword, end, rewriter_.size()});
    }

    /// In C an object of an enum type is an integer, unsigned unless an enumerator is negative. The declarators get a
    /// declaration of their own, with that type.
    void translateEnum(size_t first, size_t keyword, size_t open, const std::string& tag) {
        const size_t close = rewriter_.getPartner(open);
        if (isAttribute(rewriter_.getText(keyword + 1)) || isAttribute(rewriter_.getText(close + 1)))
            rewriter_.refuse(keyword, "an attribute of an enum");
        std::string isSigned = "false";
        for (size_t index = open + 1; index < close; index = rewriter_.skip(index)) {
            if (isAnyOf(rewriter_.getText(index - 1), {"{", ","}))
                isSigned += formatText(" || long({}) < 0", escapeKeyword(rewriter_.getText(index)));
        }
        const bool hasDeclarators = rewriter_.getText(close + 1) != ";";
        const std::string definition = formatText("; typedef ls_if<({}), int, unsigned> {}_integer", isSigned, tag);
        rewriter_.addCopy({hasDeclarators ? first : keyword, keyword, close, definition + (hasDeclarators ? ";" : ""),
                           hasDeclarators ? formatText(" {}_integer ", tag) : ""});
    }

    /// Gives the index after a struct, union or enum specifier.
    size_t readTag(size_t keyword, Specifiers& specifiers) {
        size_t index = skipAttributes(keyword + 1);
        const bool isNamed = rewriter_.isName(index), isEnum = rewriter_.getText(keyword) == "enum";
        const std::string tag =
            isNamed ? formatText("ls_tag_{}", rewriter_.getText(index)) : formatText("ls_tag_{}", keyword);
        if (isNamed) { // in C, tags have a namespace of their own
            rewriter_.replace(index, tag);
            isConsumed_[index++] = true;
        }
        if (rewriter_.getText(index) != "{") {
            if (isEnum && isNamed) {
                rewriter_.replace(keyword, "");
                rewriter_.replace(index - 1, tag + "_integer");
            }
            return index;
        }
        if (!isEnum && rewriter_.getText(index + 1) == "}")
            rewriter_.refuse(keyword, "an empty struct or union");
        specifiers.hasBody = true;
        specifiers.definesEnum = isEnum;
        structBodies_.insert(index);
        const size_t attributes = rewriter_.skip(index), end = std::min(skipAttributes(attributes), rewriter_.size());
        if (end > attributes) // NVRTC ignores them there
            rewriter_.addCopy({attributes, end, keyword});
        if (isEnum && attributes > index + 1)
            translateEnum(specifiers.first, keyword, index, tag);
        return end;
    }

    Specifiers readSpecifiers(size_t first) {
        Specifiers specifiers{.first = first};
        bool hasType = false, isConst = false, isLocal = false;
        size_t index = first;
        for (; rewriter_.isName(index = skipAttributes(index)); ++index) {
            const std::string_view text = rewriter_.getText(index), keyword = stripUnderscores(text);
            const bool isTypedefName = typedefs_.contains(text);
            if (isAnyOf(text, {"struct", "union", "enum"})) {
                isConsumed_[index] = hasType = true;
                index = readTag(index, specifiers) - 1;
                continue;
            }
            if (const auto type = findType(index); type && !(isTypedefName && hasType)) {
                specifiers.type = *type;
                hasType = true;
            } else if (!isQualifier(text)) {
                if (hasType)
                    break;
                hasType = true; // a name that the compiler knows, or will report
            }
            isConsumed_[index] = true;
            specifiers.isTypedef = specifiers.isTypedef || text == "typedef";
            specifiers.isKernel = specifiers.isKernel || keyword == "kernel";
            isLocal = isLocal || keyword == "local";
            if (keyword == "const" || keyword == "constant")
                rewriter_.replace(index, std::exchange(isConst, true) ? "" : "const");
        }
        specifiers.end = std::min(index, rewriter_.size());
        specifiers.type.isLocal = specifiers.type.isLocal || isLocal;
        translateIntegerSpecifiers(specifiers);
        return specifiers;
    }

    void translateIntegerSpecifiers(const Specifiers& specifiers) {
        std::multimap<std::string_view, size_t> words;
        for (size_t index = specifiers.first; index < specifiers.end; index = rewriter_.skip(index))
            words.emplace(rewriter_.getText(index), index);
        if (words.count("long") > 1 || (words.contains("long") && words.contains("double")))
            rewriter_.refuse(words.find("long")->second,
                             formatText("the reserved type 'long {}'", words.contains("double") ? "double" : "long"));
        if (words.contains("char") && !words.contains("signed") && !words.contains("unsigned"))
            rewriter_.replace(words.find("char")->second, "ls_char");
    }

    Declarator readDeclarator(size_t index, const Specifiers& specifiers) {
        Declarator declarator{.type = specifiers.type};
        TypeInfo& type = declarator.type;
        size_t outermost = index;
        for (;; ++index) {
            const std::string_view text = rewriter_.getText(index = skipAttributes(index));
            if (text == "*") {
                type.pointsToLocal = std::exchange(type.isLocal, false);
                type.isPointer = true;
            } else if (isQualifier(text)) {
                isConsumed_[index] = true;
                type.isLocal = type.isLocal || stripUnderscores(text) == "local";
                if (stripUnderscores(text) == "constant")
                    rewriter_.replace(index, "");
            } else if (text != "(") {
                break;
            }
        }
        if (rewriter_.isName(index)) {
            declarator.name = index;
            isConsumed_[index] = true;
        }
        // Up to the next declarator. A brace after a bracket begins a function's body, unless it is in an initialiser.
        for (bool isInitialiser = false; outermost < rewriter_.size(); outermost = rewriter_.skip(outermost)) {
            const std::string_view text = rewriter_.getText(outermost);
            isInitialiser = isInitialiser || text == "=";
            if (isAnyOf(text, {",", ";", ")", "]", "}"}) || (text == "{" && !isInitialiser))
                break;
        }
        declarator.end = outermost;
        return declarator;
    }

    void translateDeclaration(size_t first) {
        const Specifiers specifiers = readSpecifiers(first);
        const size_t open = scopes_.back().open;
        if (specifiers.isKernel)
            rewriter_.insertBefore(first, "extern \"C\" __global__ ");
        const bool isBracketed = rewriter_.getText(open) == "(";
        const bool isList = !isBracketed || rewriter_.getText(open - 1) == "for";
        std::vector<Declarator> declarators{readDeclarator(specifiers.end, specifiers)};
        while (isList && rewriter_.getText(declarators.back().end) == ",")
            declarators.push_back(readDeclarator(declarators.back().end + 1, specifiers));
        for (const Declarator& declarator : declarators) {
            if (declarator.name)
                declare(*declarator.name, declarator, specifiers);
        }
        if (isList && !specifiers.isTypedef)
            translateLocalMemory(specifiers, declarators);
        else if (const auto kernel = kernelBodies_.find(open); isBracketed && kernel != kernelBodies_.end())
            translateLocalParameter(first, declarators[0], kernel->second);
        else if (!isList && first == open + 1 && !declarators[0].name && canStartOperand(rewriter_, open))
            result_.casts[open] = declarators[0].type;
        else if (!isList && first == open + 1)
            result_.typeOperands.insert(open);
    }

    void declare(size_t nameIndex, const Declarator& declarator, const Specifiers& specifiers) {
        const std::string_view name = rewriter_.getText(nameIndex);
        if (declarator.type.isVector)
            result_.vectorNames.insert(name);
        if (declarator.type.isHalf)
            result_.halfNames.insert(name);
        if (structBodies_.contains(scopes_.back().open)) {
            result_.memberNames.insert(name);
        } else if (specifiers.isTypedef || typedefs_.contains(name)) { // a variable hides a typedef of its name
            typedefs_[name].push_back(specifiers.isTypedef ? std::optional(declarator.type) : std::nullopt);
            scopes_.back().typedefNames.push_back(name);
        }
        const bool hasBody = rewriter_.getText(declarator.end) == "{";
        if (hasBody)
            result_.functionBodies.insert(declarator.end);
        if (rewriter_.getText(nameIndex + 1) != "(")
            return;
        result_.functionNames.insert(name);
        if (specifiers.isKernel)
            kernelBodies_[nameIndex + 1] = hasBody ? declarator.end : rewriter_.size();
        if (specifiers.isKernel && hasBody && guardsBounds_)
            rewriter_.insertAfter(declarator.end, " if (ls_outside()) return;");
    }

    /// A declaration that holds both local memory and pointers to it is split.
    void translateLocalMemory(const Specifiers& specifiers, const std::vector<Declarator>& declarators) {
        for (size_t i = 1; i < declarators.size(); ++i) {
            const size_t comma = declarators[i - 1].end;
            if (declarators[i].type.isLocal == declarators[i - 1].type.isLocal)
                continue;
            if (specifiers.hasBody)
                rewriter_.refuse(comma, "one declaration of a struct, local memory and a pointer to it");
            rewriter_.replace(comma, ";");
            rewriter_.addCopy({specifiers.first, specifiers.end, comma,
                               declarators[i].type.isLocal ? " __shared__" : "", " ", false});
        }
        if (declarators[0].type.isLocal && specifiers.definesEnum)
            rewriter_.refuse(specifiers.first, "one declaration of an enum and local memory");
        if (declarators[0].type.isLocal)
            rewriter_.insertBefore(specifiers.first, "__shared__ ");
    }

    /// The parameter becomes a variable that points to the dynamic shared memory.
    void translateLocalParameter(size_t first, const Declarator& declarator, size_t body) {
        const bool isArray = declarator.name && rewriter_.getText(*declarator.name + 1) == "[";
        if (!declarator.type.pointsToLocal && !(isArray && declarator.type.isLocal))
            return;
        if (isArray) {
            rewriter_.wrap(*declarator.name, *declarator.name, "(*", ")");
            for (size_t index = *declarator.name + 1; index < rewriter_.skip(*declarator.name + 1); ++index)
                rewriter_.replace(index, "");
        }
        rewriter_.addCopy(
            {first, declarator.end, declarator.name ? body : rewriter_.size(), "", " = ls_local_pointer();"});
        rewriter_.addCopy({0, 0, first, "ls_local_pointer"});
    }

    Rewriter& rewriter_;
    bool guardsBounds_;
    std::vector<bool> isConsumed_; ///< Specifiers and names that have been read as part of a declaration.
    std::vector<Scope> scopes_{{SIZE_MAX, {}}};
    std::map<std::string_view, std::vector<std::optional<TypeInfo>>> typedefs_; ///< The innermost scope's is last.
    std::set<size_t> structBodies_;
    std::map<size_t, size_t> kernelBodies_; ///< By the opening bracket of the parameters.
    Declarations result_;
};

} // namespace

Declarations translateDeclarations(Rewriter& rewriter, bool guardsBounds) {
    return DeclarationTranslator(rewriter, guardsBounds).translate();
}

} // namespace ls::translation
