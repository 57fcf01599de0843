#pragma once

#include "core/layer/sweep.h"

#include <QAbstractTableModel>

namespace ls {

/// A sweep as a table: the swept value, then each output dim that moves with it.
class SweepModel : public QAbstractTableModel {
    Q_OBJECT
public:
    struct Column {
        QString title;
        size_t dim; ///< Of SweepPoint::dims.
    };

    /// With `wanted`, only the points where a column has that value are rows.
    void setSweep(const Analysis& analysis, const SweepTarget& target, std::vector<SweepPoint> points,
                  std::optional<int64_t> wanted);

    const std::vector<SweepPoint>& points() const { return points_; }
    const std::vector<Column>& columns() const { return columns_; }
    const SweepPoint& pointAt(int row) const { return points_[rows_[row]]; }
    /// The rows' values as ranges, such as "897 to 900, 1200".
    QString rowsInWords() const;
    QString describe(const SweepPoint& point) const;

    int rowCount(const QModelIndex& = {}) const override { return static_cast<int>(rows_.size()); }
    int columnCount(const QModelIndex& = {}) const override { return 1 + static_cast<int>(columns_.size()); }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void chooseColumns(const Analysis& analysis);

    QString targetName_;
    std::vector<SweepPoint> points_;
    std::vector<Column> columns_;
    std::vector<size_t> rows_;
};

} // namespace ls
