#include "widgets/shapes/sweep_model.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

namespace ls {

void SweepModel::setSweep(const Analysis& analysis, const SweepTarget& target, std::vector<SweepPoint> points,
                          std::optional<int64_t> wanted) {
    beginResetModel();
    targetName_ = qt(target.label).section(' ', 0, 0);
    points_ = std::move(points);
    chooseColumns(analysis);
    rows_.clear();
    for (size_t i = 0; i < points_.size(); ++i) {
        const Shape& dims = points_[i].dims;
        if (!wanted || std::ranges::any_of(
                           columns_, [&](const Column& c) { return c.dim < dims.size() && dims[c.dim] == wanted; }))
            rows_.push_back(i);
    }
    endResetModel();
}

void SweepModel::chooseColumns(const Analysis& analysis) {
    const auto legal = std::ranges::find_if(points_, [](const SweepPoint& point) { return point.problem.empty(); });
    columns_.clear();
    if (legal == points_.end())
        return;
    for (size_t output = 0; output < legal->ranks.size(); ++output) {
        const std::string& name = analysis.scope.tensors[analysis.scope.outputs[output]].name;
        for (int64_t axis = 0; axis < legal->ranks[output]; ++axis)
            columns_.push_back(
                {qt(axis < 4 ? formatText("{}.{}", name, "nchw"[axis]) : formatText("{}.shape[{}]", name, axis)),
                 columns_.size()});
    }
    const auto isConstant = [&](const Column& column) {
        return std::ranges::all_of(points_, [&](const SweepPoint& p) {
            return column.dim >= p.dims.size() || p.dims[column.dim] == legal->dims[column.dim];
        });
    };
    if (!std::ranges::all_of(columns_, isConstant))
        std::erase_if(columns_, isConstant);
}

QString SweepModel::rowsInWords() const {
    constexpr qsizetype mostRanges = 8;
    QStringList ranges;
    for (int first = 0, last = 0; first < rowCount() && ranges.size() <= mostRanges; first = ++last) {
        while (last + 1 < rowCount() && rows_[last + 1] == rows_[last] + 1)
            ++last;
        ranges << (ranges.size() == mostRanges ? "…"
                   : first == last ? QString::number(pointAt(first).value)
                                   : QString("%1 to %2").arg(pointAt(first).value).arg(pointAt(last).value));
    }
    return targetName_ + " = " + ranges.join(", ");
}

QString SweepModel::describe(const SweepPoint& point) const {
    QStringList parts;
    for (const Column& column : columns_) {
        if (column.dim < point.dims.size())
            parts << QString("%1 = %2").arg(column.title).arg(point.dims[column.dim]);
    }
    return QString("%1 = %2: ").arg(targetName_).arg(point.value) +
           (point.problem.empty() ? parts.join(", ") : qt(point.problem));
}

QVariant SweepModel::data(const QModelIndex& index, int role) const {
    const SweepPoint& point = pointAt(index.row());
    if (role == Qt::ToolTipRole)
        return plainTip(describe(point));
    if (role == Qt::BackgroundRole && !point.problem.empty())
        return blend(theme().panel, theme().error, 0.15F);
    if (role == Qt::TextAlignmentRole)
        return Qt::AlignCenter;
    if (role != Qt::DisplayRole)
        return {};
    if (index.column() == 0)
        return QString::number(point.value);
    const size_t dim = columns_[index.column() - 1].dim;
    return dim < point.dims.size() ? QString::number(point.dims[dim]) : "–";
}

QVariant SweepModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if ((role != Qt::DisplayRole && role != Qt::ToolTipRole) || orientation != Qt::Horizontal)
        return {};
    return section == 0 ? targetName_ : columns_[section - 1].title;
}

} // namespace ls
