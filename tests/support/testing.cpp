#include "tests/support/testing.h"

#include <cmath>
#include <fstream>

namespace ls::testing {

std::vector<std::function<std::unique_ptr<QObject>()>>& suites() {
    static std::vector<std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

std::filesystem::path shared(const std::filesystem::path& relative) {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/layersmith" / relative;
}

std::vector<std::string> sampleNames() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(shared("samples"))) {
        if (entry.is_directory() && std::filesystem::exists(entry.path() / "layer.xml"))
            names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names);
    return names;
}

bool isInLibrary(const std::string& sample) {
    Files files;
    return analyse(shared("samples") / sample / "layer.xml", files).file->root.value().find("group") != nullptr;
}

std::string contentsOf(const std::filesystem::path& path) {
    return readBytes(path, maxTextBytes).value();
}

std::string rendered(const Diagnostics& diagnostics) {
    std::string text = counted(diagnostics.size(), "diagnostic") + "\n";
    for (const Diagnostic& diagnostic : diagnostics)
        text += render(diagnostic);
    return text;
}

bool isOnly(const Diagnostics& diagnostics, std::string_view code, std::string_view text) {
    return diagnostics.size() == 1 && diagnostics[0].code == code &&
           (diagnostics[0].source ? diagnostics[0].source->text(diagnostics[0].span) : "") == text;
}

std::string edited(std::string text, std::vector<TextEdit> edits) {
    std::ranges::sort(edits, std::greater(), [](const TextEdit& edit) { return edit.span.begin; });
    for (const TextEdit& edit : edits)
        text.replace(edit.span.begin, edit.span.size(), edit.text);
    return text;
}

Numbers numbersOf(const Tensor& tensor) {
    Numbers numbers(elementCount(tensor.shape));
    convertElements(tensor.data.data(), tensor.type, numbers.data(), ElementType::F64, numbers.size());
    return numbers;
}

std::string firstDifference(const Numbers& actual, const Numbers& expected, double tolerance) {
    if (actual.size() != expected.size())
        return formatText("{} numbers, not {}", actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i) {
        if (!(std::abs(actual[i] - expected[i]) <= tolerance * std::max(1.0, std::abs(expected[i]))))
            return formatText("item {} is {}, not {}", i, actual[i], expected[i]);
    }
    return "";
}

std::filesystem::path Folder::path(const std::string& name) const {
    return std::filesystem::path(folder_.path().toStdString()) / name;
}

std::filesystem::path Folder::write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
}

AnalysisPtr Folder::analyse(std::string_view xml, const Overrides& overrides) const {
    Files files;
    return std::make_shared<Analysis>(ls::analyse(write("layer.xml", xml), files, overrides));
}

} // namespace ls::testing
