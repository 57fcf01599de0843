#include "core/layer/layer_copy.h"
#include "tests/support/testing.h"

namespace ls::testing {

class LayerCopyTest : public QObject {
    Q_OBJECT
private slots:
    void bringsInWhatLiesOutside() {
        const Folder folder;
        for (const char* name : {"mine/own", "shared/deep"})
            std::filesystem::create_directories(folder.path(name));
        const auto layer = folder.write("mine/layer.xml", R"xml(<Layer><Input shape="4"/><Output dim="4"/>
            <Kernel source="../shared/k.cl" flags="-I ../shared/deep"><Launch call="k(in, out)" global="4"/></Kernel>
            <Reference source="../shared/r.py"/></Layer>)xml");
        folder.write("shared/k.cl", "#include <a.h>\n#include \"a.h\"\n#include \"../mine/own/b.h\"\n"
                                    "kernel void k(global float* in, global float* out) {}\n");
        folder.write("shared/deep/a.h", "#define DEEP\n");
        folder.write("shared/a.h", "#define NEAR\n#include \"k.cl\"\n");
        folder.write("mine/own/b.h", "#define SAVED\n");
        folder.write("shared/r.py", "import numpy, helper\n");
        folder.write("shared/helper.py", "");
        Files files;
        files.setOpenText(folder.path("mine/own/b.h"), "#define EDITED\n");
        const LayerFiles copy = selfContainedCopy(layer, files).value();
        QVERIFY(writeLayerFiles(folder.path("copy"), copy));
        QVERIFY(!writeLayerFiles(folder.path("copy"), copy));
        QVERIFY(copy.contains("helper.py"));

        std::filesystem::remove_all(folder.path("shared"));
        std::filesystem::remove_all(folder.path("mine"));
        Files fresh;
        const Analysis analysis = analyse(folder.path("copy/layer.xml"), fresh);
        EXPECT_CLEAN(analysis.diagnostics);
        for (const char* macro : {"DEEP", "NEAR", "EDITED"})
            QVERIFY(analysis.plan->programs[0].text.find(macro) != std::string::npos);
    }

    void test_excluded_include_is_left_behind() {
        const Folder directory;
        directory.write("first.cl", "#define USES_HELPER\n");
        directory.write("second.cl",
                        "#ifdef USES_HELPER\n#include \"helper.h\"\n#else\n#include \"private.h\"\n#endif\n");
        directory.write("helper.h", "");
        directory.write("private.h", "");
        for (const char* xml : {R"(<Layer><Kernel source="second.cl" flags="-DUSES_HELPER"/></Layer>)",
                                R"(<CustomLayer name="L" type="SimpleGPU" version="1"><Kernel entry="k">
                                   <Source filename="first.cl"/><Source filename="second.cl"/></Kernel></CustomLayer>)"}) {
            Files files;
            const LayerFiles copy = selfContainedCopy(directory.write("layer.xml", xml), files).value();
            QVERIFY(copy.contains("second.cl") && copy.contains("helper.h") && !copy.contains("private.h"));
        }
    }

    void reportsTheOriginOfEveryFile() {
        const Folder folder;
        std::filesystem::create_directories(folder.path("mine/old"));
        const auto layer = folder.write("mine/layer.xml", R"xml(<Layer><Input file="../x.npy"/>
            <Kernel source="k.cl"/><Kernel source="k.cu"/></Layer>)xml");
        folder.write("x.npy", "data");
        folder.write("mine/k.cl", "#include \"../common.h\"\n");
        folder.write("mine/k.cu", "#include \"../common.h\"\n#include \"cuda.h\"\n");
        folder.write("mine/cuda.h", "");
        folder.write("common.h", "#include \"mine/old/inner.h\"\n");
        folder.write("mine/old/inner.h", "");
        folder.write("mine/unused.h", "");
        Files files;
        files.setOpenText(folder.path("k.cl"), "// edited, and no longer named");
        const LayerCopy copy = makeLayerCopy(layer, files, {folder.path("k.cl"), folder.path("common.h")}).value();
        std::vector<std::string> origins;
        for (const auto& [name, bytes] : copy.files)
            origins.push_back(name + "=" + copy.origins.at(name).lexically_relative(folder.path("")).string());
        QCOMPARE(joinItems(origins, " "),
                 "common.h=common.h cuda.h=mine/cuda.h k-2.cl=k.cl k.cl=mine/k.cl k.cu=mine/k.cu "
                 "layer.xml=mine/layer.xml old/inner.h=mine/old/inner.h x.npy=x.npy");
        QCOMPARE(copy.files.at("common.h"), "#include \"old/inner.h\"\n");
        QCOMPARE(copy.files.at("k-2.cl"), "// edited, and no longer named");
    }
};

const Registered<LayerCopyTest> layerCopyTest;

} // namespace ls::testing

#if __has_include("layer_copy_test.moc")
#include "layer_copy_test.moc"
#endif
