#include "widgets/editor/generated_panel.h"

#include "core/text/strings.h"

#include <QComboBox>

namespace ls {
namespace {

std::string describeResources(const std::vector<KernelInfo>& kernels, bool isGpu) {
    std::vector<std::string> lines;
    for (const KernelInfo& kernel : kernels) {
        std::vector<std::string> parts;
        if (kernel.registers)
            parts.push_back(counted(*kernel.registers, "register"));
        if (kernel.spillBytes)
            parts.push_back(formatText("{} B spilled", *kernel.spillBytes));
        if (kernel.privateBytes && isGpu) // PoCL gives one fixed figure for every kernel
            parts.push_back(formatText("{} B private", *kernel.privateBytes));
        parts.push_back(formatText("{} B local memory", kernel.localMemoryBytes));
        const std::string line = formatText("{}: {}", kernel.name, joinItems(parts, ", "));
        if (std::ranges::count(lines, line) == 0)
            lines.push_back(line);
    }
    return joinItems(lines, "\n");
}

/// PTX as it is; anything else as a dump of its start.
std::string readable(const std::string& binary) {
    constexpr size_t rowBytes = 16, shownBytes = 8192;
    const std::string_view text(binary.c_str());
    if (text.size() + 2 >= binary.size())
        return std::string(text);
    std::string dump = formatText("// The driver's binary has {} bytes.\n", binary.size());
    for (size_t offset = 0; offset < std::min(binary.size(), shownBytes); offset += rowBytes) {
        std::string row = binary.substr(offset, rowBytes);
        const QByteArray hex = QByteArray::fromStdString(row).toHex(' ');
        std::ranges::replace_if(row, [](char c) { return c < ' ' || c > '~'; }, '.');
        dump += formatText("{:04x}  {:47}  {}\n", offset, hex.constData(), row);
    }
    return dump;
}

} // namespace

GeneratedPanel::GeneratedPanel(Session& session)
    : session_(session), choice_(makeComboBox("What to show")), resources_(makeNote()),
      options_(new ElidedLabel("muted")), text_(new CodeEditor(Syntax::Kernel)) {
    choice_->addItems({"Program", "PTX or binary"});
    text_->setAccessibleName("Generated code");
    text_->setReadOnly(true);

    setFocusProxy(choice_);
    QVBoxLayout* layout = makePanelLayout(this);
    QHBoxLayout* header = makeRow({choice_});
    header->addWidget(options_, 1);
    layout->addLayout(header);
    layout->addWidget(resources_);
    layout->addWidget(text_, 1);
    connect(choice_, &QComboBox::currentIndexChanged, this, &GeneratedPanel::watchListing);
    connect(&session, &Session::devicesChanged, this, &GeneratedPanel::watchListing);
    connect(&session, &Session::analysed, this, &LazyPanel::invalidate);
    connect(&session, &Session::resultChanged, this, &LazyPanel::invalidate);
}

void GeneratedPanel::showEvent(QShowEvent* event) {
    LazyPanel::showEvent(event);
    watchListing();
}

void GeneratedPanel::hideEvent(QHideEvent*) {
    session_.watch(Watcher::Listing, {});
}

void GeneratedPanel::watchListing() {
    // OpenCL compiles the plan's text as it is, and asking for its binary costs PoCL a second compile.
    const bool isTranslated = session_.device() && session_.device()->info.backend == Backend::Cuda;
    const Look look = [this](Runner& runner) -> Delivery {
        const auto listing = runner.ask(message::GetListing{});
        return [this, listing = listing.value_or(Listing()), analysis = runner.lastRun()] {
            listing_ = listing;
            listed_ = analysis;
            invalidate();
        };
    };
    listed_.reset();
    session_.watch(Watcher::Listing, isVisible() && (isTranslated || choice_->currentIndex() == 1) ? look : nullptr);
    invalidate();
}

void GeneratedPanel::refresh() {
    const std::optional<Plan>& plan = session_.analysis()->plan;
    const bool isListed = plan && listed_ && listed_->plan->programs == plan->programs;
    const auto& result = session_.result();
    resources_->setText(
        result && !session_.isStale()
            ? qt(describeResources(result->report.kernels, session_.device() && session_.device()->info.isGpu))
            : "Registers and memory appear after a run.");
    options_->setText(qt(isListed ? listing_.options : plan ? joinItems(plan->programs[0].flags, " ") : ""));
    options_->setToolTip(plainTip(options_->text()));
    if (!plan)
        text_->replaceAll("// The program appears once the layer has no errors.");
    else if (choice_->currentIndex() == 1)
        text_->replaceAll(isListed ? readable(listing_.binary) : "// This appears once the kernel has been compiled.");
    else
        text_->replaceAll(isListed && !listing_.source.empty() ? listing_.source : readable(plan->programs[0].text));
}

ConsolePanel::ConsolePanel(Session& session)
    : session_(session), text_(new CodeEditor(Syntax::Plain)),
      empty_(makeNote("What the kernel prints with printf appears here.")) {
    text_->setReadOnly(true);
    text_->setAccessibleName("Console");
    empty_->setAlignment(Qt::AlignCenter);
    setFocusProxy(text_);
    QVBoxLayout* layout = makePanelLayout(this);
    layout->addWidget(text_);
    layout->addWidget(empty_);
    connect(&session, &Session::resultChanged, this, &LazyPanel::invalidate);
}

void ConsolePanel::refresh() {
    const std::string printed = session_.result() ? session_.result()->report.printed : "";
    text_->replaceAll(printed);
    text_->setVisible(!printed.empty());
    empty_->setVisible(printed.empty());
}

} // namespace ls
