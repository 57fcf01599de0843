#pragma once

#include <QObject>

namespace ls {

class BufferTest : public QObject {
    Q_OBJECT
private slots:
    void commandsActOnFocusedEditorAfterReload();
    void missingKernelDoesNotTakeTheFocus();
    void saveDetectsEditWithSameSizeAndTime();
    void renameKeepsOutsideEditOfFileWithoutTab();
    void renameSeesOutsideEditOfClosedLayer();
    void saveDoesNotOverwriteUnreadableVersion();
    void keptTextStaysModifiedAfterUndo();
    void layersShareOneBufferPerFile();
    void closingLayerKeepsSharedEdits();
    void twoNamesInOneLayerShareOneBuffer();
    void editorFollowsReplacedSymbolicLink();
};

class DraftTest : public QObject {
    Q_OBJECT
private slots:
    void recoversAndDiscardsDraft();
    void draftDoesNotOverwriteNewerFile();
    void recoversEditsOfTwoLayersToOneHeader();
    void instancesKeepSeparateDrafts();
    void recoversDraftOfDeletedOrUnnamedFile();
    void recoversFormat1Draft();
};

class PrivacyTest : public QObject {
    Q_OBJECT
private slots:
    void layerCopyOpensAndListsItsFiles();
    void revokingTrustStopsOpenLayer();
    void revokingTrustReachesOtherWindows();
};

} // namespace ls
