#include "core/layer/pictures.h"
#include "core/tensor/npy.h"
#include "tests/support/testing.h"

#include <QImage>
#include <QImageWriter>

#include <sstream>

namespace ls::testing {

class DataTest : public QObject {
    Q_OBJECT

    Folder folder;

    static Result<Tensor> arrayOf(const std::string& bytes) {
        std::istringstream stream(bytes);
        return readNpy(stream, bytes.size());
    }

    Tensor inputOf(const std::string& attributes, std::string_view type = "f32") const {
        folder.write("k.cl", "kernel void run() {}");
        const AnalysisPtr analysis = folder.analyse(formatText(
            R"x(<Layer types="{}"><Input {}/><Output dim="1"/><Kernel source="k.cl"><Launch call="run()" global="1"/></Kernel></Layer>)x",
            type, attributes));
        return loadData(analysis->recipes.at(std::get<HostData>(analysis->plan.value().buffers[0].contents).key))
            .value();
    }

private slots:
    void initTestCase() {
        QImage image(2, 1, QImage::Format_RGB32);
        image.setPixel(0, 0, qRgb(255, 0, 51));
        image.setPixel(1, 0, qRgb(0, 102, 255));
        QVERIFY(image.save(folder.path("two.png").c_str()));
    }

    void arraysOfEveryTypeComeBack() {
        for (const ElementTraits& element : elementTypes()) {
            for (const Shape& shape : {Shape{}, Shape{5}, Shape{2, 0}, Shape{2, 3, 4}}) {
                const Tensor saved = generate(defaultFill(element.type, 1), element.type, shape);
                QVERIFY(saveTensor(folder.path("a.npy"), saved));
                const Tensor loaded = arrayOf(contentsOf(folder.path("a.npy"))).value();
                QCOMPARE(loaded.shape, shape);
                QVERIFY(converted(loaded, element.type).data == saved.data);
            }
        }
    }

    void fortranOrderAndBigEndianAreRead() {
        const std::string header = replaced(replaced(npyHeader(ElementType::I16, {2, 3}), "False", "True "), "<", ">");
        QCOMPARE(numbersOf(arrayOf(header + std::string("\0\1\0\2\0\3\0\4\0\5\1\0", 12)).value()),
                 (Numbers{1, 3, 5, 2, 4, 256}));
    }

    void damagedArraysAreRefused() {
        const std::string whole = npyHeader(ElementType::F32, {2}) + "12345678";
        for (size_t length = 0; length < whole.size(); ++length)
            QCOMPARE(arrayOf(whole.substr(0, length)).error().code, code::badFile);
        QCOMPARE(arrayOf(replaced(whole, "<f4", "<c8")).error().code, code::unsupportedType);
        QCOMPARE(arrayOf(npyHeader(ElementType::F32, {-1})).error().code, code::badDimension);
        QCOMPARE(arrayOf(npyHeader(ElementType::F32, {INT64_MAX, 4})).error().code, code::tooLarge);
    }

    void aPictureLoadsAsPlanesInTheLayersType() {
        QCOMPARE(inputOf(R"(file="two.png")").shape, (Shape{1, 3, 1, 2}));
        EXPECT_CLOSE(numbersOf(inputOf(R"(file="two.png")")), (Numbers{1, 0, 0, 0.4, 0.2, 1}), 1e-7);
        QCOMPARE(numbersOf(inputOf(R"(file="two.png")", "u8")), (Numbers{255, 0, 0, 102, 51, 255}));
        EXPECT_CLOSE(numbersOf(inputOf(R"(file="two.png" mean="1, 0, 0.2")")), (Numbers{0, -1, 0, 0.4, 0, 0.8}), 1e-7);
        QCOMPARE(inputOf(R"(file="two.png" shape="2,1,4,6")").shape, (Shape{2, 1, 4, 6}));
    }

    void picturesLoadAsCamerasAndEditorsSaveThem() {
        const auto load = [&](const std::string& name, const QImage& image) {
            QImageWriter writer(QString::fromStdString(folder.path(name).string()));
            writer.setQuality(100);
            writer.write(image);
            return readPicture(folder.path(name), ElementType::F64, readImageHeader(folder.path(name)).value().shape)
                .value();
        };
        QImage deep(1, 1, QImage::Format_Grayscale16), clear(1, 1, QImage::Format_ARGB32),
            wide(16, 8, QImage::Format_RGB32);
        *reinterpret_cast<uint16_t*>(deep.bits()) = 1000;
        clear.fill(QColor(255, 0, 51, 9));
        wide.fill(Qt::white);
        EXPECT_CLOSE(numbersOf(load("deep.png", deep)), Numbers(3, 1000 / 65535.0), 1e-9);
        EXPECT_CLOSE(numbersOf(load("clear.png", clear)), Numbers({1, 0, 0.2}), 1e-9);
        // A phone stores the pixels as they fell on the sensor, and an EXIF tag that says which way is up.
        load("photo.jpg", wide);
        using namespace std::string_literals;
        const std::string turned = "\xFF\xE1\0\x22"
                                   "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
        const auto photo = folder.write("photo.jpg", contentsOf(folder.path("photo.jpg")).insert(2, turned));
        QCOMPARE(readImageHeader(photo).value().shape, Shape({1, 3, 16, 8}));
    }

    void aPictureThatIsCutShortIsRefused() {
        for (const char* name : {"cut.png", "cut.jpg"}) {
            const Shape shape{1, 3, 64, 64};
            const std::string whole = encodePicture(name, generate(Fill(), ElementType::F32, shape), 8).value();
            QVERIFY(readPicture(folder.write(name, whole + "a trailer"), ElementType::F32, shape));
            QVERIFY(!readPicture(folder.write(name, whole.substr(0, whole.size() / 2)), ElementType::F32, shape));
        }
    }

    void aPictureSurvivesSaving() {
        const Tensor picture = inputOf(R"(file="two.png")");
        QVERIFY(saveTensor(folder.path("again.png"), picture));
        QVERIFY(inputOf(R"(file="again.png")").data == picture.data);
        QVERIFY(!saveTensor(folder.path("five.png"), Tensor::zeros(ElementType::F32, {1, 5, 2, 2})));
        QCOMPARE(readDataHeader(folder.write("text.png", "no picture")).error().code, code::badFile);
    }

    void textIsSavedAsItWasEncoded() {
        const std::string utf16("\xFF\xFE"
                                "a\0\r\0\n\0",
                                8);
        const TextFile file = readText(folder.write("wide.xml", utf16)).value();
        QCOMPARE(file.text, "a\r\n");
        QVERIFY(writeText(folder.path("wide.xml"), file));
        QCOMPARE(contentsOf(folder.path("wide.xml")), utf16);
        QCOMPARE(readText(folder.write("latin.xml", "gr\xF6\xDF"
                                                    "e"))
                     .error()
                     .code,
                 code::badFile);
    }
};

const Registered<DataTest> theDataTest;

} // namespace ls::testing

#if __has_include("data_test.moc")
#include "data_test.moc"
#endif
