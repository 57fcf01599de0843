#include "core/exchange/onnx_shapes.h"

#include <onnx/defs/attr_proto_util.h>
#include <onnx/defs/tensor_proto_util.h>
#include <onnx/shape_inference/implementation.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ls::exchange {
namespace {

constexpr unsigned inferenceSeconds = 20;

/// Takes an unknown operator's output to be like its input, so that inference goes on past it. An operator for which
/// the model states a shape is left to that.
class GuessingRegistry : public onnx::ISchemaRegistry {
public:
    explicit GuessingRegistry(const onnx::GraphProto& graph) {
        likeInput_.TypeAndShapeInferenceFunction(onnx::propagateShapeAndTypeFromFirstInput);
        for (const auto* infos : {&graph.value_info(), &graph.output()}) {
            for (const onnx::ValueInfoProto& info : *infos) {
                if (info.type().tensor_type().has_shape())
                    stated_.insert(info.name());
            }
        }
        for (const onnx::NodeProto& node : graph.node()) {
            if (node.input().empty() || node.output().empty() || stated_.contains(node.output(0)))
                statedTypes_.insert(node.op_type());
        }
    }

    const onnx::OpSchema* GetSchema(const std::string& type, int opset, const std::string& domain) const override {
        const onnx::OpSchema* known = onnx::OpSchemaRegistry::Schema(type, opset, domain);
        return known || statedTypes_.contains(type) ? known : &likeInput_;
    }

    /// The outputs of unknown operators, and of those that changed their meaning after the library's last opset.
    std::set<std::string> guessesIn(const onnx::GraphProto& graph) const {
        std::set<std::string> guesses;
        for (const onnx::NodeProto& node : graph.node()) {
            const onnx::OpSchema* known = onnx::OpSchemaRegistry::Schema(node.op_type(), node.domain());
            const auto isNew = [&](const onnx::AttributeProto& each) {
                return !known->attributes().contains(each.name());
            };
            if (!known || node.input_size() > known->max_input() ||
                std::any_of(node.attribute().begin(), node.attribute().end(), isNew))
                guesses.insert(node.output().begin(), node.output().end());
        }
        std::erase_if(guesses, [&](const std::string& name) { return stated_.contains(name); });
        return guesses;
    }

private:
    onnx::OpSchema likeInput_;
    std::set<std::string> stated_, statedTypes_;
};

/// Since opset 18 the axes of a reduction are an input, where the library looks for an attribute.
void restateReductions(onnx::GraphProto& graph) {
    std::map<std::string, const onnx::TensorProto*> constants;
    for (const onnx::TensorProto& tensor : graph.initializer())
        constants[tensor.name()] = &tensor;
    for (onnx::NodeProto& node : *graph.mutable_node()) {
        if (node.op_type() == "Constant" && node.attribute_size() == 1)
            constants[node.output(0)] = &node.attribute(0).t();
        if (!node.op_type().starts_with("Reduce") || node.op_type() == "ReduceSum" || node.input_size() != 2 ||
            !constants.contains(node.input(1)))
            continue;
        *node.add_attribute() = onnx::MakeAttribute("axes", onnx::ParseData<int64_t>(constants[node.input(1)]));
        node.mutable_input()->RemoveLast();
    }
}

[[noreturn]] void inferInto(int stream, onnx::ModelProto& model) {
    const rlimit noCoreDumps{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreDumps);
    close(STDERR_FILENO);
    alarm(inferenceSeconds);
    const GuessingRegistry registry(model.graph());
    try {
        restateReductions(*model.mutable_graph());
        onnx::shape_inference::InferShapes(model, &registry, {false, 0, true});
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): what it found before that still holds
    }
    onnx::GraphProto found;
    *found.mutable_value_info() = model.graph().value_info();
    found.mutable_value_info()->MergeFrom(model.graph().output());
    const std::set<std::string> guesses = registry.guessesIn(model.graph());
    for (onnx::ValueInfoProto& info : *found.mutable_value_info())
        guesses.contains(info.name()) ? info.set_doc_string("a guess") : info.clear_doc_string();
    _exit(found.SerializeToFileDescriptor(stream) ? 0 : 1);
}

} // namespace

// In a child process: the library trusts a model to have passed its checker, and crashes on a stride of 0 or a missing
// input. The checker is no help, since it refuses every model newer than itself.
onnx::GraphProto inferShapes(onnx::ModelProto& model) {
    onnx::GraphProto found;
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        return found;
    const pid_t child = fork();
    if (child == 0)
        inferInto(ends[1], model);
    close(ends[1]);
    if (!found.ParseFromFileDescriptor(ends[0]))
        found.Clear();
    close(ends[0]);
    if (child > 0)
        waitpid(child, nullptr, 0);
    return found;
}

} // namespace ls::exchange
