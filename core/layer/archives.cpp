#include "core/layer/archives.h"

#include "core/exchange/tensor_file.h"
#include "core/text/strings.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <zip.h>

#include <algorithm>
#include <fstream>

namespace ls {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t longestSafetensorsHeader = 16 << 20;

std::string endingOf(const fs::path& path) {
    return lowered(containerOf(path).extension().string());
}

Result<size_t> chooseEntry(const std::vector<std::string>& names, const std::string& wanted) {
    const auto found = std::ranges::find(names, wanted);
    if (found != names.end() || (wanted.empty() && names.size() == 1))
        return found == names.end() ? 0 : found - names.begin();
    constexpr size_t mostListed = 12;
    const std::string listed =
        formatText("{}{}", joinItems(std::span(names).first(std::min(names.size(), mostListed)), ", "),
                   names.size() > mostListed ? " ..." : "");
    if (wanted.empty())
        return fail(code::badFile, "it holds {}; add #NAME to the path to pick one: {}", counted(names.size(), "array"),
                    listed);
    return fail(code::badFile, "it holds no array '{}', but {}", wanted, nearest(wanted, names).value_or(listed));
}

Result<Tensor> readNpyStream(std::istream& stream, uint64_t bytes, bool wantsData) {
    if (wantsData)
        return readNpy(stream, bytes);
    return readNpyHeader(stream, bytes).transform([](const NpyHeader& header) {
        return Tensor{header.type, header.shape, {}};
    });
}

/// Enough of a stream buffer for `read`.
class ZipEntry : public std::streambuf {
public:
    ZipEntry(zip_t* archive, size_t index) : file_(zip_fopen_index(archive, index, 0), zip_fclose) {}
    /// The library compares checksums only once it is asked for more than there is.
    bool endsWell() const { return file_ && zip_fread(file_.get(), std::array<char, 1>().data(), 1) >= 0; }

protected:
    std::streamsize xsgetn(char* to, std::streamsize count) override {
        return file_ ? std::max<zip_int64_t>(zip_fread(file_.get(), to, count), 0) : 0;
    }

private:
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
};

Result<Tensor> readNpz(const fs::path& file, const std::string& name, bool wantsData) {
    const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
    if (!archive)
        return fail(code::badFile, "it is not a whole .npz file");
    std::vector<std::string> names(zip_get_num_entries(archive.get(), 0));
    for (size_t index = 0; index < names.size(); ++index) {
        const char* entry = zip_get_name(archive.get(), index, 0);
        names[index] = entry ? fs::path(entry).replace_extension().string() : "";
    }
    return chooseEntry(names, name).and_then([&](size_t index) -> Result<Tensor> {
        zip_stat_t status{};
        zip_stat_index(archive.get(), index, 0, &status);
        constexpr uint64_t bestDeflation = 1032; // a larger claim is false, and must not size an allocation
        ZipEntry entry(archive.get(), index);
        std::istream stream(&entry);
        auto tensor =
            readNpyStream(stream, std::min<uint64_t>(status.size, bestDeflation * fs::file_size(file)), wantsData);
        return tensor && wantsData && !entry.endsWell() ? fail(code::badFile, "its data is damaged") : tensor;
    });
}

} // namespace

fs::path containerOf(const fs::path& path) {
    const std::string text = lowered(path.string());
    for (const std::string_view ending : {".npz#", ".safetensors#"}) {
        if (const size_t at = text.rfind(ending); at != std::string::npos)
            return path.string().substr(0, at + ending.size() - 1);
    }
    return path;
}

bool isArrayFile(const fs::path& path) {
    const std::string ending = endingOf(path);
    return ending == ".npy" || ending == ".npz" || ending == ".safetensors" || ending == ".pb";
}

Result<Tensor> readArray(const fs::path& path, bool wantsData) {
    const fs::path file = containerOf(path);
    const std::string name = file == path ? "" : path.string().substr(file.string().size() + 1);
    std::error_code error;
    const uint64_t bytes = fs::file_size(file, error);
    std::ifstream stream(file, std::ios::binary);
    if (error || !stream)
        return fail(code::missingFile, "it cannot be read");
    if (endingOf(path) == ".pb")
        return exchange::readTensorFile(file);
    if (endingOf(path) == ".npz")
        return readNpz(file, name, wantsData);
    return endingOf(path) == ".npy" ? readNpyStream(stream, bytes, wantsData)
                                    : readSafetensors(stream, bytes, name, wantsData);
}

Result<Tensor> readSafetensors(std::istream& stream, uint64_t fileBytes, const std::string& name, bool wantsData) {
    uint64_t length = 0;
    if (!stream.read(reinterpret_cast<char*>(&length), sizeof length) ||
        length > std::min(fileBytes - sizeof length, longestSafetensorsHeader))
        return fail(code::badFile, "its .safetensors header is cut short or damaged");
    QByteArray text(static_cast<qsizetype>(length), '\0');
    stream.read(text.data(), text.size());
    QJsonObject header = QJsonDocument::fromJson(text).object();
    header.remove("__metadata__");
    std::vector<std::string> names;
    for (const QString& key : header.keys())
        names.push_back(key.toStdString());
    const auto index =
        names.empty() ? fail(code::badFile, "its .safetensors header names no tensor") : chooseEntry(names, name);
    if (!index)
        return failureOf(index);

    const QJsonValue entry = header.value(QString::fromStdString(names[*index]));
    const auto type = parseElementType(entry["dtype"].toString().toStdString());
    if (!type)
        return fail(code::unsupportedType, "its elements are '{}'", entry["dtype"].toString().toStdString());
    Tensor tensor{*type, {}, {}};
    for (const auto& dim : entry["shape"].toArray())
        tensor.shape.push_back(dim.toInteger(-1));
    if (const auto valid = checkShape(tensor.shape, *type); !valid)
        return failureOf(valid);
    const int64_t begin = entry["data_offsets"][0].toInteger(-1), end = entry["data_offsets"][1].toInteger(-1);
    if (begin < 0 || end < begin || end - begin != elementCount(tensor.shape) * traits(*type).bytes ||
        static_cast<uint64_t>(end) > fileBytes - sizeof length - length)
        return fail(code::badFile, "it is cut short, or its offsets do not fit {}", formatShape(tensor.shape));
    tensor.data.resize(wantsData ? end - begin : 0);
    if (!stream.seekg(begin, std::ios::cur).read(reinterpret_cast<char*>(tensor.data.data()), std::ssize(tensor.data)))
        return fail(code::badFile, "its data could not be read to the end");
    return tensor;
}

} // namespace ls
