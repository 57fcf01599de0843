#include "widgets/session/session.h"

#include "core/layer/edits.h"
#include "core/simplegpu/simple_gpu.h"

#include <algorithm>

// How the controls change a layer: by edits of its text, or by overrides while a drag or a presentation lasts.
namespace ls {
namespace {

/// A fused layer's parameter may have no element of its own to hold it.
bool isWritten(const Analysis& analysis, const Setting& setting, std::string_view value) {
    return setting.element->name == "Fuses"
               ? setting.text == value && !analysis.overrides.values.contains(setting.key())
               : setting.element->value("value") == value;
}

} // namespace

void Session::preview(const std::string& key, const std::string& value) {
    overrides_.values[key] = value;
    analyseNow(false);
}

void Session::commit(const std::vector<std::pair<std::string, std::string>>& values) {
    if (presentedValues_) {
        for (const auto& [key, value] : values)
            (*presentedValues_)[key] = value;
        overrides_.values = *presentedValues_;
        return analyseNow(false);
    }
    overrides_.values.clear();
    editLayer([&](const Analysis& analysis) {
        std::vector<TextEdit> edits;
        for (const auto& [key, value] : values) {
            const auto setting = std::ranges::find(analysis.settings, key, &Setting::key);
            if (setting != analysis.settings.end() && !isWritten(analysis, *setting, value))
                edits.push_back(editForSetting(analysis, *setting, value));
        }
        return edits;
    });
}

void Session::editLayer(const std::function<std::vector<TextEdit>(const Analysis&)>& makeEdits) {
    if (isAnalysisDue_)
        analyseNow(true);
    const AnalysisPtr analysis = analysis_;
    const SourcePtr& source = analysis->file->source;
    if (!analysis->simpleGpu || !analysis->simpleGpu->missingSetup) {
        emit editsRequested(source, makeEdits(*analysis));
    } else { // the elements to edit are written first, in the same step
        Files draft = files_;
        const std::string whole = withEdits(source->text(), {*analysis->simpleGpu->missingSetup});
        draft.setOpenText(layerPath_, whole);
        if (const auto edits = makeEdits(analyse(layerPath_, draft, overrides_)); !edits.empty())
            emit editsRequested(source, {differenceBetween(source->text(), withEdits(whole, edits))});
    }
    analyseNow(false);
}

void Session::applyFix(const Diagnostic& diagnostic) {
    if (!diagnostic.fix)
        return;
    if (diagnostic.fix->dropsByteOrderMark)
        emit plainUtf8Requested(diagnostic.source->path());
    else
        emit editsRequested(diagnostic.source, {diagnostic.fix->edit});
    analyseNow(false);
}

void Session::useFile(size_t input, const std::filesystem::path& file) {
    const auto header = files_.header(file);
    if (header && !header->isPicture && std::ranges::count(analysis_->types, header->type) > 0 &&
        !analysis_->ports[analysis_->scope.inputs.at(input)].element->find("type"))
        chooseType(header->type);
    editLayer([&](const Analysis& analysis) {
        return editsForFile(analysis, analysis.ports[analysis.scope.inputs.at(input)], file);
    });
}

void Session::substituteInput(size_t input, const std::filesystem::path& file, const Shape& shape) {
    overrides_.files[toText(input)] = file;
    overrides_.shapes[toText(input)] = shape;
    analyseNow(false);
}

void Session::chooseType(ElementType type, std::optional<size_t> kernel) {
    overrides_.kernel = kernel;
    overrides_.type = type;
    if (!analysis_->simpleGpu || presentedValues_)
        return analyseNow(false);
    overrides_.type.reset();
    editLayer([&](const Analysis& now) {
        const bool changes = now.simpleGpu && now.simpleGpu->setup && now.type != type;
        return changes ? std::vector{setAttribute(*now.simpleGpu->setup, "type", typeName(type))}
                       : std::vector<TextEdit>();
    });
}

} // namespace ls
