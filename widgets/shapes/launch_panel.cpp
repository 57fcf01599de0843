#include "widgets/shapes/launch_panel.h"

#include "core/text/c_tokens.h"
#include "core/text/strings.h"
#include "widgets/shapes/group_grid.h"
#include "widgets/theme/theme.h"
#include "widgets/viewer/frames.h"

#include <QComboBox>
#include <QHeaderView>
#include <QTreeWidget>

namespace ls {
namespace {

/// The kernel's parameters as its author wrote them. This needs no compiler, so it works before trust too.
std::vector<std::string> writtenParameters(const Analysis& analysis, const std::string& entry) {
    std::vector<std::string> written;
    for (const SourcePtr& source : analysis.kernelSources) {
        const CTokens tokens = tokenizeC(source->text());
        for (const KernelDefinition& kernel : findKernels(tokens)) {
            if (tokens[kernel.name].text != entry || !written.empty())
                continue;
            for (const auto& [first, last] : kernel.parameters)
                written.push_back(singleSpaced(source->text({tokens[first].offset, tokens[last - 1].span().end})));
        }
    }
    return written;
}

std::string resolvedType(const KernelParameter& parameter) {
    if (!parameter.type)
        return parameter.typeName;
    return std::string(typeName(*parameter.type)) + (parameter.kind == KernelParameter::Kind::Scalar ? "" : "*");
}

} // namespace

LaunchPanel::LaunchPanel(Session& session)
    : session_(session), choice_(makeComboBox("Launch")), grid_(new GroupGrid), arguments_(new QTreeWidget),
      sizes_(new ElidedLabel), limits_(new ElidedLabel("muted")) {
    arguments_->setAccessibleName("Arguments");
    arguments_->setHeaderLabels({"Call", "Value", "Kernel's parameter"});
    arguments_->setRootIsDecorated(false);
    arguments_->setTextElideMode(Qt::ElideLeft);
    arguments_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    arguments_->header()->setSectionResizeMode(2, QHeaderView::Stretch);
    arguments_->header()->setMaximumSectionSize(260);
    sizes_->setObjectName("sizes");
    setFocusProxy(arguments_);
    auto* left = new QVBoxLayout;
    left->addWidget(choice_);
    left->addWidget(grid_, 1);
    QHBoxLayout* row = makeRow({});
    row->addLayout(left, 1);
    row->addWidget(arguments_, 2);
    QVBoxLayout* layout = makePanelLayout(this);
    layout->addLayout(row, 1);
    layout->addWidget(sizes_);
    layout->addWidget(limits_);

    connect(choice_, &QComboBox::currentIndexChanged, this, &LazyPanel::invalidate);
    connect(&session, &Session::opened, this, [this] { grid_->setPicture({}); });
    connect(&session, &Session::analysed, this, &LazyPanel::invalidate);
    connect(&session, &Session::problemsChanged, this, &LazyPanel::invalidate);
    connect(arguments_, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem* item) {
        if (const size_t index = arguments_->indexOfTopLevelItem(item); index < argumentSpans_.size())
            emit session_.revealRequested(session_.analysis()->file->source, argumentSpans_[index], false);
    });
}

void LaunchPanel::showEvent(QShowEvent* event) {
    LazyPanel::showEvent(event);
    session_.watch(Watcher::Launch, [this](Runner& runner) -> Delivery {
        const Analysis& analysis = *runner.lastRun();
        ViewSettings settings{.buffer = analysis.scope.outputs[0], .viewport = {480, 360}};
        settings.mode =
            defaultMode(analysis, settings.buffer) == ViewMode::Picture ? ViewMode::Picture : ViewMode::Channel;
        return [this, frame = renderFrame(runner, settings)] { grid_->setPicture(frame.image); };
    });
}

void LaunchPanel::hideEvent(QHideEvent*) {
    session_.watch(Watcher::Launch, {});
}

void LaunchPanel::refresh() {
    const Analysis& analysis = *session_.analysis();
    for (QWidget* part : std::initializer_list<QWidget*>{grid_, arguments_, choice_})
        part->setEnabled(!analysis.launches.empty());
    if (analysis.launches.empty() || analysis.scope.outputs.empty()) {
        sizes_->setText("The launch appears here once its expressions have values.");
        limits_->clear();
        return;
    }
    QStringList names;
    for (const LaunchSite& site : analysis.launches)
        names << QString("%1. %2").arg(names.size() + 1).arg(qt(site.launch.entry));
    setItems(choice_, names);
    choice_->setVisible(names.size() > 1);
    const LaunchSite& site = analysis.launches[choice_->currentIndex()];
    grid_->showLaunch(site, analysis.scope.tensors[analysis.scope.outputs[0]].storage.shape);
    showArguments(site);
    showSizes(site);
}

const KernelInfo* LaunchPanel::compiledKernel(const Launch& launch) const {
    const auto& result = session_.result();
    const auto& plan = session_.analysis()->plan;
    if (!result || !plan || result->analysis->plan->programs != plan->programs)
        return nullptr;
    const auto found = std::ranges::find(result->report.kernels, launch.entry, &KernelInfo::name);
    return found == result->report.kernels.end() ? nullptr : &*found;
}

void LaunchPanel::showArguments(const LaunchSite& site) {
    const Analysis& analysis = *session_.analysis();
    const Expression& call = *analysis.expressionAt(site.element->spanOf("call").begin);
    const std::vector<int>& nodes = call.tree()[call.tree().root()].children;
    const std::vector<std::string> written = writtenParameters(analysis, site.launch.entry);
    const KernelInfo* compiled = compiledKernel(site.launch);
    // A list of inputs is one row here, but a parameter for each of them in the compiled kernel.
    const size_t spliced = std::max(site.argumentNodes.size(), nodes.size()) - nodes.size();
    const size_t declared = compiled ? std::max(compiled->parameters.size(), spliced) - spliced : written.size();
    const auto placeOf = [&](size_t row) -> size_t {
        return row < nodes.size() && spliced > 0
                   ? std::ranges::find(site.argumentNodes, nodes[row]) - site.argumentNodes.begin()
                   : row + spliced;
    };
    const Diagnostics problems = session_.problems();
    arguments_->clear();
    argumentSpans_.clear();
    for (size_t i = 0; i < std::max(nodes.size(), declared); ++i) {
        const bool isShared = i == nodes.size() && site.launch.sharedBytes;
        const std::string type = compiled && i < declared ? resolvedType(compiled->parameters[placeOf(i)]) : "";
        auto* item = new QTreeWidgetItem(
            arguments_, {qt(i < nodes.size() ? call.tree().text(nodes[i])
                            : isShared       ? "shared"
                                             : "missing"),
                         withShortFloats(i < nodes.size() ? describe(*call.trace.steps[nodes[i]].value, analysis.scope)
                                         : isShared       ? counted(*site.launch.sharedBytes, "byte")
                                                          : ""),
                         qt(written.size() == declared && i < declared ? written[i]
                            : i < declared || declared == 0            ? type
                                                                       : "none")});
        item->setForeground(1, theme().accent);
        item->setToolTip(2, plainTip(item->text(2) + (type.empty() ? "" : "\ncompiled as " + qt(type))));
        if (i < nodes.size())
            argumentSpans_.push_back(call.tree()[nodes[i]].span);
        const auto problem =
            i < nodes.size() ? std::ranges::find(problems, argumentSpans_[i], &Diagnostic::span) : problems.end();
        if (problem != problems.end() || (i >= nodes.size() && !isShared) || (declared > 0 && i >= declared)) {
            item->setIcon(0, icon("x-circle-fill", &Theme::error));
            item->setToolTip(0, problem == problems.end() ? "The call and the kernel differ in length"
                                                          : plainTip(qt(problem->message)));
        }
    }
}

void LaunchPanel::showSizes(const LaunchSite& site) {
    const Launch& launch = site.launch;
    const int64_t items = elementCount(launch.global), idle = items - elementCount(site.requested);
    Shape groups = launch.local;
    std::ranges::transform(launch.global, launch.local, groups.begin(), std::divides());
    sizes_->setText(
        qt(launch.local.empty()
               ? formatText("{} work-items, in groups that the device chooses", formatShape(launch.global))
               : formatText("{} group{} of {}; {} of {} work-items idle ({:.1f}%)", formatShape(groups),
                            groups == Shape{1} ? "" : "s", formatShape(launch.local), idle, items,
                            100 * static_cast<double>(idle) / static_cast<double>(std::max<int64_t>(items, 1)))));
    const auto device = session_.device();
    if (!device)
        return limits_->setText("The limits appear once there is a device.");
    const KernelInfo* kernel = compiledKernel(launch);
    const int64_t most =
        kernel ? std::min(kernel->maxGroupItems, device->info.maxGroupItems) : device->info.maxGroupItems;
    const int64_t memory = launch.sharedBytes.value_or(0) + (kernel ? kernel->localMemoryBytes : 0);
    limits_->setText(qt(formatText("A group has {} {} work-items allowed, and {} of {} local memory",
                                   launch.local.empty() ? "up to the" : formatText("{} of", elementCount(launch.local)),
                                   most, formatBytes(static_cast<double>(memory)),
                                   formatBytes(static_cast<double>(device->info.localMemoryBytes)))));
    setTone(limits_, elementCount(launch.local) > most || memory > device->info.localMemoryBytes ? "error" : "muted");
}

} // namespace ls
