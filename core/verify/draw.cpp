#include "core/verify/draw.h"

#include "core/text/c_tokens.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

constexpr int64_t largestTile = 4096, usualElements = 20'000;
constexpr int attemptsForACase = 150;

std::set<int64_t> tilesOf(const Analysis& analysis) {
    std::set<int64_t> tiles{32};
    const auto add = [&](const Number& number) {
        if (isInteger(number) && toDouble(number) > 1 && toDouble(number) <= largestTile)
            tiles.insert(std::get<int64_t>(number));
    };
    for (const Expression& expression : analysis.expressions) {
        for (const Node& node : expression.attribute->name == "shape" ? std::vector<Node>() : expression.tree().nodes)
            add(node.number);
    }
    for (const Setting& setting : analysis.settings) {
        for (const Scalar& item : itemsOf(setting.value))
            add(item.number);
        for (const std::string& text : setting.tune)
            add(parseNumber(text).value_or(0.0));
    }
    for (const SourcePtr& source : analysis.kernelSources) {
        for (const CToken& token : tokenizeC(source->text()))
            add(token.kind == CToken::Kind::Number ? parseNumber(token.text).value_or(0.0) : 0.0);
    }
    return tiles;
}

int64_t largestTensor(const Analysis& analysis) {
    int64_t largest = 0;
    for (const Buffer& buffer : analysis.plan->buffers)
        largest = std::max(largest, elementCount(buffer.storage.shape));
    return largest;
}

} // namespace

std::vector<int64_t> tellingSizes(const Analysis& analysis) {
    std::set<int64_t> sizes{1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 17, 67, 257, 1031};
    for (const int64_t tile : tilesOf(analysis))
        sizes.insert({tile - 1, tile, tile + 1, 2 * tile, 2 * tile + 1});
    return {sizes.begin(), sizes.end()};
}

CaseDrawer::CaseDrawer(Subject& subject, std::vector<TestCase> models, uint64_t seed)
    : subject_(subject), random_(seed), models_(std::move(models)), sizes_(tellingSizes(*subject.example())) {
    const Analysis& analysis = *subject.example();
    for (const ElementType type :
         analysis.overrides.type || analysis.simpleGpu ? std::vector{analysis.type} : analysis.types) {
        TestCase probe{models_[0].shapes, type, {}, DataKind::Signed};
        const AnalysisPtr usual = subject.prepare(probe);
        if (!usual->plan)
            continue;
        variants_.emplace_back(type, std::nullopt);
        for (size_t kernel = 0; kernel < analysis.kernelPaths.size(); ++kernel) {
            probe.kernel = kernel;
            const AnalysisPtr other = subject.prepare(probe);
            if (other->plan && other->kernel->nameSpan != usual->kernel->nameSpan)
                variants_.emplace_back(type, kernel);
        }
    }
    if (variants_.empty())
        variants_.emplace_back(analysis.type, std::nullopt);
}

TestCase CaseDrawer::draw(int index, int count) {
    constexpr std::array kinds{DataKind::Signed, DataKind::Unit,   DataKind::Signed,  DataKind::Huge,
                               DataKind::Tiny,   DataKind::Signed, DataKind::Constant};
    const auto& [type, kernel] = variants_[index % variants_.size()];
    const TestCase& model = models_[models_.size() > 1 ? below(models_.size()) : 0];
    TestCase plain{model.shapes, type, model.values, kinds[index / variants_.size() % kinds.size()], kernel};
    for (int attempt = 0; attempt < attemptsForACase; ++attempt) {
        TestCase drawn = plain;
        drawInputs(drawn);
        drawn.shapes = drawShapes(drawn.shapes, attempt, index >= count - count / 20 && attempt < attemptsForACase / 3);
        if (below(3) > 0)
            drawValues(drawn);
        AnalysisPtr analysis = subject_.prepare(drawn);
        // A SimpleGPU layer states no rules of its own that would refuse inputs which do not fit together.
        if (const TestCase mended = analysis->plan && !analysis->simpleGpu ? drawn : subject_.followed(drawn);
            mended != drawn)
            analysis = subject_.prepare(drawn = mended);
        // Small cases are quick and easy to read. A layer that needs large ones gets them in later attempts.
        if (analysis->plan &&
            (attempt > attemptsForACase / 2 || plain.shapes.empty() || largestTensor(*analysis) <= usualElements))
            return drawn;
    }
    if (!subject_.prepare(plain)->plan) // the model does not hold in this type
        plain.type = model.type;
    return plain;
}

void CaseDrawer::drawInputs(TestCase& testCase) {
    const Analysis& analysis = *subject_.example();
    // Few lengths, since each is another kernel to compile.
    if (const auto& list = analysis.scope.inputList; list && !subject_.isPinned(list->first) && below(2) == 0) {
        const size_t stated = testCase.shapes.size() - list->first;
        const size_t length =
            below(2) == 0 ? list->least : std::min(list->most, 2 * analysis.scope.listedInputs().size() + 3);
        testCase.shapes.resize(list->first + length);
        for (size_t item = stated; item < length; ++item)
            testCase.shapes[list->first + item] = testCase.shapes[list->first + below(stated)];
    }
    for (size_t input = 0; input < std::min(analysis.scope.inputs.size(), testCase.shapes.size()); ++input) {
        const int index = analysis.scope.inputs[input];
        const std::vector<ElementType>& types = analysis.ports[index].allowedTypes;
        if (types.empty() || analysis.ports[index].header || !analysis.overrides.inputTypes.empty())
            continue;
        if (const ElementType type = types[below(types.size())]; type != analysis.scope.tensors[index].storage.type)
            testCase.inputTypes[input] = type;
    }
}

std::vector<Shape> CaseDrawer::drawShapes(std::vector<Shape> shapes, int attempt, bool wantsEmpty) {
    // Axes of one size in the example may have to stay equal. Most draws tie those that also share a place.
    const size_t tying = below(8), emptyTurn = below(4);
    const double keeping = static_cast<double>(attempt) / attemptsForACase;
    std::map<std::tuple<int64_t, size_t, size_t>, int64_t> drawn;
    const size_t rankChange = below(8);
    for (size_t input = 0; input < shapes.size(); ++input) {
        Shape& shape = shapes[input];
        if (subject_.isPinned(input))
            continue;
        if (rankChange == 0 && shape.size() > 1)
            shape.erase(shape.begin());
        else if (rankChange == 1)
            shape.insert(shape.begin(), 1);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            const auto [entry, isNew] = drawn.try_emplace(
                {shape[axis], tying < 2 ? 0 : shape.size() - axis, tying == 7 ? input : 0}, shape[axis]);
            if (isNew && wantsEmpty && (drawn.size() - 1 == emptyTurn % shape.size()))
                entry->second = 0;
            else if (isNew && fraction() >= keeping && (shape[axis] > 4 || below(4) > 0))
                entry->second = sizes_[below(below(2) == 0 ? 4 : sizes_.size())];
            shape[axis] = entry->second;
        }
    }
    return shapes;
}

void CaseDrawer::drawValues(TestCase& testCase) {
    const Analysis& analysis = *subject_.example();
    for (const Setting& setting : analysis.settings) {
        const bool isPinned = testCase.values.contains(setting.key()) ||
                              analysis.overrides.values.contains(setting.name) ||
                              analysis.overrides.values.contains(setting.key());
        if (const auto text = setting.isOption && !isPinned && below(4) > 0 ? drawValue(setting) : std::nullopt)
            testCase.values[setting.key()] = *text;
    }
}

std::optional<std::string> CaseDrawer::drawValue(const Setting& option) {
    if (!option.tune.empty())
        return option.tune[below(option.tune.size())];
    const double first = fraction(), second = fraction();
    switch (option.kind) {
    case Setting::Kind::Bool: return first < 0.5 ? "false" : "true";
    case Setting::Kind::Choice: return option.choices[below(option.choices.size())];
    case Setting::Kind::Color: return formatText("#{:06x}", below(1 << 24));
    case Setting::Kind::Point: return formatText("{:.3f},{:.3f}", first, second);
    default: break;
    }
    if (!option.min || !option.max)
        return std::nullopt;
    if (second < 0.2) // the ends are where things break
        return toText(first < 0.5 ? *option.min : *option.max);
    double value = option.logScale ? *option.min * std::pow(*option.max / *option.min, first)
                                   : std::lerp(*option.min, *option.max, first);
    if (option.step)
        value = *option.min + std::floor((value - *option.min) / *option.step) * *option.step;
    return option.kind == Setting::Kind::Int ? toText(std::llround(value)) : formatText("{:.4g}", value);
}

} // namespace ls
