#include "widgets/present/playlist.h"

#include "widgets/viewer/frames.h"

#include <cmath>
#include <set>

namespace ls {
namespace {

bool showsPicture(const Analysis& analysis) {
    return analysis.plan &&
           (analysis.scope.inputs.empty() ? defaultMode(analysis, analysis.scope.outputs[0]) == ViewMode::Picture
                                          : analysis.ports[analysis.scope.inputs[0]].holdsPicture);
}

} // namespace

std::vector<std::filesystem::path> pictureLayersIn(const std::filesystem::path& folder) {
    std::error_code error;
    std::set<std::filesystem::path> candidates;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error))
        candidates.insert(entry.path() / "layer.xml");
    Files files;
    std::vector<std::filesystem::path> layers;
    std::ranges::copy_if(candidates, std::back_inserter(layers),
                         [&](const auto& layer) { return stampOf(layer) && showsPicture(analyse(layer, files)); });
    return layers;
}

std::vector<std::filesystem::path> playlistFor(std::vector<std::filesystem::path> layers) {
    for (std::filesystem::path& layer : layers)
        layer = std::filesystem::absolute(layer).lexically_normal();
    if (layers.size() != 1)
        return layers;
    std::vector neighbours = pictureLayersIn(layers[0].parent_path().parent_path());
    if (std::ranges::count(neighbours, layers[0]) == 0)
        neighbours.insert(neighbours.begin(), layers[0]);
    return neighbours;
}

std::optional<Shape> shapeForPhoto(const Shape& example, const Shape& photo) {
    if (!fitsPicture(example))
        return std::nullopt;
    const double room = static_cast<double>(std::max<int64_t>(example[2] * example[3], 960 * 540));
    const double scale = std::min(1.0, std::sqrt(room / static_cast<double>(photo[2] * photo[3])));
    const auto scaled = [&](int64_t length) { return std::max<int64_t>(std::llround(scale * length), 1); };
    return Shape{1, example[1], scaled(photo[2]), scaled(photo[3])};
}

} // namespace ls
