#include "widgets/present/presenter.h"

#include "core/text/strings.h"
#include "widgets/present/dials.h"
#include "widgets/present/playlist.h"
#include "widgets/present/stage.h"
#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QPushButton>
#include <QStandardPaths>

#include <ranges>

namespace ls {
namespace {

bool isReport(const std::filesystem::path& path) {
    return lowered(path.extension().string()).starts_with(".htm");
}

/// Why the picture does not follow the controls, if it does not.
QString troubleOf(Session& session) {
    const Diagnostics problems = session.problems();
    const auto error = std::ranges::find(problems, Severity::Error, &Diagnostic::severity);
    if (session.state() == RunState::Untrusted)
        return "This layer runs once you trust its folder, " + qt(session.layerPath().parent_path().string()) + ".";
    if (session.state() == RunState::Held)
        return "With these settings the layer once crashed or hung.";
    if (error == problems.end())
        return {};
    return (session.result() && session.isStale() ? "This is the last picture that worked. " : "Something is wrong. ") +
           qt(uppered(error->message.substr(0, 1)) + error->message.substr(std::min<size_t>(1, error->message.size())))
               .section('\n', 0, 0);
}

} // namespace

Presenter::Presenter(Programme programme, QWidget* parent)
    : QWidget(parent, Qt::Window), programme_(std::move(programme)), playlist_(playlistFor(programme_.layers)),
      stage_(new Stage(session_)), dials_(new Dials(session_)), trouble_(new Banner), notice_(new Banner),
      title_(new ElidedLabel("title")), description_(makeNote()), speed_(new ElidedLabel),
      detail_(new ElidedLabel("muted")), count_(makeLabel({}, "muted")), waiting_(makeNote()) {
    setLayout(makeRow({makeHall(), makeSide()}));
    layout()->setSpacing(0);
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    setAcceptDrops(true);
    stage_->setFocus();
    noticeTimer_.setSingleShot(true);
    connect(&noticeTimer_, &QTimer::timeout, notice_, &QWidget::hide);
    connect(stage_, &Stage::painted, this, [this] { ++frames_; });
    connect(&second_, &QTimer::timeout, this, [this] {
        framesLastSecond_ = std::exchange(frames_, 0);
        followSpeed();
    });
    connect(dials_, &Dials::playingChanged, this, &Presenter::followPlaying);
    connect(&session_, &Session::resultChanged, this, &Presenter::followResult);
    connect(&session_, &Session::timingChanged, this, &Presenter::followSpeed);
    for (const auto signal : {&Session::stateChanged, &Session::problemsChanged, &Session::timingChanged})
        connect(&session_, signal, this, &Presenter::followState);

    for (std::filesystem::path& layer : programme_.layers)
        layer = std::filesystem::absolute(layer).lexically_normal();
    const auto first = std::ranges::find(playlist_, programme_.first.empty() ? programme_.layers[0] : programme_.first);
    place_ = first - playlist_.begin();
    session_.chooseDevice(programme_.deviceId);
    // A remote device is listed only where someone has connected to it.
    if (const auto device = programme_.editing ? programme_.editing->device() : std::nullopt; device && device->remote)
        connect(
            &session_, &Session::devicesChanged, this, [this, device] { session_.addDevices({*device}); },
            Qt::SingleShotConnection);
    step(0);
}

// The parts refer to the session, which would otherwise go before them.
Presenter::~Presenter() {
    session_.close();
    session_.disconnect();
    delete dials_;
    delete stage_;
}

void Presenter::step(int by) {
    place_ = (place_ + playlist_.size() + by) % playlist_.size();
    const std::filesystem::path& layer = playlist_[place_];
    saveTarget_.clear();
    session_.present(layer, programme_.editing,
                     programme_.hasConsent && std::ranges::count(programme_.layers, layer) > 0);
    const AnalysisPtr analysis = session_.analysis();
    setWindowTitle(qt(analysis->name + " – Layersmith"));
    title_->setText(qt(analysis->name));
    description_->setText(qt(analysis->description));
    count_->setText(QString("%1 of %2").arg(place_ + 1).arg(playlist_.size()));
    exampleShape_.reset();
    if (!analysis->scope.inputs.empty())
        exampleShape_ = analysis->scope.tensors[analysis->scope.inputs[0]].storage.shape;
    if (!photo_.empty() && exampleShape_)
        applyPhoto();
}

void Presenter::usePhoto(const std::filesystem::path& photo) {
    const auto header = readDataHeader(photo);
    if (!header || !header->isPicture)
        return tell(qt(photo.filename().string()) + " is not a PNG or JPEG picture that can be read.");
    photo_ = photo;
    applyPhoto();
}

void Presenter::applyPhoto() {
    const auto header = readDataHeader(photo_);
    if (const auto shape = header && exampleShape_ ? shapeForPhoto(*exampleShape_, header->shape) : std::nullopt)
        session_.substituteInput(0, photo_, *shape);
    else
        tell("This layer takes no photo. The next one that does will use yours.");
}

void Presenter::take(const QMimeData& data) {
    if (!data.urls().isEmpty() && data.urls()[0].isLocalFile())
        return usePhoto(data.urls()[0].toLocalFile().toStdString());
    const QImage image = data.imageData().value<QImage>();
    const QString file = pasted_.filePath(QString("pasted-%1.png").arg(++pasteCount_));
    constexpr int hardlyCompressed = 85;
    if (image.isNull())
        tell("That holds no picture.");
    else if (image.save(file, nullptr, hardlyCompressed))
        usePhoto(file.toStdString());
    else
        tell("The picture could not be written to " + pasted_.path() + ".");
}

void Presenter::dragEnterEvent(QDragEnterEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(event->mimeData()->hasUrls() || event->mimeData()->hasImage());
}

void Presenter::dropEvent(QDropEvent* event) {
    take(*event->mimeData());
}

void Presenter::choosePhoto() {
    const QString file = QFileDialog::getOpenFileName(
        this, "Choose a photo", QStandardPaths::writableLocation(QStandardPaths::PicturesLocation),
        "Pictures (*.png *.jpg *.jpeg);;All files (*)");
    if (!file.isEmpty())
        usePhoto(file.toStdString());
}

void Presenter::chooseTarget(const QString& ending, const QString& filter) {
    dials_->setPlaying(false);
    QFileDialog dialog(this, "Save", QDir::home().filePath(title_->text().replace('/', '-') + ending), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    if (dialog.exec() == QDialog::Accepted)
        save(dialog.selectedFiles().at(0).toStdString());
}

void Presenter::save(const std::filesystem::path& target) {
    dials_->setPlaying(false);
    saveTarget_ = target;
    tell(isReport(target) ? "Measuring the speed for the report…" : "Saving…");
    saveIfReady();
}

void Presenter::saveIfReady() {
    if (saveTarget_.empty() || session_.isBusy() ||
        (isReport(saveTarget_) && session_.state() == RunState::Passed && !session_.isTimingCurrent()))
        return;
    const std::filesystem::path target = std::exchange(saveTarget_, {});
    if (!session_.result() || (session_.isStale() && isReport(target)))
        return tell("Nothing was saved, since the layer does not run.");
    const auto timing = session_.isTimingCurrent() ? std::optional(session_.timing()->timing) : std::nullopt;
    const auto write = [=, this](const Snapshot& snapshot) {
        const auto saved =
            isReport(target) ? saveReport(target, snapshot, session_.device().value_or(DeviceEntry()).info.name, timing)
                             : savePicture(target, snapshot.after);
        if (!saved || !isReport(target))
            return tell(saved ? "Saved " + qt(target.string()) : "Nothing was saved: " + qt(saved.error().message));
        noticeTimer_.stop(); // it stays until it has been read
        notice_->ask(qt(formatText("Saved {}\nIt contains the settings, the device's name and: {}.", target.string(),
                                   joinItems(std::views::keys(listReportContents(snapshot)), ", "))),
                     {{"OK", {}}});
    };
    if (session_.isStale()) // the worker may be gone, but the picture is still on the screen
        return write({.after = stage_->frame().image});
    session_.watch(Watcher::Saving, [this, write](Runner& runner) -> Delivery {
        return [this, write, snapshot = takeSnapshot(runner)] {
            session_.watch(Watcher::Saving, {});
            write(snapshot);
        };
    });
}

void Presenter::tell(const QString& message) {
    notice_->ask(message, {});
    noticeTimer_.start(5000);
}

void Presenter::followResult() {
    std::optional<std::pair<ViewMode, std::optional<int>>> view;
    const Analysis* analysis = session_.result() ? session_.result()->analysis.get() : nullptr;
    if (analysis) {
        const ViewMode mode = presentedMode(*analysis, analysis->scope.outputs[0]);
        const std::vector<int>& inputs = analysis->scope.inputs;
        const bool compares = mode == ViewMode::Picture && !inputs.empty() && analysis->ports[inputs[0]].holdsPicture;
        view = {mode, compares ? std::optional(inputs[0]) : std::nullopt};
    }
    if (std::exchange(shownView_, view) != view && analysis)
        stage_->showTensor({.buffer = analysis->scope.outputs[0], .mode = view->first}, view->second);
    if (!analysis) {
        stage_->clear();
        session_.watch(Watcher::Picture, {});
    }
    followState();
    followSpeed();
}

void Presenter::followState() {
    const QString trouble = troubleOf(session_);
    waiting_->setText(session_.result() || !trouble.isEmpty() ? "" : "Getting ready…");
    if (std::exchange(shownTrouble_, trouble) != trouble) {
        const Banner::Choice trust{"Trust this folder", [this] { session_.trust(); }};
        const Banner::Choice reset{"Reset", [this] { dials_->reset(); }};
        trouble_->ask(trouble, {session_.state() == RunState::Untrusted ? trust : reset});
        trouble_->setVisible(!trouble.isEmpty());
        followSpeed();
    }
    saveIfReady();
}

void Presenter::followPlaying() {
    const bool isPlaying = dials_->isPlaying();
    play_->setEnabled(dials_->canPlay());
    play_->setText(isPlaying ? " Pause" : " Play");
    play_->setIcon(icon(isPlaying ? "pause-fill" : "play-fill", &Theme::onAccent));
    stage_->setExplaining(!isPlaying);
    frames_ = framesLastSecond_ = 0;
    isPlaying ? second_.start(1000) : second_.stop();
    followSpeed();
}

void Presenter::followSpeed() {
    const bool makesPicture = shownView_ && shownView_->first == ViewMode::Picture;
    if (const auto& timing = session_.timing())
        speed_->setText(qt(speedSentence(timing->timing.cold.times.median(), makesPicture)));
    else
        speed_->setText(!session_.result() || !shownTrouble_.isEmpty() ? " "
                        : dials_->isPlaying()                          ? "Pause to measure the speed"
                                                                       : "Measuring the speed…");
    const bool hasInput = !session_.analysis()->scope.inputs.empty();
    QString hint = hasInput ? "Point at the result to see what a pixel depends on. Drop or paste a photo of your own."
                            : "This layer has no input.";
    if (dials_->isPlaying())
        hint = framesLastSecond_ > 0 ? QString("The screen shows %1 a second.").arg(framesLastSecond_) : "";
    const auto device = session_.device();
    detail_->setText(!device              ? hint
                     : device->info.isGpu ? QString("On %1.  %2").arg(qt(device->info.name), hint)
                                          : "On the processor, with no graphics card.  " + hint);
}

} // namespace ls
