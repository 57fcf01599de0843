#include "widgets/verify/error_map.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QPainter>

namespace ls {

ErrorMap::ErrorMap() {
    setAccessibleName("Error map");
    setMinimumHeight(30);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ErrorMap::showMismatch(const Mismatch& mismatch) {
    constexpr int64_t mostAcross = 128, mostDown = 48;
    const auto [batches, channels, rows, columns] = asFourAxes(mismatch.shape);
    std::vector<int64_t> wrongInPlane(batches * channels);
    for (int64_t cell = 0; cell < std::ssize(mismatch.errors); ++cell)
        wrongInPlane[cell / (rows * columns)] += mismatch.errors[cell] > 1 ? 1 : 0;
    const int64_t plane = std::ranges::max_element(wrongInPlane) - wrongInPlane.begin();

    image_ = QImage(static_cast<int>(std::min(columns, mostAcross)), static_cast<int>(std::min(rows, mostDown)),
                    QImage::Format_Indexed8);
    image_.setColorCount(2);
    image_.fill(0);
    for (int64_t cell = 0; cell < rows * columns; ++cell) {
        if (mismatch.errors[plane * rows * columns + cell] > 1)
            image_.scanLine(static_cast<int>(cell / columns * image_.height() /
                                             rows))[cell % columns * image_.width() / columns] = 1;
    }
    setToolTip(qt(formatText("Red cells are wrong. This is the worst plane of the largest failing output, {}.",
                             formatShape(mismatch.shape))));
    update();
}

void ErrorMap::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    image_.setColorTable({blend(theme().panel, theme().good, 0.22F).rgb(), theme().error.rgb()});
    QRect target({}, image_.size().scaled(size(), Qt::KeepAspectRatio).expandedTo({24, 16}));
    target.moveCenter(rect().center());
    painter.drawImage(target, image_);
}

} // namespace ls
