#include "tests/bench/bench.h"

#include "core/layer/sweep.h"
#include "core/simplegpu/simple_gpu.h"
#include "core/text/strings.h"
#include "widgets/session/places.h"

#include <set>

namespace ls {
namespace {

/// A pooling layer with `copies` of each kind of line.
std::string repeatedLayer(int copies) {
    std::string head = R"(<Layer><Input shape="1,3,540,960"/>)", kernel = R"(<Kernel source="rms_pool.cl">)";
    for (int i = 0; i < copies; ++i) {
        head += formatText(R"(
  <Parameter name="window{0}" value="5x5"/><Parameter name="stride{0}" value="4"/>
  <Option name="gain{0}" value="1" min="0" max="4" legend="Brightness"/>
  <Require test="in.h >= window{0}.y && in.w >= window{0}.x">Too small.</Require>
  <Let name="rows{0}" value="(in.h - window{0}.y) / stride{0} + 1"/>
  <Let name="columns{0}" value="(in.w - window{0}.x) / stride{0} + 1"/>
  <Output name="o{0}" dim="in.n, in.c, rows{0}, columns{0}"/>)",
                           i);
        kernel += formatText(R"x(
  <Define name="X{0}" value="window{0}.x"/><Define name="Y{0}" value="window{0}.y"/>
  <Launch call="rms_pool(in, o{0}, in.h, in.w, o{0}.h, o{0}.w, stride{0}, @gain{0})"
          global="o{0}.w, o{0}.h, o{0}.n * o{0}.c" local="16, 8, 1"/>)x",
                             i);
    }
    return head + kernel + "</Kernel></Layer>";
}

Distribution timeAnalysis(const std::filesystem::path& layer, Files& files, int count) {
    return timeCalls(count, [&](int) { analyse(layer, files).plan.value(); });
}

/// Each layer has a source of its own.
void benchSimpleGpu(int layers) {
    const std::filesystem::path folder = samplesFolder() / "../tests/cli/simplegpu/defines";
    Files files;
    std::string text;
    for (int i = 0; i < layers; ++i) {
        const std::string source = formatText("kernel{}.cl", i);
        text += replaced(replaced(readText(folder / "layer.xml")->text, "Elu", formatText("Layer{}", i)), "kernel.cl",
                         source);
        files.setOpenText((folder / source).lexically_normal(), readText(folder / "kernel.cl")->text);
    }
    files.setOpenText(folder / "layer.xml", text);
    for (const char* layer : {"0", everyLayer})
        printRow(formatText("analysis of {} of {} SimpleGPU layers", layer == everyLayer ? "all" : "one", layers),
                 timeCalls(30, [&](int) { analyse(folder / "layer.xml", files, {.layer = layer}).plan.value(); }));
}

} // namespace

void benchAnalysis() {
    benchSimpleGpu(50);
    benchSimpleGpu(500);
    Files files;
    for (const auto& folder : std::set(std::filesystem::directory_iterator(samplesFolder()), {})) {
        if (stampOf(folder.path() / "layer.xml"))
            printRow("analysis of " + folder.path().filename().string(),
                     timeAnalysis(folder.path() / "layer.xml", files, 300));
    }
    const std::filesystem::path pool = samplesFolder() / "rms-pool/layer.xml";
    const Analysis analysis = analyse(pool, files);
    const SweepTarget height = sweepTargets(analysis).at(2);
    printRow("sweep of rms-pool over 4096 heights", timeCalls(30, [&](int) { sweep(analysis, height, 1, 4096); }));
    for (const int copies : {1, 10, 100, 1000}) {
        files.setOpenText(pool, repeatedLayer(copies));
        printRow(formatText("analysis of a pooling layer with each line {} times", copies),
                 timeAnalysis(pool, files, copies < 100 ? 100 : 10));
    }
}

} // namespace ls
