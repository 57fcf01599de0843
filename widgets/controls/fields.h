#pragma once

#include "core/layer/setting.h"
#include "widgets/session/session.h"

#include <QLineEdit>

namespace ls {

/// A line whose text takes effect on Enter or on leaving it, and is marked, with the reason, if it cannot.
class ValueField : public QLineEdit {
    Q_OBJECT
public:
    using Accept = std::function<Result<void>(const std::string&)>;

    explicit ValueField(Accept accept);
    /// Leaves alone what the user is typing.
    void showValue(const std::string& text);

    /// Set to make Up and Down step the value.
    std::function<void(int)> step;

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString shown_;
};

/// The widgets for one Parameter or Option.
class Control : public QWidget {
    Q_OBJECT
public:
    /// Makes the control that suits the setting's kind and range.
    static Control* make(Session& session, const Setting& setting);
    /// Takes a new value. Anything else of the setting is as it was when the control was made.
    virtual void showValue(const Setting& setting) = 0;
};

} // namespace ls
