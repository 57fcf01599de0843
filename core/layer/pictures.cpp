#include "core/layer/pictures.h"

#include "core/layer/data_files.h"

#include <QBuffer>
#include <QFile>
#include <QImageReader>
#include <QImageWriter>

#include <cmath>

namespace ls {
namespace {

void prepare(QImageReader& reader, const std::filesystem::path& path) {
    QImageReader::setAllocationLimit(0); // maxPicturePixels is the limit
    reader.setDecideFormatFromContent(true);
    reader.setFileName(QString::fromStdString(path.string()));
    reader.setAutoTransform(true);
}

/// Qt fills in what a JPEG lacks with grey, and says nothing. A whole one has an end mark after its last scan.
bool isJpegCutShort(const std::filesystem::path& path) {
    QFile file(path);
    file.open(QIODevice::ReadOnly);
    const QByteArray bytes = file.readAll();
    const auto byteAt = [&](qsizetype at) { return at < bytes.size() ? static_cast<uchar>(bytes[at]) : 0; };
    qsizetype segment = 2; // past those before the first scan, since a thumbnail there has an end mark too
    while (byteAt(segment) == 0xFF && byteAt(segment + 1) != 0xDA)
        segment += 2 + 256 * byteAt(segment + 2) + byteAt(segment + 3);
    return byteAt(segment) == 0xFF && bytes.indexOf("\xFF\xD9", segment) < 0;
}

/// One channel of one row, as the numbers that the tensor holds.
template <class Sample>
void readRow(const Sample* pixels, int64_t channel, bool grey, double top, std::vector<double>& row) {
    constexpr double full = std::numeric_limits<Sample>::max();
    for (size_t x = 0; x < row.size(); ++x, pixels += 4) {
        const double sample =
            grey ? (299.0 * pixels[0] + 587.0 * pixels[1] + 114.0 * pixels[2]) / 1000 : pixels[channel];
        row[x] = top == 1 ? sample / full : std::round(sample * top / full);
    }
}

Tensor tensorOf(const QImage& image, ElementType type, const Shape& shape) {
    Tensor tensor = Tensor::zeros(type, shape);
    const double top = getMaxSample(type, image.depth() == 64 && holds16BitSamples(type) ? 16 : 8);
    std::vector<double> row(shape[3]);
    const size_t rowBytes = row.size() * traits(type).bytes;
    for (int64_t index = 0; index < shape[0] * shape[1] * shape[2]; ++index) {
        const uchar* line = image.constScanLine(static_cast<int>(index % shape[2]));
        const int64_t channel = index / shape[2] % shape[1];
        if (image.depth() == 64)
            readRow(reinterpret_cast<const uint16_t*>(line), channel, shape[1] == 1, top, row);
        else
            readRow(line, channel, shape[1] == 1, top, row);
        convertElements(row.data(), ElementType::F64, &tensor.data[index * rowBytes], type, row.size());
    }
    return tensor;
}

bool has16BitSamples(QImage::Format format) {
    return QImage::toPixelFormat(format).bitsPerPixel() == 64 || format == QImage::Format_Grayscale16;
}

/// Qt reads a grey PNG of up to 8 bits as a palette, in which the level that a tRNS chunk marks becomes black.
void restoreTransparentGrey(QImage& image, const std::filesystem::path& path) {
    constexpr int colorTypeOffset = 25;
    QFile file(path);
    if (image.colorCount() < 2 || !file.open(QIODevice::ReadOnly))
        return;
    const QByteArray header = file.read(colorTypeOffset + 1);
    if (!header.startsWith("\x89PNG") || !header.endsWith('\0'))
        return;
    for (int index = 0; index < image.colorCount(); ++index) {
        const int level = index * 255 / (image.colorCount() - 1);
        image.setColor(index, qRgba(level, level, level, qAlpha(image.color(index))));
    }
}

/// Both images have the same size, and four samples in each pixel.
template <class Sample>
void copyChannel(const QImage& source, int sourceChannel, QImage& target, int targetChannel) {
    for (int y = 0; y < source.height(); ++y) {
        const auto* from = reinterpret_cast<const Sample*>(source.constScanLine(y)) + sourceChannel;
        auto* to = reinterpret_cast<Sample*>(target.scanLine(y)) + targetChannel;
        for (qsizetype x = 0; x < source.width(); ++x)
            to[4 * x] = from[4 * x];
    }
}

/// `image` is RGBA8888 or RGBA64. Qt premultiplies to scale, which loses the colour of transparent pixels, so the
/// colour and the alpha are each scaled as an opaque image.
QImage scaleImage(const QImage& image, QSize size, bool needsAlpha) {
    const bool is16Bit = image.depth() == 64;
    const auto copy = is16Bit ? copyChannel<uint16_t> : copyChannel<uint8_t>;
    QImage opaque = image.convertToFormat(is16Bit ? QImage::Format_RGBX64 : QImage::Format_RGBX8888);
    const auto scale = [&] {
        // Qt's 16-bit interpolation truncates, by up to 2 levels.
        return opaque.convertToFormat(is16Bit ? QImage::Format_RGBX32FPx4 : opaque.format())
            .scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
            .convertToFormat(image.format());
    };
    QImage result = scale();
    if (needsAlpha) {
        copy(image, 3, opaque, 0);
        copy(scale(), 0, result, 3);
    }
    return result;
}

/// `shape` is the tensor's as 1 × C × H × W.
template <class Sample>
QImage makeImage(const Tensor& tensor, const Shape& shape, QImage::Format format) {
    constexpr int bitDepth = 8 * sizeof(Sample);
    constexpr float maxSample = std::numeric_limits<Sample>::max();
    const float scale = maxSample / static_cast<float>(getMaxSample(tensor.type, bitDepth));
    QImage image(static_cast<int>(shape[3]), static_cast<int>(shape[2]), format);
    image.fill(Qt::white); // the fourth sample of RGBX
    const int stride = image.depth() / bitDepth, channelCount = image.hasAlphaChannel() ? 4 : std::min(stride, 3);
    std::vector<float> row(shape[3]);
    for (int index = 0; index < channelCount * image.height(); ++index) {
        const int y = index / channelCount, channel = index % channelCount;
        const int64_t first = (channel % shape[1] * shape[2] + y) * shape[3];
        convertElements(&tensor.data[first * traits(tensor.type).bytes], tensor.type, row.data(), ElementType::F32,
                        row.size());
        Sample* line = reinterpret_cast<Sample*>(image.scanLine(y)) + channel;
        for (size_t x = 0; x < row.size(); ++x)
            line[x * stride] = static_cast<Sample>(std::fmin(std::fmax(row[x] * scale + 0.5F, 0.0F), maxSample));
    }
    return image;
}

} // namespace

bool holds16BitSamples(ElementType type) {
    return traits(type).isFloat || toDouble(traits(type).highest) >= UINT16_MAX;
}

int getDefaultBitDepth(ElementType type) {
    return type == ElementType::U16 ? 16 : 8;
}

double getMaxSample(ElementType type, int bitDepth) {
    return traits(type).isFloat || type == ElementType::Bool ? 1 : (1 << bitDepth) - 1;
}

Result<DataHeader> readImageHeader(const std::filesystem::path& path) {
    QImageReader reader;
    prepare(reader, path);
    QSize size = reader.size();
    if (size.isEmpty())
        return fail(code::badFile,
                    "it is not a PNG or JPEG picture, and its name does not end in .npy, .npz or .safetensors");
    if (reader.transformation().testFlag(QImageIOHandler::TransformationRotate90))
        size.transpose();
    const Shape shape{1, 3, size.height(), size.width()};
    if (!fitsPicture(shape))
        return fail(code::tooLarge, "{} × {} is past the limit of {} pixels", size.width(), size.height(),
                    maxPicturePixels);
    return DataHeader{true, has16BitSamples(reader.imageFormat()) ? ElementType::U16 : ElementType::U8, shape};
}

Result<Tensor> readPicture(const std::filesystem::path& path, ElementType type, const Shape& shape) {
    QImageReader reader;
    prepare(reader, path);
    const bool isJpeg = reader.format() == "jpeg";
    QImage image = reader.read();
    if (image.isNull() || (isJpeg && isJpegCutShort(path)))
        return fail(code::badFile, "the picture is damaged or cut short");
    restoreTransparentGrey(image, path);
    const bool needsAlpha = shape[1] == 4 && image.hasAlphaChannel();
    image.convertTo(has16BitSamples(image.format()) ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
    if (const QSize size(static_cast<int>(shape[3]), static_cast<int>(shape[2])); image.size() != size)
        image = scaleImage(image, size, needsAlpha);
    return tensorOf(image, type, shape);
}

Result<std::string> encodePicture(const std::filesystem::path& path, const Tensor& tensor, int bitDepth) {
    Shape shape = tensor.shape;
    shape.insert(shape.begin(), 4 - std::min<size_t>(shape.size(), 4), 1);
    if (!fitsPicture(shape) || shape[0] != 1)
        return fail(code::badValue, "{} is not one picture of 1, 3 or 4 channels; save it as .npy",
                    formatShape(tensor.shape));

    const QImage::Format format8 = shape[1] == 4 ? QImage::Format_RGBA8888 : QImage::Format_RGB888;
    const QImage::Format format16 = shape[1] == 4   ? QImage::Format_RGBA64
                                    : shape[1] == 3 ? QImage::Format_RGBX64
                                                    : QImage::Format_Grayscale16;
    const QImage image =
        bitDepth == 16 ? makeImage<uint16_t>(tensor, shape, format16) : makeImage<uint8_t>(tensor, shape, format8);
    QBuffer buffer;
    QImageWriter writer(&buffer, QByteArray::fromStdString(path.extension().string()).mid(1).toLower());
    if (writer.format() != "png")
        writer.setQuality(92);
    if (!writer.write(image))
        return fail(code::badFile, "its name must end in .npy, .png or .jpg");
    return buffer.data().toStdString();
}

Result<void> saveImage(const std::filesystem::path& path, const Tensor& tensor, int bitDepth) {
    const auto bytes = encodePicture(path, tensor, bitDepth);
    if (!bytes)
        return std::unexpected(
            Failure{bytes.error().code, formatText("cannot write '{}': {}", path.string(), bytes.error().message)});
    return writeBytes(path, {*bytes});
}

} // namespace ls
