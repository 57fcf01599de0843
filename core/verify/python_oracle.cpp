#include "core/verify/oracle.h"

#include "core/measure/stopwatch.h"
#include "core/tensor/npy.h"
#include "core/text/embedded.h"
#include "core/text/strings.h"
#include "core/verify/compare.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include <sys/prctl.h>

#include <csignal>
#include <sstream>

// resources/python/reference_host.py is the other end, and describes the protocol.
namespace ls {
namespace {

constexpr double patienceMilliseconds = 120'000;

QString unicode(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// Numbers go as text, since JSON has no infinity and no 64-bit integers.
QJsonObject describeSetting(const Setting& setting) {
    using Kind = Setting::Kind;
    if (setting.kind == Kind::Text)
        return {{"text", unicode(std::get<std::string>(setting.value))}};
    QJsonArray items;
    for (const Scalar& item : itemsOf(setting.value))
        items.append(unicode(formatNumber(item.number)));
    if (setting.kind == Kind::Size && items.size() == 2)
        items.append("1");
    const bool isList = setting.kind == Kind::IntList || setting.kind == Kind::FloatList;
    return {{"items", items},
            {"form", setting.kind == Kind::Bool                    ? "bool"
                     : isList                                      ? "list"
                     : std::holds_alternative<List>(setting.value) ? "tuple"
                                                                   : "number"}};
}

QJsonObject describeQuestion(const Analysis& analysis, int shake) {
    QJsonObject settings;
    for (const Setting& setting : analysis.settings)
        settings[unicode(setting.name)] = describeSetting(setting);
    QJsonArray weights, activation;
    for (const int index : analysis.scope.weights)
        weights.append(unicode(analysis.scope.tensors[index].name));
    for (const Scalar& item : itemsOf(analysis.scope.activation.value))
        activation.append(unicode(formatNumber(item.number)));
    return {{"inputs", std::ssize(analysis.scope.inputs) * qint64{1}},
            {"weights", weights},
            {"settings", settings},
            {"activation", activation},
            {"type", unicode(typeName(analysis.type))},
            {"double", analysis.type == ElementType::F64},
            {"shake", shake}};
}

class PythonOracle : public Oracle {
public:
    PythonOracle(const Analysis& analysis, WorkerProcess::ShouldCancel shouldCancel)
        : layer_(analysis.file->source), place_(analysis.reference->element->spanOf("source")),
          source_(analysis.reference->source), shouldCancel_(std::move(shouldCancel)) {
        python_.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
        python_.start(qEnvironmentVariable("LAYERSMITH_PYTHON", "python3"),
                      {"-B", "-c", unicode(embeddedKernel("reference_host.py")), unicode(source_->path().string())});
        python_.write(QJsonDocument(QJsonArray{unicode(source_->text())}).toJson(QJsonDocument::Compact) + '\n');
    }

    ~PythonOracle() override {
        python_.kill();
        python_.waitForFinished();
    }

    std::string name() const override { return source_->path().filename().string(); }

    std::expected<Tensors, Refusal> answer(const Question& question) override { return ask(question, 0); }

    std::vector<std::vector<double>> slack(const Question& question, const Tensors& answer) override {
        std::vector<Tensors> shaken(answer.size());
        for (int shake = 1; shake <= 3; ++shake) {
            Tensors moved = ask(question, shake).value_or(Tensors());
            for (size_t output = 0; output < std::min(moved.size(), answer.size()); ++output)
                shaken[output].push_back(std::move(moved[output]));
        }
        std::vector<std::vector<double>> result(answer.size());
        std::ranges::transform(answer, shaken, result.begin(), slackFrom);
        return result;
    }

private:
    std::expected<Tensors, Refusal> ask(const Question& question, int shake) {
        const Analysis& analysis = *question.analysis;
        python_.write(QJsonDocument(describeQuestion(analysis, shake)).toJson(QJsonDocument::Compact) + '\n');
        for (const std::vector<int>* group : {&analysis.scope.inputs, &analysis.scope.weights}) {
            for (const int index : *group)
                send(question.operands[index]);
        }
        if (auto waited = waitUntil([&] { return python_.canReadLine(); }); !waited)
            return std::unexpected(waited.error());
        const QJsonObject reply = QJsonDocument::fromJson(python_.readLine()).object();
        if (reply.contains("error"))
            return std::unexpected(
                refusal(reply["error"].toString().toStdString(), reply["line"].toInt(), reply["final"].toBool()));
        Tensors outputs;
        for (const auto& size : reply["sizes"].toArray()) {
            if (auto waited = waitUntil([&] { return python_.bytesAvailable() >= size.toInteger(); }); !waited)
                return std::unexpected(waited.error());
            std::istringstream stream(python_.read(size.toInteger()).toStdString());
            auto tensor = readNpy(stream, size.toInteger());
            if (!tensor)
                return std::unexpected(
                    refusal("the reference gave an array that cannot be used: " + tensor.error().message, 0, true));
            outputs.push_back(std::move(*tensor));
        }
        if (outputs.size() != analysis.scope.outputs.size())
            return std::unexpected(
                refusal(formatText("the reference gave {}, but the layer has {}", counted(outputs.size(), "array"),
                                   counted(analysis.scope.outputs.size(), "output")),
                        0, true));
        return outputs;
    }

    void send(const Tensor& tensor) {
        if (tensor.type == ElementType::BF16)
            return send(converted(tensor, ElementType::F32));
        const std::string header = npyHeader(tensor.type, tensor.shape);
        python_.write(QByteArray::number(std::ssize(header) + std::ssize(tensor.data)) + '\n' +
                      QByteArray::fromStdString(header));
        python_.write(reinterpret_cast<const char*>(tensor.data.data()), std::ssize(tensor.data));
    }

    std::expected<void, Refusal> waitUntil(const std::function<bool()>& hasCome) {
        for (const Stopwatch stopwatch; !hasCome();) {
            const bool hasRead = python_.waitForReadyRead(20);
            lastWords_ = (lastWords_ + python_.readAllStandardError()).right(400);
            if (shouldCancel_ && shouldCancel_())
                return std::unexpected(Refusal{errorAt(nullptr, {}, {cancelledCode, "stopped"}), true});
            if (python_.error() == QProcess::FailedToStart)
                return std::unexpected(
                    refusal(formatText("cannot start '{}'; LAYERSMITH_PYTHON names the Python to use",
                                       python_.program().toStdString()),
                            0, true));
            if (!hasRead && python_.state() == QProcess::NotRunning && !hasCome())
                return std::unexpected(
                    refusal("Python ended without an answer: " + singleSpaced(lastWords_.toStdString()), 0, true));
            if (stopwatch.milliseconds() > patienceMilliseconds)
                return std::unexpected(refusal(
                    formatText("the reference gave no answer in {:g} s", patienceMilliseconds / 1000), 0, true));
        }
        return {};
    }

    Refusal refusal(const std::string& message, int line, bool isFinal) const {
        return {errorAt(line > 0 ? source_ : layer_, line > 0 ? source_->trimmedLine(line) : place_,
                        {code::reference, message}),
                isFinal};
    }

    SourcePtr layer_;
    Span place_;
    SourcePtr source_;
    WorkerProcess::ShouldCancel shouldCancel_;
    QProcess python_;
    QByteArray lastWords_;
};

} // namespace

std::unique_ptr<Oracle> makePythonOracle(const Analysis& analysis, WorkerProcess::ShouldCancel shouldCancel) {
    return std::make_unique<PythonOracle>(analysis, std::move(shouldCancel));
}

} // namespace ls
