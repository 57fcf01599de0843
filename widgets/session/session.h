#pragma once

#include "core/assist/caret.h"
#include "widgets/session/engine.h"

#include <QObject>
#include <QTimer>

#include <set>

namespace ls {

/// What became of the text that is in the editors now. It is Held if it once crashed or hung.
enum class RunState : uint8_t {
    Broken,
    Untrusted,
    Held,
    Paused,
    Waiting,
    Compiling,
    Running,
    Checking,
    Passed,
    Failed
};

struct RunResult {
    AnalysisPtr analysis;
    message::RunReport report;
};

struct TimingResult {
    Timing timing;
    bool isFinal = false;
    uint64_t revision = 0;
};

/// The open layer: its text, its analysis and what running it gave. Panels talk to this, never to each other.
class Session : public QObject {
    Q_OBJECT
public:
    Session();

    void open(const std::filesystem::path& layer);
    /// Opens the layer for an audience: from now on values are overrides, and no text is edited. The unsaved text and
    /// the type of `editing`, if given, carry over. `hasConsent` lets it run though its folder is not trusted.
    void present(const std::filesystem::path& layer, const Session* editing, bool hasConsent);
    void close();
    const std::filesystem::path& layerPath() const { return layerPath_; }
    /// Tells layers apart, also those of one file.
    std::string layerKey() const { return formatText("{}#{}", layerPath_.string(), overrides_.layer); }

    /// When a file is opened, or another layer of it is chosen.
    void onOtherLayer(QObject* receiver, const std::function<void()>& action) {
        connect(this, &Session::opened, receiver, action);
        connect(this, &Session::layerChosen, receiver, action);
    }

    /// An editor's text, which stands in for the file until `forgetText`. A real path covers every name of the file.
    void setText(const std::filesystem::path& path, std::string text);
    void forgetText(const std::filesystem::path& path);
    /// Analyses again, because something changed on disk.
    void refresh();

    /// Never null while a layer is open.
    const AnalysisPtr& analysis() const { return analysis_; }
    const Files& files() const { return files_; }
    /// Whether the layer, its kernel and its reference still read as they did for `earlier`.
    bool hasSameText(const Analysis& earlier);
    /// Adds what a deeper check found to the problems, until the text changes.
    void setFindings(const AnalysisPtr& examined, Diagnostics findings);
    /// Those of the analysis, then those of the last run, moved to where their text now stands.
    Diagnostics problems();

    /// A drag changes the analysis but not the text.
    void preview(const std::string& key, const std::string& value);
    /// Writes values into the XML, by Setting::key, as one undoable edit.
    void commit(const std::vector<std::pair<std::string, std::string>>& values);
    /// Makes the edits, from an analysis that is up to date, as one undoable edit of the XML.
    void editLayer(const std::function<std::vector<TextEdit>(const Analysis&)>& makeEdits);
    void applyFix(const Diagnostic& diagnostic);
    void useFile(size_t input, const std::filesystem::path& file);
    /// Feeds an input from a file, at this shape, without editing the text.
    void substituteInput(size_t input, const std::filesystem::path& file, const Shape& shape);

    const Catalog* catalog() const { return catalog_ ? &*catalog_ : nullptr; }
    std::optional<DeviceEntry> device() const;
    /// Lists the devices of a remote machine beside the others, and chooses its best.
    void addDevices(const std::vector<DeviceEntry>& devices);
    /// With no CUDA device, "cuda" still chooses a layer's CUDA kernel, which NVRTC can check.
    void chooseDevice(const std::string& id);
    void chooseType(ElementType type, std::optional<size_t> kernel = {});
    /// Among the layers of a SimpleGPU file. The caret chooses too.
    void chooseLayer(size_t index);

    void trust();
    /// Applies a change to the stored trust, which another window may have made. Revoked trust stops all work.
    void updateTrust();
    bool isTrusted() const { return isTrusted_; }
    void setLive(bool isLive);
    void runNow();
    void stop();
    double timeoutSeconds = defaultTimeoutSeconds;

    RunState state() const { return state_; }
    bool isBusy() const { return state_ >= RunState::Waiting && state_ <= RunState::Checking; }
    /// Whether the result belongs to text that cannot run, or has not been run.
    bool isStale() const;
    const std::optional<RunResult>& result() const { return result_; }
    const std::optional<TimingResult>& timing() const { return timing_; }
    bool isTimingCurrent() const { return timing_ && timing_->revision == revision_ && state_ == RunState::Passed; }
    /// Later runs are timed against it, interleaved. Null for none.
    void setBaseline(AnalysisPtr baseline);
    AnalysisPtr baseline() const;
    void watch(Watcher watcher, Look look) { engine_.watch(watcher, std::move(look)); }

    /// The selection in the XML; empty for a caret.
    Span selection() const { return selection_; }
    void setSelection(Span selection);

signals:
    void opened();
    /// Another layer of the same file.
    void layerChosen();
    void analysed();
    void problemsChanged();
    void stateChanged();
    void trustChanged();
    void resultChanged();
    void timingChanged();
    void baselineChanged();
    void devicesChanged();
    void selectionChanged();
    /// For the editors. Edits apply only if the file's text is still `source`'s.
    void editsRequested(const ls::SourcePtr& source, const std::vector<ls::TextEdit>& edits);
    /// As one step to undo.
    void jointEditsRequested(const std::vector<ls::assist::FileEdits>& files);
    void plainUtf8Requested(const std::filesystem::path& file);
    void revealRequested(const ls::SourcePtr& source, ls::Span span, bool takesFocus);

private:
    Engine::Listener listener();
    void load(const std::filesystem::path& layer, bool hasConsent);
    void forgetResults();
    void reanalyse();
    /// A SimpleGPU layer leaves a CUDA device for an OpenCL one.
    std::string deviceIdInUse() const;
    void onRan(const Engine::Request& request, RunOutcome outcome);
    void onChecked(uint64_t revision, const CheckOutcome& outcome);
    /// `isTyping` waits for a pause before the run.
    void analyseNow(bool isTyping);
    void considerRunning(bool isTyping);
    void submit();
    void rememberCrash(const Analysis& analysis, const Diagnostics& diagnostics);
    void setState(RunState state);

    std::filesystem::path layerPath_;
    Files files_;
    Overrides overrides_;
    /// While presenting: the values that `commit` keeps in place of edits.
    std::optional<std::map<std::string, std::string>> presentedValues_;
    AnalysisPtr analysis_;
    bool isAnalysisDue_ = false;
    Span selection_;

    std::optional<Catalog> catalog_;
    std::string deviceId_;
    bool hasConsent_ = false, isTrusted_ = false, isLive_ = true;

    QTimer typingPause_;
    AnalysisPtr submitted_;
    uint64_t revision_ = 0, firstRevisionOfLayer_ = 0;
    RunState state_ = RunState::Broken, stateOfSubmitted_ = RunState::Waiting;
    std::optional<RunResult> result_;
    bool didLastRunFail_ = false;
    Diagnostics runProblems_, checkProblems_, findings_;
    AnalysisPtr examined_;
    std::set<std::string> crashes_;
    std::optional<TimingResult> timing_;
    std::map<std::string, AnalysisPtr> baselines_; ///< By layerKey.

    Engine engine_; ///< Last, so that its thread ends first.
};

} // namespace ls
