#include "core/exchange/library_match.h"

#include "core/exchange/imported_layers.h"
#include "core/export/templates.h"
#include "core/layer/includes.h"
#include "core/text/c_tokens.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::exchange {
namespace {

namespace fs = std::filesystem;

/// These have no effect on the outputs. A <Require> only refuses inputs.
bool isIgnoredElement(std::string_view name) {
    static const Texts names = splitWords("Description Case Preset Reference Origin Fuses Require");
    return std::ranges::contains(names, name);
}

bool isIgnoredAttribute(const std::string& element, std::string_view attribute) {
    static const std::map<std::string, Texts> names{
        {"Layer", splitWords("name version types group flops")},
        {"Input", splitWords("shape rank file fill mean mean_op")},
        {"Weights", splitWords("file fill")},
        {"Parameter", splitWords("value legend help")},
        {"Option", splitWords("value legend help min max step scale tune unit group")}};
    const auto found = names.find(element);
    return found != names.end() && std::ranges::contains(found->second, attribute);
}

/// Whether a blank before token `index` would change the meaning: in `--`, or in `#define NAME(`.
bool isJoinedToPrevious(const CTokens& tokens, size_t index) {
    static const Texts operators = splitWords("++ -- << >> && || == != <= >= += -= *= /= %= &= |= ^=");
    if (index == 0 || tokens[index - 1].span().end != tokens[index].offset)
        return false;
    return (index >= 3 && startsDirective(tokens, index - 3, "define")) ||
           std::ranges::contains(operators, formatText("{}{}", tokens[index - 1].text, tokens[index].text));
}

/// Writes all that decides a layer's outputs for given inputs and parameters: its rules, and the tokens of its kernels
/// and their includes. Examples, values, labels, comments, spacing and paths are left out. The digests of released
/// layers depend on this form.
class DefinitionWriter {
public:
    DefinitionWriter(fs::path directory, Files& files) : directory_(std::move(directory)), files_(files) {}

    void appendElement(const XmlElement& element) {
        std::map<std::string, const XmlAttribute*> attributes;
        for (const XmlAttribute& attribute : element.attributes) {
            if (!isIgnoredAttribute(element.name, attribute.name))
                attributes[attribute.name] = &attribute;
        }
        // Import changes the length of a list of inputs.
        if (isIgnoredElement(element.name) || (element.name == "Input" && hasInputList_ && attributes.empty()))
            return;
        hasInputList_ = hasInputList_ || attributes.contains("count");
        text += formatText("\n<{}", element.name);
        for (const auto& [name, attribute] : attributes) {
            text += formatText("\n@{}", name);
            appendValue(*attribute);
        }
        for (const XmlElement& child : element.children)
            appendElement(child);
        text += "\n>";
    }

    std::string text;

private:
    void appendValue(const XmlAttribute& attribute) {
        if (attribute.name == "source") {
            const fs::path path = (directory_ / attribute.text()).lexically_normal();
            text += lowered(path.extension().string());
            if (const auto source = files_.text(path))
                appendSource(**source);
        } else if (attribute.name == "type" && !attribute.tree) { // import reorders a list of types
            std::vector<std::string_view> types = splitList(attribute.text());
            std::ranges::sort(types);
            text += joinItems(types, ",");
        } else if (attribute.name != "count") {
            appendTokens(attribute.text(), nullptr);
        }
    }

    /// A file is known by the order in which it is first included, since a copy of the layer moves it.
    void appendSource(const Source& source) {
        const auto [entry, isNew] = sourceIndices_.try_emplace(source.path(), sourceIndices_.size());
        text += formatText("\nfile {}", entry->second);
        if (isNew)
            appendTokens(source.text(), &source);
        text += "\nend";
    }

    /// Follows the includes if the code is that of a `source`. One inside a conditional may be excluded, so its file is
    /// not read; the library has none there.
    void appendTokens(std::string_view code, const Source* source) {
        const CTokens tokens = tokenizeC(code);
        size_t includeEnd = 0;
        int conditionalDepth = 0;
        for (size_t i = 0; i < tokens.size(); ++i) {
            for (const char* name : {"if", "ifdef", "ifndef"})
                conditionalDepth += startsDirective(tokens, i, name) ? 1 : 0;
            conditionalDepth -= startsDirective(tokens, i, "endif") ? 1 : 0;
            if (source && conditionalDepth == 0 && i >= 2 && startsDirective(tokens, i - 2, "include")) {
                const std::string_view name = bracketedName(*source, tokens[i].offset);
                if (const SourcePtr included = findInclude(*source, name, {}, files_).value_or(nullptr)) {
                    appendSource(*included);
                    includeEnd = tokens[i].offset + name.size();
                }
            }
            if (tokens[i].offset < includeEnd)
                continue;
            const bool startsLine = i > 0 && tokens[i].directive != tokens[i - 1].directive;
            text.append(startsLine ? "\n" : isJoinedToPrevious(tokens, i) ? "" : " ").append(tokens[i].text);
        }
    }

    fs::path directory_;
    Files& files_;
    std::map<fs::path, size_t> sourceIndices_;
    bool hasInputList_ = false;
};

/// The digests are built into the program, so that they also expose an edit to the library itself.
std::optional<int> findDefinitionVersion(std::string_view layerName, std::string_view definitionDigest) {
    const std::string table = exportResource("library-digests.txt");
    for (const std::string_view line : splitList(table, '\n')) {
        const Texts fields = splitWords(line);
        if (fields.size() == 3 && fields[0] == layerName && fields[2] == definitionDigest)
            return std::stoi(fields[1]);
    }
    return std::nullopt;
}

/// A parameter's spelling decides its kind, and so how expressions divide by it. An integer may stand for a float, by
/// which no library layer divides, or for the text that names a type.
bool hasLibraryKind(const Setting& setting, const Analysis& library) {
    using Kind = Setting::Kind;
    const auto original = std::ranges::find(library.settings, setting.key(), &Setting::key);
    return original != library.settings.end() &&
           (original->kind == setting.kind ||
            (setting.kind == Kind::Int && (original->kind == Kind::Float || original->kind == Kind::Text)));
}

} // namespace

Result<LibraryMatch> matchLibraryLayer(const Analysis& layer, Files& files, const OperatorRule& rule) {
    DefinitionWriter writer(layer.file->source->path().parent_path(), files);
    writer.appendElement(*layer.file->root);
    const std::string definitionDigest = digest(writer.text);
    const auto version = findDefinitionVersion(rule.layer, definitionDigest);
    if (!version)
        return beyondLibrary("the layer's kernels or rules (digest {}) differ from those of the library's {}",
                             definitionDigest, rule.layer);
    Translation translation;
    for (const Setting& setting : layer.settings) {
        if (setting.element->name != "Fuses")
            translation.values[setting.key()] = setting.text;
    }
    for (const int index : operandTensors(layer.scope)) {
        const ScopeTensor& tensor = layer.scope.tensors[index];
        translation.inputs.push_back({tensor.name, tensor.storage.type, tensor.storage.shape});
    }
    Library library;
    auto analysis = fitLayer(libraryFolder() / rule.folder / "layer.xml", translation, layer.type, library);
    if (!analysis)
        return beyondLibrary("the library's {} refuses these inputs or parameters ({})", rule.layer,
                             analysis.error().message);
    for (const Setting& setting : layer.settings) {
        if (setting.element->name != "Fuses" && !hasLibraryKind(setting, *analysis))
            return beyondLibrary("'{}' has another type than in the library's {}", setting.name, rule.layer);
    }
    return LibraryMatch{std::move(*analysis), *version};
}

} // namespace ls::exchange
