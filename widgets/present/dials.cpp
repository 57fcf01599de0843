#include "widgets/present/dials.h"

#include "widgets/controls/presets.h"
#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QCheckBox>
#include <QPushButton>
#include <QSlider>

#include <cmath>
#include <numbers>

namespace ls {
namespace {

constexpr size_t mostDials = 40;
constexpr double roundTripMilliseconds = 14'000;

/// Tile sizes and strides mean nothing to an audience, unless the author gave them a legend or there is nothing else.
std::vector<const Setting*> settingsForAudience(const Analysis& analysis) {
    const auto isShowy = [](const Setting& s) { return s.isOption && s.tune.empty(); };
    const bool hasShowy = std::ranges::any_of(analysis.settings, isShowy);
    std::vector<const Setting*> shown;
    for (const Setting& setting : analysis.settings) {
        if (isShowy(setting) || (!setting.isOption && (!hasShowy || setting.element->find("legend"))))
            shown.push_back(&setting);
    }
    std::stable_partition(shown.begin(), shown.end(), std::mem_fn(&Setting::isOption));
    shown.resize(std::min(shown.size(), mostDials));
    return shown;
}

/// The scale on which a setting's slider moves evenly.
double evenly(const Setting& setting, double value) {
    return setting.logScale ? std::log(value) : value;
}

std::string textAtShare(const Setting& setting, double share) {
    const double low = *setting.min, high = *setting.max;
    const double even = std::lerp(evenly(setting, low), evenly(setting, high), share);
    double value = setting.logScale ? std::exp(even) : even;
    if (setting.step)
        value = low + std::round((value - low) / *setting.step) * *setting.step;
    if (setting.kind == Setting::Kind::Int)
        return toText(std::llround(std::clamp(value, std::ceil(low), std::floor(high))));
    const double decimals = 4 - std::floor(std::log10(setting.logScale ? value : high - low));
    const std::string text = formatText("{:.{}f}", value, static_cast<int>(std::clamp(decimals, 0.0, 15.0)));
    return parseSetting(setting, text) ? text : toText(std::clamp(value, low, high));
}

} // namespace

QPushButton* makePresentButton(const QIcon& icon, const QString& text, const QString& name) {
    auto* button = new QPushButton(icon, QString(text).replace("&", "&&"));
    button->setAccessibleName(name);
    button->setToolTip(plainTip(name));
    button->setFocusPolicy(Qt::TabFocus);
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

Dials::Dials(Session& session) : session_(session) {
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    clock_.setTimerType(Qt::PreciseTimer);
    clock_.setInterval(16);
    connect(&clock_, &QTimer::timeout, this, &Dials::advance);
    connect(&session, &Session::opened, this, &Dials::rebuild);
    connect(&session, &Session::analysed, this, &Dials::followAnalysis);
}

void Dials::reset() {
    setPlaying(false);
    session_.commit(openedValues_);
}

void Dials::choosePreset(size_t index) {
    if (index >= session_.analysis()->presets.size())
        return;
    setPlaying(false);
    session_.commit(valuesOf(session_.analysis()->presets[index]));
}

const Setting* Dials::animated() const {
    const std::vector<Setting>& settings = session_.analysis()->settings;
    const auto found = std::ranges::find(settings, animatedKey_, &Setting::key);
    return found == settings.end() ? nullptr : &*found;
}

void Dials::setPlaying(bool isPlaying) {
    clock_.stop();
    if (const Setting* setting = isPlaying ? animated() : nullptr) {
        const double low = evenly(*setting, *setting->min), high = evenly(*setting, *setting->max);
        const double share = (evenly(*setting, toDouble(itemsOf(setting->value)[0].number)) - low) / (high - low);
        startingPhase_ = std::acos(std::clamp(1 - 2 * share, -1.0, 1.0));
        sincePlay_ = {};
        clock_.start();
    }
    for (const auto& [key, button] : playButtons_) {
        const bool isMoving = clock_.isActive() && key == animatedKey_;
        button->setIcon(isMoving ? icon("pause-fill", &Theme::accent) : icon("play-fill", &Theme::muted));
    }
    emit playingChanged();
}

void Dials::advance() {
    // To and fro, slowing at each end.
    const double phase = startingPhase_ + 2 * std::numbers::pi * sincePlay_.milliseconds() / roundTripMilliseconds;
    if (const Setting* setting = animated())
        session_.commit({{animatedKey_, textAtShare(*setting, (1 - std::cos(phase)) / 2)}});
}

void Dials::rebuild() {
    const bool wasPlaying = isPlaying();
    controls_.clear();
    playButtons_.clear();
    presets_.clear();
    openedValues_.clear();
    animatedKey_.clear();
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(0);
    addPresets(column);
    for (const Setting& setting : session_.analysis()->settings)
        openedValues_.emplace_back(setting.key(), setting.text);
    for (const Setting* setting : settingsForAudience(*session_.analysis()))
        addDial(column, *setting);
    if (controls_.empty())
        column->addWidget(makeNote("This layer has nothing to adjust."));
    column->addStretch();
    setWidget(page);
    setPlaying(wasPlaying);
}

void Dials::addPresets(QVBoxLayout* column) {
    auto* grid = new QGridLayout;
    grid->setSpacing(6);
    grid->setContentsMargins(0, 0, 0, 4);
    for (const Preset& preset : session_.analysis()->presets) {
        const size_t index = presets_.size();
        QPushButton* button = presets_.emplace_back(makePresentButton({}, qt(preset.name), qt(preset.name)));
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(button, &QPushButton::clicked, this, [this, index] { choosePreset(index); });
        grid->addWidget(button, static_cast<int>(index / 2), static_cast<int>(index % 2));
    }
    column->addLayout(grid);
}

void Dials::addDial(QVBoxLayout* column, const Setting& setting) {
    const std::string key = setting.key();
    Control* control = controls_[key] = Control::make(session_, setting);
    auto* dial = new QFrame;
    dial->setObjectName("dial");
    dial->setToolTip(plainTip(qt(setting.help)));
    auto* legend = new ElidedLabel("legend");
    legend->setText(qt(setting.legend));
    QHBoxLayout* heading = makeRow({});
    heading->addWidget(legend, 1);
    auto* lines = new QVBoxLayout(dial);
    lines->setContentsMargins({});
    lines->setSpacing(0);
    lines->addLayout(heading);
    column->addWidget(dial);
    if (setting.kind == Setting::Kind::Point)
        lines->addWidget(makeLabel("Drag it on the picture.", "muted"));
    auto* slider = control->findChild<QSlider*>();
    if (!slider)
        return heading->addWidget(control, control->findChild<QCheckBox*>() ? 0 : 1);

    // The number and its unit go up beside the legend, which leaves the slider the whole width.
    for (QWidget* part : control->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (part != slider)
            heading->addWidget(part);
    }
    dial->findChild<ValueField*>()->setObjectName("reading");
    QPushButton* play = playButtons_[key] = makePresentButton({}, {}, "Animate " + qt(setting.legend));
    setTone(play, "quiet");
    lines->addLayout(makeRow({control, play}));
    if (animatedKey_.empty())
        animatedKey_ = key;
    connect(play, &QPushButton::clicked, this,
            [this, key] { setPlaying(std::exchange(animatedKey_, key) != key || !isPlaying()); });
    connect(slider, &QSlider::actionTriggered, this, [this, key] {
        if (isPlaying() && key == animatedKey_)
            setPlaying(false);
    });
}

void Dials::followAnalysis() {
    const Analysis& analysis = *session_.analysis();
    for (const Setting& setting : analysis.settings) {
        if (const auto control = controls_.find(setting.key()); control != controls_.end())
            control->second->showValue(setting);
    }
    for (size_t index = 0; index < std::min(presets_.size(), analysis.presets.size()); ++index)
        presets_[index]->setChecked(holdsPreset(analysis, analysis.presets[index]));
}

} // namespace ls
