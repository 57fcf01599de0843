#include "widgets/timing/timing_view.h"

#include "widgets/theme/plot.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QTreeWidget>

#include <cmath>

namespace ls {

TimingView::TimingView(Session& session) : session_(session), layout_(new QVBoxLayout(this)) {
    layout_->setContentsMargins({});
    layout_->setSpacing(3);
}

std::vector<Measurement> TimingView::measurements() const {
    if (!session_.isTimingCurrent())
        return {};
    const RunResult& run = *session_.result();
    return {{{}, run.analysis, *session_.device(), run.report.compileMilliseconds, session_.timing()->timing}};
}

Plot& TimingView::plot(int placeInLayout) {
    if (!plot_)
        layout_->insertWidget(placeInLayout, plot_ = new Plot, 1);
    return *plot_;
}

void useLogScale(QCPAxis* axis, double low, double high, const std::function<std::string(double)>& format) {
    constexpr int mostTicks = 4;
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const double decades = std::log10(high / low);
    const int step = std::max(1, static_cast<int>(std::ceil(decades / mostTicks)));
    const std::vector<double> multiples = decades < 0.5   ? std::vector<double>{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8}
                                          : decades < 1.8 ? std::vector<double>{1, 2, 5}
                                                          : std::vector<double>{1};
    for (int power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high); power += step) {
        for (const double multiple : multiples)
            ticker->addTick(multiple * std::pow(10, power), qt(format(multiple * std::pow(10, power))));
    }
    axis->setScaleType(QCPAxis::stLogarithmic);
    axis->setTicker(ticker);
    axis->setRange(low, high);
}

QTreeWidget* makeTable(const QString& accessibleName, int columns, int wide) {
    auto* table = new QTreeWidget;
    table->setAccessibleName(accessibleName);
    table->setColumnCount(columns);
    table->setHeaderHidden(true);
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setMinimumHeight(40);
    table->header()->setStretchLastSection(false);
    table->header()->setMinimumSectionSize(8);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->header()->setSectionResizeMode(wide, QHeaderView::Stretch);
    return table;
}

void exportResults(QWidget* panel, const std::filesystem::path& suggestion,
                   const std::function<Result<void>(const std::filesystem::path&)>& save) {
    QFileDialog dialog(panel, "Export the results", qt(suggestion.string()), "JSON (*.json);;CSV (*.csv)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("json");
    QObject::connect(&dialog, &QFileDialog::filterSelected,
                     [&](const QString& filter) { dialog.setDefaultSuffix(filter.section(' ', 0, 0).toLower()); });
    if (dialog.exec() != QDialog::Accepted)
        return;
    if (const auto saved = save(dialog.selectedFiles()[0].toStdString()); !saved)
        QMessageBox::warning(panel, "Export the results", plainTip(qt(saved.error().message)));
}

} // namespace ls
