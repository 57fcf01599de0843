#pragma once

#include "widgets/editor/code_editor.h"
#include "widgets/session/session.h"
#include "widgets/theme/parts.h"

namespace ls {

/// What the compiler got and what it made.
class GeneratedPanel : public LazyPanel {
    Q_OBJECT
public:
    explicit GeneratedPanel(Session& session);

protected:
    void refresh() override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent*) override;

private:
    void watchListing();

    Session& session_;
    QComboBox* choice_;
    QLabel *resources_, *options_;
    CodeEditor* text_;
    Listing listing_;
    AnalysisPtr listed_; ///< What the listing is of.
};

/// What kernels printed, and the compiler's own words.
class ConsolePanel : public LazyPanel {
    Q_OBJECT
public:
    explicit ConsolePanel(Session& session);

protected:
    void refresh() override;

private:
    Session& session_;
    CodeEditor* text_;
    QLabel* empty_;
};

} // namespace ls
