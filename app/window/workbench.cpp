#include "app/window/workbench.h"

#include "widgets/controls/controls_panel.h"
#include "widgets/editor/editors.h"
#include "widgets/editor/generated_panel.h"
#include "widgets/editor/problems_panel.h"
#include "widgets/shapes/launch_panel.h"
#include "widgets/shapes/shapes_panel.h"
#include "widgets/shapes/sweep_panel.h"
#include "widgets/timing/timing_panel.h"
#include "widgets/tune/tuning_panel.h"
#include "widgets/verify/verify_panel.h"
#include "widgets/viewer/result_panel.h"

namespace ls {
namespace {

constexpr int cardGap = 6;

/// The shares are of a thousand, and hold as the window is resized.
QSplitter* split(QSplitter* splitter, int firstShare) {
    splitter->setHandleWidth(cardGap);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({10 * firstShare, 10 * (1000 - firstShare)});
    return splitter;
}

QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second, int firstShare) {
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return split(splitter, firstShare);
}

} // namespace

Workbench::Workbench(Session& session)
    : editors(new Editors(session)), shapes(new ShapesPanel(session)), result(new ResultPanel(session)),
      controls(new ControlsPanel(session)), verify(new VerifyPanel(session)), timing(new TimingPanel(session)),
      tuning(new TuningPanel(session)), session_(session), trust_(new Banner), news_(new Banner) {
    auto* problems = new ProblemsPanel(session);
    Card* debugCard = makeCard({{"Shapes", shapes},
                                {"Sweep", new SweepPanel(session)},
                                {"Launch", new LaunchPanel(session)},
                                {"Problems", problems}});
    Card* runCard = makeCard({{"Timing", timing},
                              {"Verify", verify},
                              {"Generated", new GeneratedPanel(session)},
                              {"Console", new ConsolePanel(session)}});
    Card* resultCard = makeCard({{"Result", result}});
    Card* controlsCard = makeCard({{"Controls", controls}});
    runCard->addPage(tuning, "Tuning", 1);
    panels.push_back({"Tuning", runCard, tuning}); // the first ten have keys of their own
    resultCard->addTools(result->tools());
    controlsCard->addTools(controls->tools());

    QSplitter* left = split(Qt::Vertical, split(editors, 520), split(Qt::Horizontal, debugCard, runCard, 590), 600);
    QSplitter* right = split(Qt::Vertical, resultCard, controlsCard, 510);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(cardGap, 0, cardGap, 0);
    layout->setSpacing(cardGap);
    layout->addWidget(trust_);
    layout->addWidget(news_);
    layout->addWidget(split(Qt::Horizontal, left, right, 680), 1);

    connect(&session, &Session::opened, this, &Workbench::followTrust);
    connect(&session, &Session::opened, news_, &QWidget::hide);
    connect(&session, &Session::trustChanged, this, &Workbench::followTrust);
    connect(&session, &Session::problemsChanged, this, [=, this] {
        const size_t count = session_.problems().size();
        debugCard->setTitle(problems, count == 0 ? "Problems" : QString("Problems (%1)").arg(count));
    });
}

Card* Workbench::makeCard(std::initializer_list<std::pair<QString, QWidget*>> pages) {
    auto* card = new Card;
    for (const auto& [title, page] : pages) {
        card->addPage(page, title);
        panels.push_back({title, card, page});
    }
    return card;
}

void Workbench::bringForward(QWidget* page) {
    std::ranges::find(panels, page, &Panel::page)->card->showPage(page);
}

void Workbench::announce(const QString& news, std::vector<Banner::Choice> choices) {
    choices.insert(choices.begin(), {"OK", {}});
    news_->ask(news, choices);
}

void Workbench::followTrust() {
    trust_->ask(QString("Nothing in %1 runs until you trust that folder, since a kernel can do whatever you can. "
                        "Shapes and trees work regardless.")
                    .arg(qt(session_.layerPath().parent_path().string())),
                {{"Trust this folder", [this] { session_.trust(); }}});
    trust_->setVisible(!session_.isTrusted());
}

} // namespace ls
