#include "widgets/controls/controls_panel.h"

#include "core/layer/edits.h"
#include "widgets/controls/model_rows.h"
#include "widgets/controls/presets.h"
#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>
#include <QToolButton>

namespace ls {
namespace {

constexpr size_t mostControls = 100;

std::string formSignature(const Analysis& analysis) {
    std::string signature;
    for (const Setting& s : analysis.settings) {
        signature += formatText("{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}\n", s.key(), static_cast<int>(s.kind), s.legend,
                                s.unit, s.help, s.group, s.min.value_or(NAN), s.max.value_or(NAN), s.step.value_or(NAN),
                                s.logScale, joinItems(s.choices, ","));
    }
    for (const int input : analysis.scope.inputs)
        signature += analysis.scope.tensors[input].name + "\n";
    if (const auto& list = analysis.scope.inputList)
        signature += formatText("{}..{}\n", list->least, list->most);
    return analysis.simpleGpu
               ? formatText("{}{} {}", signature, analysis.scope.outputs.size(), analysis.scope.weights.size())
               : signature;
}

bool canChangeInputCount(const Scope& scope, bool adds) {
    const size_t count = scope.listedInputs().size();
    return scope.inputList && (adds ? count < scope.inputList->most : count > scope.inputList->least);
}

QLabel* makeLegend(const std::string& text) {
    QLabel* legend = makeLabel(qt(text));
    legend->setText(legend->fontMetrics().elidedText(legend->text(), Qt::ElideRight, 160));
    return legend;
}

} // namespace

ControlsPanel::ControlsPanel(Session& session)
    : session_(session), tools_(new QWidget), presets_(makeComboBox("Preset")) {
    QToolButton* resetButton =
        makeToolButton(icon("arrow-counterclockwise"), "Reset to the values that the file was opened with");
    presets_->setPlaceholderText("Preset");
    tools_->setLayout(makeRow({presets_, resetButton}));
    tools_->layout()->setContentsMargins(0, 4, 0, 0);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    connect(resetButton, &QToolButton::clicked, this, &ControlsPanel::reset);
    connect(presets_, &QComboBox::activated, this,
            [this](int index) { session_.commit(valuesOf(session_.analysis()->presets.at(index))); });
    const auto startAfresh = [this] {
        builtFor_.reset();
        openedValues_.clear();
        for (const Setting& setting : session_.analysis()->settings)
            openedValues_.emplace_back(setting.key(), setting.text);
    };
    connect(&session, &Session::opened, this, startAfresh);
    connect(&session, &Session::layerChosen, this, startAfresh);
    connect(&session, &Session::analysed, this, &ControlsPanel::followAnalysis);
}

void ControlsPanel::reset() {
    session_.commit(openedValues_);
}

void ControlsPanel::pickFile(size_t input) {
    const QString file = QFileDialog::getOpenFileName(
        this, "Choose the input", qt(session_.layerPath().parent_path().string()),
        "Pictures and arrays (*.png *.jpg *.jpeg *.npy *.npz *.safetensors);;All files (*)");
    if (!file.isEmpty() && input < session_.analysis()->scope.inputs.size())
        session_.useFile(input, file.toStdString());
}

void ControlsPanel::changeInputCount(bool adds) {
    session_.editLayer([adds](const Analysis& now) {
        if (!canChangeInputCount(now.scope, adds))
            return std::vector<TextEdit>();
        std::vector shapes(now.scope.inputs.size() + (adds ? 1 : -1),
                           now.scope.tensors[now.scope.inputs.back()].storage.shape);
        return editsForInputCount(now, shapes);
    });
}

void ControlsPanel::followAnalysis() {
    const Analysis& analysis = *session_.analysis();
    // A half-typed option drops out of the analysis. Its control is greyed, not removed, so that nothing jumps.
    const bool lacksInput = analysis.scope.inputs.size() < shapes_.size() && !analysis.scope.inputList;
    const bool isIncomplete =
        hasErrors(analysis.diagnostics) && (analysis.settings.size() < controls_.size() || lacksInput);
    if (const std::string signature = formSignature(analysis);
        !builtFor_ || (signature != builtFor_ && !isIncomplete)) {
        builtFor_ = signature;
        rebuild(analysis);
    }
    for (const auto& [key, control] : controls_) {
        const auto setting = std::ranges::find(analysis.settings, key, &Setting::key);
        const bool isUsable =
            setting != analysis.settings.end() && control->property("kind") == static_cast<int>(setting->kind);
        control->setEnabled(isUsable);
        if (isUsable)
            control->showValue(*setting);
    }
    for (size_t input = 0; input < shapes_.size(); ++input) {
        shapes_[input]->parentWidget()->setEnabled(input < analysis.scope.inputs.size());
        if (input < analysis.scope.inputs.size())
            shapes_[input]->showValue(
                joinItems(analysis.scope.tensors[analysis.scope.inputs[input]].storage.shape, " × "));
    }
    const bool isBare = controls_.empty() && analysis.description.empty();
    description_->setText(isBare ? "Each <Option> and <Parameter> of the layer becomes a control here."
                                 : qt(analysis.description));
    description_->setVisible(!description_->text().isEmpty());
    followPresets(analysis);
}

void ControlsPanel::followPresets(const Analysis& analysis) {
    QStringList names;
    for (const Preset& preset : analysis.presets)
        names << qt(preset.name);
    setItems(presets_, names);
    presets_->setVisible(!names.isEmpty());
    const auto held =
        std::ranges::find_if(analysis.presets, [&](const Preset& preset) { return holdsPreset(analysis, preset); });
    presets_->setCurrentIndex(held == analysis.presets.end() ? -1 : static_cast<int>(held - analysis.presets.begin()));
}

void ControlsPanel::rebuild(const Analysis& analysis) {
    // Later, because a control's own signal may be what brought this about.
    if (QWidget* old = takeWidget())
        old->deleteLater();
    controls_.clear();
    shapes_.clear();
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins(12, 4, 10, 6);
    form->setHorizontalSpacing(12);
    form->setVerticalSpacing(7);
    form->addRow(description_ = makeNote());

    std::vector<const Setting*> settings;
    settings.reserve(analysis.settings.size());
    for (const Setting& setting : analysis.settings)
        settings.push_back(&setting);
    settings.resize(std::min(settings.size(), mostControls));
    // Options before parameters, and groups last, in the order of their first member.
    const auto firstOfGroup = [&](const Setting* s) {
        return s->group.empty()
                   ? -1
                   : std::ranges::find(analysis.settings, s->group, &Setting::group) - analysis.settings.begin();
    };
    std::ranges::stable_sort(settings, {}, [&](const Setting* s) { return std::pair(firstOfGroup(s), !s->isOption); });
    std::string group;
    for (const Setting* setting : settings) {
        if (std::exchange(group, setting->group) != setting->group)
            form->addRow(makeLabel(qt(group), "heading"));
        addSetting(form, *setting);
    }
    if (!group.empty() && !analysis.scope.inputs.empty())
        form->addRow(makeLabel("Data", "heading"));
    for (size_t input = 0; input < std::min(analysis.scope.inputs.size(), mostControls); ++input)
        addInput(form, analysis, input);
    if (analysis.scope.inputList)
        addListButtons(form, analysis);
    if (analysis.simpleGpu && analysis.file->root)
        addModelRows(form, session_);
    if (std::max(analysis.settings.size(), analysis.scope.inputs.size()) > mostControls)
        form->addRow(makeNote("The rest can be changed in the XML."));
    setWidget(page);
}

void ControlsPanel::addSetting(QFormLayout* form, const Setting& setting) {
    Control* control = controls_[setting.key()] = Control::make(session_, setting);
    control->setProperty("kind", static_cast<int>(setting.kind));
    QLabel* legend = makeLegend(setting.legend);
    const std::string help = setting.help.empty() && setting.kind == Setting::Kind::Point
                                 ? "Drag the point on the picture, or type x,y from 0 to 1."
                                 : setting.help;
    for (QWidget* part : std::initializer_list<QWidget*>{legend, control})
        part->setToolTip(plainTip(qt(help)));
    form->addRow(legend, control);
}

void ControlsPanel::addListButtons(QFormLayout* form, const Analysis& analysis) {
    auto *add = new QPushButton("Add an input"), *remove = new QPushButton("Remove the last");
    for (QPushButton* button : {add, remove}) {
        button->setEnabled(canChangeInputCount(analysis.scope, button == add));
        connect(button, &QPushButton::clicked, this, [this, adds = button == add] { changeInputCount(adds); });
    }
    form->addRow(makeRow({nullptr, add, remove}));
}

void ControlsPanel::addInput(QFormLayout* form, const Analysis& analysis, size_t input) {
    const std::string& name = analysis.scope.tensors[analysis.scope.inputs[input]].name;
    const std::string legend = name == "in"              ? "Input"
                               : name.starts_with("in[") ? formatText("Input {}", input)
                                                         : legendFor(name);
    auto* shape = shapes_.emplace_back(new ValueField([this, input](const std::string& text) -> Result<void> {
        const auto dims = parseShape(text);
        if (!dims)
            return fail(code::badValue, "a shape reads like 1, 3, 480, 640");
        session_.editLayer(
            [&](const Analysis& now) { return editsForShape(now.ports[now.scope.inputs.at(input)], *dims); });
        return {};
    }));
    shape->setAccessibleName(qt(legend) + " shape");
    auto* pick = new QPushButton("Pick…");
    pick->setToolTip("Use a PNG, JPEG or .npy file. You can also drop one on the window.");
    connect(pick, &QPushButton::clicked, this, [this, input] { pickFile(input); });
    auto* row = new QWidget;
    row->setLayout(makeRow({shape, pick}));
    row->setProperty("input", static_cast<int>(input));
    shape->setAcceptDrops(false);
    form->addRow(makeLegend(legend), row);
}

} // namespace ls
