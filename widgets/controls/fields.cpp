#include "widgets/controls/fields.h"

#include "widgets/theme/parts.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPushButton>
#include <QSlider>
#include <QToolTip>

#include <cmath>

namespace ls {
namespace {

using Kind = Setting::Kind;

double numberOf(const Setting& setting) {
    return toDouble(itemsOf(setting.value)[0].number);
}

/// Scrolling the panel must not change the values that pass under the pointer.
class WheelGuard : public QObject {
public:
    explicit WheelGuard(QWidget* widget) : QObject(widget) {
        widget->setFocusPolicy(Qt::StrongFocus);
        widget->installEventFilter(this);
    }

    bool eventFilter(QObject* widget, QEvent* event) override {
        const bool isStray = event->type() == QEvent::Wheel && !static_cast<QWidget*>(widget)->hasFocus();
        if (isStray)
            event->ignore();
        return isStray;
    }
};

class FieldControl : public Control {
public:
    FieldControl(Session& session, const Setting& setting) : setting_(setting) {
        // A SimpleGPU file does not say what kind an attribute is, so any text will do.
        const bool isAttribute = session.analysis()->simpleGpu && !setting.isOption;
        field_ = new ValueField([this, &session, isAttribute](const std::string& text) -> Result<void> {
            if (isAttribute) {
                session.commit({{setting_.key(), text}});
                return {};
            }
            return parseSetting(setting_, text).transform([&](const Value& value) {
                // A parameter's kind comes from its spelling, so 2 is written back as 2.0 for a float.
                const bool isList = setting_.kind == Kind::IntList || setting_.kind == Kind::FloatList;
                const bool isRespelt = !setting_.isOption && setting_.kind != Kind::Text;
                session.commit(
                    {{setting_.key(),
                      isRespelt ? formatValue(value) + (isList && itemsOf(value).size() == 1 ? "," : "") : text}});
            });
        });
        if (setting.kind == Kind::Int) {
            field_->step = [this, &session](int by) {
                // Not in a double, which would drop the low bits of a 64-bit value.
                const long double value = std::get<int64_t>(itemsOf(setting_.value)[0].number);
                const std::string text = formatText("{:.0f}", value + by * std::max(setting_.step.value_or(1), 1.0));
                if (parseSetting(setting_, text))
                    session.commit({{setting_.key(), text}});
            };
        }
        field_->setPlaceholderText(isAttribute ? "Not set" : "");
        field_->setAccessibleName(qt(setting.legend));
        setLayout(makeRow({field_}));
        setFocusProxy(field_);
        if (!setting.unit.empty())
            layout()->addWidget(makeLabel(qt(setting.unit), "muted"));
    }

    void showValue(const Setting& setting) override {
        setting_.value = setting.value;
        field_->showValue(setting.text);
    }

protected:
    Setting setting_;
    ValueField* field_;
};

class SliderControl : public FieldControl {
public:
    SliderControl(Session& session, const Setting& setting, double low, double high)
        : FieldControl(session, setting), low_(low), high_(high), slider_(new QSlider(Qt::Horizontal)) {
        const double step = setting.step.value_or(setting.kind == Kind::Int ? 1 : 0);
        const bool isStepped = step > 0 && !setting.logScale && (high - low) / step <= 10000;
        slider_->setMaximum(isStepped ? std::max(1, static_cast<int>(std::round((high - low) / step))) : 1000);
        slider_->setSingleStep(std::max(1, slider_->maximum() / 100));
        slider_->setPageStep(std::max(1, slider_->maximum() / 10));
        slider_->setAccessibleName(qt(setting.legend));
        new WheelGuard(slider_);
        field_->setAlignment(Qt::AlignRight);
        static_cast<QHBoxLayout*>(layout())->insertWidget(0, slider_, 1);
        setFocusProxy(slider_);
        setTabOrder(slider_, field_);
        // Only the user's actions: the value that `showValue` sets must not come back as an edit.
        connect(slider_, &QSlider::actionTriggered, this, [this, &session](int action) {
            if (action == QSlider::SliderMove && QGuiApplication::mouseButtons() != Qt::NoButton)
                session.preview(setting_.key(), *(dragged_ = textAt(slider_->sliderPosition())));
            else
                session.commit({{setting_.key(), textAt(slider_->sliderPosition())}});
        });
        connect(slider_, &QSlider::sliderReleased, this, [this, &session] {
            if (const auto text = std::exchange(dragged_, {}))
                session.commit({{setting_.key(), *text}});
        });
    }

    void showValue(const Setting& setting) override {
        FieldControl::showValue(setting);
        // It only grows, and not during a drag, in which the slider must keep its length.
        const int textWidth = field_->fontMetrics().horizontalAdvance(qt(setting.text));
        if (!dragged_)
            field_->setFixedWidth(std::clamp(std::max(textWidth + 20, field_->minimumWidth()), 58, 180));
        const double value = numberOf(setting);
        const double share =
            setting.logScale ? std::log(value / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_);
        if (!dragged_ && textAt(slider_->sliderPosition()) != setting.text)
            slider_->setValue(static_cast<int>(std::round(share * slider_->maximum())));
    }

private:
    /// With no more digits than the slider can tell apart.
    std::string textAt(int position) const {
        const double share = static_cast<double>(position) / slider_->maximum();
        const double exact = setting_.logScale ? low_ * std::pow(high_ / low_, share) : std::lerp(low_, high_, share);
        const double finest =
            std::pow(10, std::floor(std::log10(setting_.logScale ? exact / 100 : (high_ - low_) / 200)));
        const double step = setting_.step.value_or(finest), origin = setting_.step ? low_ : 0;
        const double value = position == 0 || position == slider_->maximum()
                                 ? exact
                                 : origin + std::round((exact - origin) / step) * step;
        if (setting_.kind == Kind::Int)
            return value >= 0x1p63 ? toText(INT64_MAX)
                                   : toText(std::llround(std::clamp(value, std::ceil(low_), std::floor(high_))));
        return formatText("{:.12g}", std::abs(value) < step * 1e-6 && low_ <= 0 ? 0 : std::clamp(value, low_, high_));
    }

    double low_, high_;
    QSlider* slider_;
    std::optional<std::string> dragged_;
};

class CheckControl : public Control {
public:
    CheckControl(Session& session, const Setting& setting) : box_(new QCheckBox) {
        box_->setAccessibleName(qt(setting.legend));
        setLayout(makeRow({box_, nullptr}));
        connect(box_, &QCheckBox::clicked, this,
                [&session, key = setting.key()](bool isOn) { session.commit({{key, isOn ? "true" : "false"}}); });
    }

    void showValue(const Setting& setting) override { box_->setChecked(numberOf(setting) != 0); }

private:
    QCheckBox* box_;
};

class ChoiceControl : public Control {
public:
    ChoiceControl(Session& session, const Setting& setting) : box_(makeComboBox(qt(setting.legend))) {
        for (const std::string& label : setting.choices)
            box_->addItem(qt(label));
        new WheelGuard(box_);
        setLayout(makeRow({box_}));
        connect(box_, &QComboBox::textActivated, this, [&session, key = setting.key()](const QString& label) {
            session.commit({{key, label.toStdString()}});
        });
    }

    void showValue(const Setting& setting) override { box_->setCurrentIndex(static_cast<int>(numberOf(setting))); }

private:
    QComboBox* box_;
};

class ColorControl : public FieldControl {
public:
    ColorControl(Session& session, const Setting& setting) : FieldControl(session, setting), well_(new QPushButton) {
        well_->setAccessibleName(qt(setting.legend) + " colour");
        well_->setFixedWidth(44);
        static_cast<QHBoxLayout*>(layout())->insertWidget(0, well_);
        connect(well_, &QPushButton::clicked, this, [this, &session] {
            auto* dialog = new QColorDialog(color_, window());
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            const std::string key = setting_.key();
            connect(dialog, &QColorDialog::currentColorChanged, &session,
                    [&session, key](const QColor& color) { session.preview(key, color.name().toStdString()); });
            connect(dialog, &QColorDialog::accepted, &session,
                    [&session, key, dialog] { session.commit({{key, dialog->selectedColor().name().toStdString()}}); });
            connect(dialog, &QColorDialog::rejected, &session, [&session] { session.commit({}); });
            dialog->open();
        });
    }

    void showValue(const Setting& setting) override {
        FieldControl::showValue(setting);
        if (const QColor color(qt(setting.text).trimmed()); std::exchange(color_, color) != color)
            well_->setStyleSheet("background: " + color.name());
    }

private:
    QPushButton* well_;
    QColor color_;
};

} // namespace

ValueField::ValueField(Accept accept) {
    connect(this, &QLineEdit::editingFinished, this, [this, accept = std::move(accept)] {
        if (!isModified())
            return;
        setModified(false);
        const auto accepted = accept(text().trimmed().toStdString());
        setTone(this, accepted ? "" : "error");
        if (!accepted) {
            setModified(hasFocus());
            QToolTip::showText(mapToGlobal(rect().bottomLeft()), plainTip(qt(accepted.error().message)), this);
        }
    });
}

void ValueField::showValue(const std::string& text) {
    shown_ = qt(text);
    if (isModified() || this->text() == shown_)
        return;
    setText(shown_);
    setCursorPosition(hasFocus() ? static_cast<int>(shown_.size()) : 0);
    setTone(this, "");
}

void ValueField::keyPressEvent(QKeyEvent* event) {
    if (step && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
        setModified(false);
        step(event->key() == Qt::Key_Up ? 1 : -1);
    } else if (event->key() == Qt::Key_Escape) {
        setText(shown_);
        setTone(this, "");
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

Control* Control::make(Session& session, const Setting& setting) {
    switch (setting.kind) {
    case Kind::Bool: return new CheckControl(session, setting);
    case Kind::Choice: return new ChoiceControl(session, setting);
    case Kind::Color: return new ColorControl(session, setting);
    default: break;
    }
    if ((setting.kind == Kind::Int || setting.kind == Kind::Float) && setting.min && setting.max &&
        *setting.min < *setting.max)
        return new SliderControl(session, setting, *setting.min, *setting.max);
    return new FieldControl(session, setting);
}

} // namespace ls
