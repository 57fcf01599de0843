#include "core/layer/layer_copy.h"

#include "core/layer/archives.h"
#include "core/layer/includes.h"
#include "core/layer/layer_file.h"
#include "core/layer/real_path.h"
#include "core/text/c_tokens.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t largestCopiedFile = uint64_t{16} << 30;

bool liesInside(const fs::path& relative) {
    return !relative.empty() && *relative.begin() != "..";
}

/// Paths called `place` are inside the copy.
class Copier {
public:
    explicit Copier(Files& files) : files_(files) {}

    void copyLayer(const fs::path& layer, const fs::path& place) {
        const auto source = textOf(layer, place);
        if (!source)
            return;
        const LayerFile file = readLayerFile(source);
        const Home home{layer.parent_path(), place.parent_path()};
        std::vector<TextEdit> edits;
        if (file.root)
            copyLayerElement(*file.root, home, edits);
        for (const XmlElement& element : file.customLayers)
            copyLayerElement(element, home, edits);
        copy[place] = withEdits(source->text(), std::move(edits));
        std::error_code error;
        for (const auto& entry : fs::recursive_directory_iterator(home.from / "tests" / layer.stem(), error)) {
            if (entry.is_regular_file(error))
                copyBytes(entry.path(), placeFor(entry.path(), home));
        }
    }

    /// Copies a text of `layer` unless the copy has it already, under any name.
    void copyExtraText(const fs::path& layer, const fs::path& path) {
        const auto isSameFile = [&](const auto& origin) { return getRealPath(origin.second) == getRealPath(path); };
        if (std::ranges::none_of(origins, isSameFile))
            textOf(path, placeFor(path, {layer.parent_path(), {}}));
    }

    LayerFiles copy;
    std::map<std::string, fs::path> origins;
    std::optional<Failure> failure;

private:
    /// A layer's folder, and its place.
    struct Home {
        fs::path from, to;
    };

    void copyLayerElement(const XmlElement& layer, const Home& home, std::vector<TextEdit>& edits) {
        copyNamedFiles(layer, home, edits);
        for (const XmlElement& child : layer.children) {
            if (child.name == "Kernel")
                copyKernel(layer, child, home);
        }
    }

    void copyNamedFiles(const XmlElement& element, const Home& home, std::vector<TextEdit>& edits) {
        const bool namesSettings = element.name == "Preset" || element.name == "Case";
        for (const XmlAttribute& attribute : element.attributes) {
            const std::string& name = attribute.name;
            if (namesSettings || (name != "source" && name != "file" && name != "filename"))
                continue;
            const std::string text(attribute.text()), container = containerOf(text).string();
            const fs::path path = (home.from / container).lexically_normal();
            if (const auto place = text.empty() ? std::nullopt : copyNamed(element, path, home)) {
                const std::string moved = place->lexically_relative(home.to / "").string();
                if (moved != container)
                    edits.push_back(setAttribute(element, name, moved + text.substr(container.size())));
            }
        }
        for (const XmlElement& child : element.children)
            copyNamedFiles(child, home, edits);
    }

    std::optional<fs::path> copyNamed(const XmlElement& element, fs::path path, const Home& home) {
        std::error_code error;
        if (fs::is_directory(path, error))
            path /= "layer.xml";
        const std::string ending = lowered(path.extension().string());
        const bool isKernel = (element.name == "Kernel" && ending != ".cubin") || element.name == "Source";
        if (isKernel ? !isThere(path) : !stampOf(path))
            return std::nullopt;
        if (ending == ".xml") {
            const auto [known, isNew] = layers_.try_emplace(path);
            if (isNew) {
                known->second = unused("fused" / path.parent_path().filename()) / path.filename();
                copyLayer(path, known->second);
            }
            return known->second;
        }
        fs::path place = placeFor(path, home);
        if (ending == ".py")
            copyPython(path, place);
        else if (!isKernel) // see copyKernel
            copyBytes(path, place);
        return place;
    }

    /// Of either dialect. OpenVINO joins several <Source>s, and has the flags in <CompilerOptions>.
    void copyKernel(const XmlElement& layer, const XmlElement& kernel, const Home& home) {
        const auto options = std::ranges::find(layer.children, "CompilerOptions", &XmlElement::name);
        const auto flags =
            splitWords(options == layer.children.end() ? kernel.value("flags") : options->value("options"));
        std::vector<std::string_view> names{kernel.value("source")};
        for (const XmlElement& child : kernel.children)
            names.push_back(child.name == "Source" ? child.value("filename") : "");
        std::vector<SourcePtr> sources;
        for (const std::string_view name : names) {
            const fs::path path = (home.from / name).lexically_normal();
            if (name.empty() || lowered(path.extension().string()) == ".cubin" || !isThere(path))
                continue;
            if (const auto source = files_.text(path))
                sources.push_back(*source);
            else
                failure = source.error();
        }
        const std::vector<fs::path> directories = includeFolders(flags, home.from);
        const auto expanded = expandIncludes(sources, directories, describeMacros(layer, kernel, flags), files_);
        if (!expanded) {
            failure = expanded.error();
            return;
        }
        for (const SourcePtr& source : expanded->sources)
            copyKernelSource(*source, expanded->sources, home, directories);
    }

    /// Rewrites the `#include` lines that name one of `usedSources`; any other file is left behind.
    void copyKernelSource(const Source& source, const std::vector<SourcePtr>& usedSources, const Home& home,
                          const std::vector<fs::path>& includeDirectories) {
        const fs::path destination = placeFor(source.path(), home);
        const CTokens tokens = tokenizeC(source.text());
        // Kept between calls, since each kernel may use other includes of a shared header.
        std::vector<TextEdit>& edits = includeEdits_[destination];
        for (size_t i = 0; i + 2 < tokens.size(); ++i) {
            const size_t offset = tokens[i + 2].offset;
            const std::string_view name = startsDirective(tokens, i, "include") ? bracketedName(source, offset) : "";
            const SourcePtr included = findInclude(source, name, includeDirectories, files_).value_or(nullptr);
            const Span span{offset, offset + name.size()};
            if (!included || !std::ranges::contains(usedSources, included->path(), &Source::path) ||
                std::ranges::contains(edits, span, &TextEdit::span))
                continue;
            const fs::path target = placeFor(included->path(), home).lexically_relative(destination.parent_path() / "");
            edits.push_back({span, formatText("\"{}\"", target.string())});
        }
        copy[destination] = withEdits(source.text(), edits);
        origins[destination] = source.path();
    }

    /// With the modules beside it that it imports.
    void copyPython(const fs::path& path, const fs::path& place) {
        const auto source = textOf(path, place);
        for (const std::string_view line : splitList(source ? source->text() : std::string_view(), '\n')) {
            const std::vector<std::string> words = splitWords(replaced(line, ",", " "));
            for (size_t i = 1; i < words.size() && (words[0] == "import" || words[0] == "from"); ++i) {
                if (const std::string name = words[i] + ".py"; isName(words[i]) && isThere(path.parent_path() / name))
                    copyPython(path.parent_path() / name, place.parent_path() / name);
            }
        }
    }

    void copyBytes(const fs::path& path, const fs::path& place) {
        origins[place] = path;
        if (auto bytes = readBytes(path, largestCopiedFile))
            copy[place] = std::move(*bytes);
        else
            failure = bytes.error();
    }

    /// Copies a text as it is. Null if it was copied before, or cannot be read.
    SourcePtr textOf(const fs::path& path, const fs::path& place) {
        const auto source = files_.text(path);
        if (!source)
            failure = source.error();
        origins.try_emplace(place, path);
        return source && copy.try_emplace(place, (*source)->text()).second ? *source : nullptr;
    }

    bool isThere(const fs::path& path) { return files_.text(path) || stampOf(path); }

    fs::path placeFor(const fs::path& path, const Home& home) {
        const fs::path relative = path.lexically_relative(home.from);
        fs::path& place = places_[{home.to, path}];
        if (place.empty())
            place = unused(home.to / (liesInside(relative) ? relative : path.filename()));
        return place;
    }

    fs::path unused(const fs::path& wanted) {
        fs::path place = wanted;
        for (int number = 2; copy.contains(place) || !taken_.insert(place).second; ++number)
            place.replace_filename(formatText("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
        return place;
    }

    Files& files_;
    std::map<std::pair<fs::path, fs::path>, fs::path> places_; ///< By a layer's place and a file that it uses.
    std::map<fs::path, fs::path> layers_;
    std::map<fs::path, std::vector<TextEdit>> includeEdits_;
    std::set<fs::path> taken_;
};

} // namespace

Result<LayerCopy> makeLayerCopy(const fs::path& layer, Files& files, const std::vector<fs::path>& extraTexts) {
    Copier copier(files);
    copier.copyLayer(layer, layer.filename());
    for (const fs::path& path : extraTexts)
        copier.copyExtraText(layer, path);
    if (copier.failure)
        return std::unexpected(*copier.failure);
    return LayerCopy{std::move(copier.copy), std::move(copier.origins)};
}

Result<LayerFiles> selfContainedCopy(const fs::path& layer, Files& files) {
    return makeLayerCopy(layer, files).transform([](LayerCopy copy) { return std::move(copy.files); });
}

Result<void> checkFolderIsFree(const fs::path& folder) {
    std::error_code error;
    if (fs::exists(folder, error) && (fs::directory_iterator(folder, error) != fs::directory_iterator() || error))
        return fail(code::badFile, "cannot make a layer in '{}': {}", folder.string(),
                    error ? error.message() : "the folder is not empty");
    return {};
}

Result<void> writeLayerFiles(const fs::path& folder, const LayerFiles& files) {
    if (auto isFree = checkFolderIsFree(folder); !isFree)
        return isFree;
    for (const auto& [name, bytes] : files) {
        std::error_code error;
        fs::create_directories((folder / name).parent_path(), error);
        if (error)
            return fail(code::badFile, "cannot make a layer in '{}': {}", folder.string(), error.message());
        if (auto written = writeBytes(folder / name, {bytes}); !written)
            return written;
    }
    return {};
}

} // namespace ls
