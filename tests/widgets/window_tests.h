#pragma once

#include "tests/widgets/driver.h"
#include "tests/widgets/scale_layer.h"

namespace ls {

class EditingTest : public QObject {
    Q_OBJECT
private slots:
    void underlinesAMistakeAndFixesIt();
    void putsACompilerErrorOnItsLine();
    void savesInTheFilesOwnEncoding();
    void keepsTheTextWhenSavingFails();
    void followsTheDiskWithoutLosingEdits();
    void asksBeforeDroppingEdits();
    void neverOverwritesAFileItCouldNotRead();
};

class ShapesTest : public QObject {
    Q_OBJECT
private slots:
    void treeFollowsEachKey();
    void textAndTreeSelectEachOther();
    void stepsAndShowsFormulas();
    void lightsTheNodeThatFailed();
    void evaluatesTheScratchLine();
    void sweepFindsAndAdoptsASize();
    void launchStandsBesideTheSignature();
    void generatedShowsTheMacros();
};

class RunningTest : public QObject {
    Q_OBJECT
private slots:
    void gallerySampleRunsAndIsTimed();
    void runsNothingUntilTrusted();
    void aDragIsOneEditAndNoCompile();
    void everyKindOfControlWritesItsValue();
    void takesDroppedFilesAndShapes();
    void changesTypeAndShowsNumbers();
    void reportsInputOverflowAfterTypeChange();
    void shows16BitImageAtItsOwnRange();
    void survivesACrashAndAnEndlessLoop();
    void marksUnwrittenCellsAndGivesNoTime();
    void waitsForRunWhenNotLive();
    void makesANewLayerThatRuns();
    void doesNotRerunWhatCrashed();
    void verifiesLoadsAndKeepsACase();
    void sanitizerUnderlinesTheBadRead();
    void showsWhatTheKernelPrints();
};

} // namespace ls
