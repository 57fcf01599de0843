#include "widgets/present/presenter.h"

#include "widgets/present/dials.h"
#include "widgets/present/stage.h"
#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QAction>
#include <QClipboard>
#include <QFile>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPushButton>
#include <QRegularExpression>

#include <cmath>

// Where Present's parts stand, and its commands.
namespace ls {
namespace {

QString presentSheet(double scale) {
    static const QRegularExpression length(R"((\d+)px)");
    QFile file(":/present.qss");
    file.open(QIODevice::ReadOnly);
    const QString sheet = file.readAll();
    QString scaled;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : length.globalMatch(sheet)) {
        scaled += sheet.mid(done, match.capturedStart() - done) +
                  QString::number(static_cast<int>(match.captured(1).toInt() * scale));
        done = match.capturedEnd(1);
    }
    return scaled + sheet.mid(done);
}

QVBoxLayout* makeColumn(QWidget* owner, const char* name) {
    owner->setObjectName(name);
    auto* column = new QVBoxLayout(owner);
    column->setContentsMargins({});
    column->setSpacing(6);
    return column;
}

} // namespace

QPushButton* Presenter::addCommand(const QString& title, const char* iconName, const QList<QKeySequence>& keys,
                                   const std::function<void()>& action) {
    addAction(icon(iconName), title, this, action)->setShortcuts(keys);
    QPushButton* button = makePresentButton(icon(iconName), {}, title.section('\t', 0, 0));
    if (!keys.isEmpty())
        button->setToolTip(QString("%1 (%2)").arg(title, keys[0].toString()));
    connect(button, &QPushButton::clicked, this, action);
    return button;
}

QWidget* Presenter::makeHall() {
    auto* hall = new QFrame;
    description_->setObjectName("description");
    description_->setAlignment(Qt::AlignTop);
    speed_->setObjectName("speed");
    detail_->setObjectName("detail");
    waiting_->setAlignment(Qt::AlignCenter);
    waiting_->setAttribute(Qt::WA_TransparentForMouseEvents);
    stage_->backdrop = &Theme::window;
    // Messages lie over the picture, so that it does not jump.
    auto* stack = new QGridLayout;
    stack->addWidget(stage_, 0, 0);
    stack->addWidget(waiting_, 0, 0);
    stack->addWidget(trouble_, 0, 0, Qt::AlignTop);
    stack->addWidget(notice_, 0, 0, Qt::AlignBottom);
    QVBoxLayout* column = makeColumn(hall, "hall");
    column->addWidget(title_);
    column->addWidget(description_);
    column->addLayout(stack, 1);
    column->addSpacing(2);
    column->addWidget(speed_);
    column->addWidget(detail_);
    return hall;
}

QWidget* Presenter::makeSide() {
    const auto labelled = [](QPushButton* button, const QString& text) {
        button->setText(" " + text);
        return button;
    };
    QPushButton* previous = addCommand("Previous layer", "chevron-left", {Qt::Key_PageUp}, [this] { step(-1); });
    QPushButton* next = addCommand("Next layer", "chevron-right", {Qt::Key_PageDown}, [this] { step(1); });
    play_ = addCommand("Play or pause\tSpace", "play-fill", {}, [this] { dials_->setPlaying(!dials_->isPlaying()); });
    QPushButton* reset = addCommand("Reset", "arrow-counterclockwise", {Qt::Key_R}, [this] { dials_->reset(); });
    QPushButton* photo = addCommand("Use a photo…", "image", {QKeySequence::Open}, [this] { choosePhoto(); });
    QPushButton* picture = addCommand("Save the picture…", "download", {QKeySequence::Save},
                                      [this] { chooseTarget(".png", "Pictures (*.png *.jpg)"); });
    QPushButton* report = addCommand("Save a report…", "file-earmark-richtext", {QKeySequence("Ctrl+Shift+S")},
                                     [this] { chooseTarget(".html", "Web pages (*.html)"); });
    addKeyCommands();
    QPushButton* leave = addCommand("Leave", "x-lg", {Qt::Key_Escape, Qt::Key_F5}, [this] { close(); });
    for (QPushButton* button : {previous, next, leave})
        setTone(button, "quiet");
    setTone(play_, "primary");

    auto* side = new QFrame;
    QVBoxLayout* column = makeColumn(side, "side");
    column->addLayout(makeRow({previous, count_, next, nullptr, leave}));
    column->addSpacing(6);
    column->addWidget(dials_, 1);
    column->addLayout(makeRow({play_, labelled(reset, "Reset")}));
    column->addLayout(makeRow({labelled(photo, "Photo"), labelled(picture, "Save"), labelled(report, "Report")}));
    return side;
}

void Presenter::addKeyCommands() {
    addAction("Paste a photo", QKeySequence::Paste, this, [this] {
        if (const QMimeData* data = QGuiApplication::clipboard()->mimeData())
            take(*data);
    });
    addAction("Show more of the result", Qt::Key_BracketLeft, this, [this] { stage_->setWipe(stage_->wipe() - 0.1); });
    addAction("Show more of the input", Qt::Key_BracketRight, this, [this] { stage_->setWipe(stage_->wipe() + 0.1); });
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

void Presenter::keyPressEvent(QKeyEvent* event) {
    // Not shortcuts, so that a check box or a field that has the focus comes first.
    if (event->key() == Qt::Key_Space)
        dials_->setPlaying(!dials_->isPlaying());
    else if (event->key() >= Qt::Key_1 && event->key() <= Qt::Key_9)
        dials_->choosePreset(event->key() - Qt::Key_1);
    else
        QWidget::keyPressEvent(event);
}

void Presenter::resizeEvent(QResizeEvent*) {
    const double scale = std::max(0.75, std::floor(8 * std::min(width() / 1360.0, height() / 760.0)) / 8);
    if (std::exchange(scale_, scale) != scale)
        setStyleSheet(presentSheet(scale));
}

} // namespace ls
