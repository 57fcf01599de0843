#include "core/layer/includes.h"

#include "core/preprocessor/branch_tracker.h"
#include "core/preprocessor/condition.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

using namespace preprocessor;

constexpr size_t deepestInclude = 64;

/// Code pasted from a web page has them, and looks right. Each becomes two blanks, so that no column moves.
void blankNoBreakSpaces(std::string& text) {
    constexpr std::string_view noBreakSpace = "\u00A0";
    for (const CToken& token : text.find(noBreakSpace) == std::string::npos ? CTokens() : tokenizeC(text)) {
        if (text.compare(token.offset, noBreakSpace.size(), noBreakSpace) == 0)
            std::fill_n(&text[token.offset], noBreakSpace.size(), ' ');
    }
}

/// False if the text has neither an include nor a double constant, which spares each keystroke a pass over its tokens.
bool needsScan(std::string_view text) {
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        for (end = begin; end < text.size() && (isNamePart(text[end]) || text[end] == '.');)
            ++end;
        const std::string_view word = text.substr(begin, end - begin);
        const bool isNumber = !word.empty() && (isDigit(word[0]) || word[0] == '.');
        if (isNumber ? word.find_first_of(".eEpP") != std::string_view::npos && !word.ends_with('f')
                     : word == "include" || word == "once" || word.starts_with("M_"))
            return true;
    }
    return false;
}

class IncludeExpander {
public:
    IncludeExpander(const std::vector<std::filesystem::path>& directories, const MacroEnvironment& macros, Files& files)
        : directories_(directories), files_(files), definitions_(tokenize(macros.definitions)),
          branches_(macros.findOther) {
        for (size_t index = 0; index < definitions_.size(); index += getDirective(definitions_, index).size())
            branches_.follow(definitions_, index);
    }

    Result<void> append(const SourcePtr& source, size_t depth) {
        if (depth >= deepestInclude || result.text.size() > 2 * maxTextBytes)
            return fail(code::tooLarge, "the includes nest more than {} deep or add up to more than {} MiB",
                        deepestInclude, maxTextBytes >> 19);
        const auto [known, isNew] = scannedFiles_.try_emplace(source.get());
        File& file = known->second;
        if (isNew) {
            file = {result.sources.size(), formatText("LS_ONCE_{}", result.sources.size()), {}};
            result.sources.push_back(source);
            ScannedSource& scan = result.scans.emplace_back(scansTokens ? tokenize(source->text()) : Tokens());
            scan.mayBeActive.resize(scan.tokens.size());
            file.guard = findIncludeGuard(scan.tokens);
        }
        const bool isEndless = file.isOpen && !file.hasConditional;
        if (isEndless || branches_.isDefined(file.onceMacro) ||
            (!file.guard.empty() && branches_.isDefined(file.guard)))
            return {};
        const bool wasOpen = std::exchange(file.isOpen, true);
        auto done = appendText(*source, file, depth);
        file.isOpen = wasOpen;
        return done;
    }

    ExpandedSource result;
    bool scansTokens = true;

private:
    struct File {
        size_t index = 0;
        std::string onceMacro; ///< Stands in for `#pragma once`.
        std::string_view guard;
        bool isOpen = false, hasConditional = false;
    };

    Result<void> appendText(const Source& source, File& file, size_t depth) {
        ScannedSource& scan = result.scans[file.index];
        size_t copied = 0;
        // Copies the text up to `removed`, and goes on after it.
        const auto cut = [&](Span removed) {
            result.text += source.text({std::exchange(copied, removed.end), removed.begin});
        };
        const auto markLine = [&] {
            result.text += formatText("\n#line {} \"{}\"\n", source.position(copied).line, sourceLabel(file.index));
        };
        bool isOnce = false;
        markLine();
        for (size_t index = 0, next = 0; index < scan.tokens.size(); index = next) {
            const TokenSpan directive =
                scan.tokens[index].directive == 0 ? TokenSpan() : getDirective(scan.tokens, index);
            next = index + std::max<size_t>(directive.size(), 1);
            const std::string_view name = getText(directive, 1);
            if (!directive.empty())
                branches_.follow(scan.tokens, index);
            file.hasConditional = file.hasConditional || opensConditional(name);
            if (copied > 0 && next + 2 < scan.tokens.size() && (continuesConditional(name) || name == "endif")) {
                // A skipped branch skips the `#line` after an include too, so the count is set again where it ends.
                const size_t end = directive.back().offset + directive.back().text.size();
                cut({end, end});
                markLine();
            }
            if (!branches_.mayBeActive())
                continue;
            std::fill(scan.mayBeActive.begin() + index, scan.mayBeActive.begin() + next, true);
            if (name == "pragma" && getText(directive, 2) == "once" && !std::exchange(isOnce, true)) {
                cut({directive[0].offset, directive[2].offset + directive[2].text.size()});
                result.text += formatText("#ifndef {0}\n#define {0}", file.onceMacro);
                branches_.setMacro(file.onceMacro, Macro::makeVariable(true));
                markLine();
            } else if (name == "include" && directive.size() > 2) {
                const std::string_view target = bracketedName(source, directive[2].offset);
                const auto included = findInclude(source, target, directories_, files_);
                if (!included)
                    return failureOf(included);
                if (!*included)
                    continue;
                cut({directive[0].offset, directive[2].offset + target.size()});
                if (auto done = append(*included, depth + 1); !done)
                    return done;
                markLine();
            }
        }
        result.text.append(source.text(), copied).append(isOnce ? "\n#endif\n" : "\n");
        return {};
    }

    const std::vector<std::filesystem::path>& directories_;
    Files& files_;
    Tokens definitions_;
    BranchTracker branches_;
    std::map<const Source*, File> scannedFiles_;
};

} // namespace

std::string_view bracketedName(const Source& source, size_t offset) {
    const std::string_view rest = source.text({offset, source.lineAround(offset).end});
    return rest.starts_with('"') || rest.starts_with('<') ? rest.substr(0, rest.find_first_of("\">", 1) + 1) : "";
}

Result<SourcePtr> findInclude(const Source& includer, std::string_view quoted,
                              std::vector<std::filesystem::path> folders, Files& files) {
    if (quoted.size() < 3)
        return SourcePtr();
    if (quoted.front() == '"')
        folders.insert(folders.begin(), includer.path().parent_path());
    for (const std::filesystem::path& folder : folders) {
        auto source = files.text((folder / quoted.substr(1, quoted.size() - 2)).lexically_normal());
        if (source || source.error().code != code::missingFile)
            return source;
    }
    return SourcePtr();
}

std::vector<std::filesystem::path> includeFolders(const std::vector<std::string>& flags,
                                                  const std::filesystem::path& base) {
    std::vector<std::filesystem::path> folders;
    for (size_t i = 0; i < flags.size(); ++i) {
        if (flags[i].starts_with("-I"))
            folders.push_back((base / (flags[i] == "-I" && i + 1 < flags.size() ? flags[i + 1] : flags[i].substr(2)))
                                  .lexically_normal());
    }
    return folders;
}

Result<ExpandedSource> expandIncludes(const std::vector<SourcePtr>& sources,
                                      const std::vector<std::filesystem::path>& folders, const MacroEnvironment& macros,
                                      Files& files) {
    IncludeExpander expander(folders, macros, files);
    expander.scansTokens =
        std::ranges::any_of(sources, [](const SourcePtr& source) { return needsScan(source->text()); });
    for (const SourcePtr& source : sources) {
        if (const auto done = expander.append(source, 0); !done)
            return failureOf(done);
    }
    blankNoBreakSpaces(expander.result.text);
    return std::move(expander.result);
}

std::string sourceLabel(size_t index) {
    return formatText("source{}", index);
}

} // namespace ls
