#include "widgets/controls/model_rows.h"

#include "core/layer/edits.h"
#include "core/layer/xml_edits.h"
#include "core/simplegpu/simple_gpu.h"
#include "widgets/theme/parts.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>

namespace ls {
namespace {

void follow(Session& session, ValueField* field, const std::function<std::string(const Analysis&)>& textOf) {
    const auto show = [&session, field, textOf] { field->showValue(textOf(*session.analysis())); };
    QObject::connect(&session, &Session::analysed, field, show);
    show();
}

void addDimRow(QFormLayout* form, Session& session, Role role, size_t position, const QString& legend) {
    const auto elementOf = [role, position](const Analysis& analysis) {
        const auto index = analysis.findTensor(role, toText(position));
        return index ? analysis.ports[*index].element : nullptr;
    };
    auto* field = new ValueField([&session, elementOf](const std::string& text) -> Result<void> {
        const auto shape = parseShape(text);
        session.editLayer([&](const Analysis& now) {
            return elementOf(now)
                       ? std::vector{setAttribute(*elementOf(now), "dim", shape ? joinItems(*shape, ",") : text)}
                       : std::vector<TextEdit>();
        });
        return {};
    });
    field->setAccessibleName(legend + " shape");
    field->setToolTip("Numbers, or expressions such as in.n, in.c * 4, in.h / 2, in.w / 2");
    follow(session, field, [elementOf](const Analysis& now) {
        return std::string(elementOf(now) ? elementOf(now)->value("dim") : "");
    });
    form->addRow(makeLabel(legend), field);
}

void setReference(Session& session, const std::string& path) {
    session.editLayer([&](const Analysis& now) -> std::vector<TextEdit> {
        const Source& source = *now.file->source;
        if (now.reference)
            return {path.empty() ? removeElement(source, *now.reference->element)
                                 : setAttribute(*now.reference->element, "source", path)};
        if (path.empty() || !now.simpleGpu || !now.simpleGpu->setup)
            return {};
        return {appendChildren(source, *now.simpleGpu->setup,
                               {formatText("<Reference source=\"{}\"/>", escapedForXml(path))})};
    });
}

void addReferenceRow(QFormLayout* form, Session& session) {
    auto* field = new ValueField([&session](const std::string& text) -> Result<void> {
        setReference(session, text);
        return {};
    });
    field->setAccessibleName("Reference");
    field->setPlaceholderText("A Python file, for Verify");
    follow(session, field, [](const Analysis& now) {
        return std::string(now.reference ? now.reference->element->value("source") : "");
    });
    auto* pick = new QPushButton("Pick…");
    pick->setAccessibleName("Pick the reference");
    QObject::connect(pick, &QPushButton::clicked, &session, [&session, pick] {
        const std::filesystem::path folder = session.layerPath().parent_path();
        if (const QString file =
                QFileDialog::getOpenFileName(pick, "Choose the reference", qt(folder.string()), "Python (*.py)");
            !file.isEmpty())
            setReference(session, std::filesystem::path(file.toStdString()).lexically_proximate(folder).string());
    });
    auto* row = new QWidget;
    row->setLayout(makeRow({field, pick}));
    form->addRow(makeLabel("Reference"), row);
}

} // namespace

void addModelRows(QFormLayout* form, Session& session) {
    const Scope& scope = session.analysis()->scope;
    for (size_t blob = 0; blob < scope.weights.size(); ++blob)
        addDimRow(form, session, Role::Weights, blob, qt(legendFor(scope.tensors[scope.weights[blob]].name)));
    for (size_t output = 0; output < scope.outputs.size(); ++output)
        addDimRow(form, session, Role::Output, output,
                  scope.outputs.size() == 1 ? "Output" : QString("Output %1").arg(output));
    addReferenceRow(form, session);
}

} // namespace ls
