#include "widgets/shapes/tensor_boxes.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

namespace ls {
namespace {

constexpr size_t mostTensorBoxes = 32;

QString boxText(const Analysis& analysis, const Analysis* lastRun, int index) {
    const ScopeTensor& tensor = analysis.scope.tensors[index];
    const auto tinted = [](const QColor& color, const std::string& text) {
        return QString("<span style='color: %1'>%2</span>").arg(color.name(), qt(text).toHtmlEscaped());
    };
    const Port& port = analysis.ports[index];
    const QString heading =
        "<b>" + qt(tensor.name).toHtmlEscaped() + "</b> " +
        tinted(theme().muted, formatText("{}, {}", port.element->name, typeName(tensor.storage.type)));
    if (tensor.state != Binding::State::Ready)
        return heading + "<br>" + tinted(theme().muted, "no shape yet");
    if (tensor.lengthFrom) {
        const auto ran = lastRun ? lastRun->findTensor(port.role, tensor.name) : std::nullopt;
        return heading + "<br>" + tinted(theme().accent, analysis.scope.shapeText(index)) + "<br>" +
               tinted(theme().muted, ran ? lastRun->scope.shapeText(*ran) + " in the last run" : "known after a run");
    }
    const List shape = analysis.scope.shapeOf(index);
    QStringList formulas;
    for (const Scalar& dim : shape.items) {
        // A long formula starts a line, so that it is less likely to be broken in the middle.
        const std::string formula = dim.formulaOrConstant().text();
        formulas << (formula.size() > 10 && !formulas.isEmpty() ? "<br>" : "") + tinted(theme().accent, formula);
    }
    const bool isConstant = formatFormula(shape) == formatValue(shape);
    return heading + "<br>" + qt(formatShape(tensor.storage.shape)) + (isConstant ? "" : "<br>" + formulas.join(", "));
}

} // namespace

TensorBoxes::TensorBoxes() {
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    setWidget(new QWidget);
    auto* layout = new QVBoxLayout(widget());
    layout->setContentsMargins({});
    layout->setSpacing(5);
    layout->addStretch();
}

void TensorBoxes::showTensors(const Analysis& analysis, const Analysis* lastRun) {
    std::vector<int> shown;
    for (int index = 0; index < std::ssize(analysis.ports); ++index) {
        if (!analysis.scope.tensors[index].isError && analysis.ports[index].element->name != "Count")
            shown.push_back(index);
    }
    const size_t count = std::min(shown.size(), mostTensorBoxes);
    while (boxes_.size() < count) {
        QLabel* box = boxes_.emplace_back(makeNote({}, "box"));
        box->setTextFormat(Qt::RichText);
        box->setTextInteractionFlags(Qt::TextSelectableByMouse);
        static_cast<QVBoxLayout*>(widget()->layout())->insertWidget(static_cast<int>(boxes_.size()) - 1, box);
    }
    for (size_t index = 0; index < boxes_.size(); ++index) {
        boxes_[index]->setVisible(index < count);
        if (index + 1 == mostTensorBoxes && shown.size() > count)
            boxes_[index]->setText(QString("and %1 more").arg(shown.size() - index));
        else if (index < count)
            boxes_[index]->setText(boxText(analysis, lastRun, shown[index]));
    }
}

} // namespace ls
