#include "app/cli/command_line.h"

#include "app/cli/verbs.h"
#include "core/layer/edits.h"
#include "core/text/strings.h"

#include <CLI/CLI.hpp>

namespace ls {
namespace {

struct Verb {
    const char* name;
    const char* summary;
    void (*action)(const Invocation&, Report&);
};

constexpr auto verbTable = std::to_array<Verb>({
    {"devices", "List the devices, their limits, and why a back end is missing", devicesVerb},
    {"eval", "Print the tree of an expression, with a value on each node", evalVerb},
    {"check", "Parse a layer, infer its shapes and lint it; runs nothing", checkVerb},
    {"run", "Run a layer once, with the memory checks", runVerb},
    {"verify", "Compare a layer with its reference over many shapes and data", verifyVerb},
    {"bench", "Time a layer", benchVerb},
    {"tune", "Search the options' `tune` values for the fastest that is right", tuneVerb},
    {"import", "Make a layer of each node of a Caffe2 net or an ONNX model", importVerb},
    {"export", "Write a layer as code for C++, PyTorch or OpenVINO, or as a Caffe2 or ONNX node", exportVerb},
    {"convert", "Write a SimpleGPU layer as a native one", convertVerb},
    {"remote", "Save, list or remove a way to another machine, or copy the worker there", remoteVerb},
});

std::filesystem::path layerFileAt(const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::is_directory(path, error) ? path / "layer.xml" : path;
}

std::string checkSeconds(const std::string& text) {
    const double seconds = toDouble(parseNumber(text).value_or(0.0));
    return seconds >= 1e-3 && seconds <= 1e6 ? "" : "it must be from 0.001 to 1000000 seconds";
}

/// Adds a flag of the form KEY=VALUE, which may be given many times.
void addPairs(CLI::App& verb, const std::string& flag, const std::string& form, const std::string& help,
              const std::function<bool(const std::string&, const std::string&)>& take) {
    const auto split = [=](const std::vector<std::string>& pairs) {
        for (const std::string& pair : pairs) {
            const size_t equals = pair.find('=');
            if (equals == 0 || equals == std::string::npos ||
                !take(std::string(trimmed(pair.substr(0, equals))), pair.substr(equals + 1)))
                throw CLI::ValidationError(formatText("{} takes {}, not '{}'", flag, form, pair));
        }
    };
    verb.add_option_function<std::vector<std::string>>(flag, split, help)->type_name(form)->allow_extra_args(false);
}

std::string checkDeviceId(const std::string& id) {
    if (const auto remote = addressOf(id).empty() ? Result<Remote>() : findRemote(addressOf(id)); !remote)
        return remote.error().message;
    const bool isWholeMachine = !id.empty() && localPartOf(id).empty();
    return isWholeMachine || backendOfId(id)
               ? ""
               : formatText("'{}' is not an id such as cuda:0, opencl:0 or ssh://HOST/cuda:0", id);
}

auto shapesInto(std::map<std::string, Shape>& shapes) {
    return [&shapes](const auto& key, const auto& text) {
        const auto shape = parseShape(text);
        shapes[key] = shape.value_or(Shape());
        return shape.has_value();
    };
}

/// What is known of the inputs of a layer or of a model.
void addInputFlags(CLI::App& verb, Overrides& overrides) {
    const auto setTypes = [&overrides](const std::vector<std::string>& given) {
        for (const std::string& text : given) {
            const size_t start = text.find('=') + 1;
            const auto type = parseElementType(text.substr(start));
            if (!type)
                throw CLI::ValidationError(formatText("unknown type '{}'; the types are {}", text.substr(start),
                                                      joinItems(allTypeNames(), ", ")));
            (start == 0 ? overrides.type.emplace() : overrides.inputTypes[text.substr(0, start - 1)]) = *type;
        }
    };
    verb.add_option_function<std::vector<std::string>>(
            "--type", setTypes, "The layer's element type, such as f16; or that of an input which allows several")
        ->type_name("[INPUT=]TYPE")
        ->allow_extra_args(false);
    addPairs(verb, "--shape", "INPUT=1,3,48,64", "An input's shape; INPUT is its index or name",
             shapesInto(overrides.shapes));
    addPairs(verb, "--input", "INPUT=FILE", "A .npy, .pb, PNG or JPEG file for an input or for weights",
             [&overrides](const auto& key, const auto& file) { return !(overrides.files[key] = file).empty(); });
}

void addLayerFlags(CLI::App& verb, Invocation& invocation) {
    Overrides& overrides = invocation.overrides;
    addInputFlags(verb, overrides);
    verb.add_option("--layer", overrides.layer, "Which layer of a SimpleGPU file")->type_name("NAME");
    addPairs(verb, "--output-shape", "OUTPUT=1,12,24,32", "For a SimpleGPU layer; by default input 0's",
             shapesInto(overrides.outputShapes));
    addPairs(verb, "--set", "NAME=VALUE", "A parameter or an option",
             [&overrides](const auto& name, const auto& value) {
                 overrides.values[name] = value;
                 return true;
             });
    verb.add_option("--timeout", invocation.timeoutSeconds, "How long a kernel may run")
        ->type_name("SECONDS")
        ->capture_default_str()
        ->check(checkSeconds);
}

void addVerifyFlags(CLI::App& verb, Invocation& invocation) {
    VerifyRequest& request = invocation.verify;
    verb.add_option("--cases", request.cases, "How many cases to draw")
        ->capture_default_str()
        ->check(CLI::Range(1, 1'000'000).description(""));
    verb.add_option("--seed", request.seed, "Another seed draws other cases")->capture_default_str();
    verb.add_option("--against", request.otherDeviceId, "Compare with this device, not with the reference")
        ->type_name("ID");
    addPairs(verb, "--expect", "OUTPUT=FILE", "Compare one run with a stored array",
             [&request](const auto& key, const auto& file) { return !(request.expected[key] = file).empty(); });
    verb.add_flag("--keep", invocation.keepsFailure, "Keep the smallest failing case as a test beside the layer");
}

void addSaveFlag(CLI::App& verb, Invocation& invocation) {
    verb.add_option("--save", invocation.resultsFile, "Write all results to a .json or .csv file")
        ->type_name("FILE")
        ->check([](const std::string& file) -> std::string {
            const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
            std::error_code error;
            if (!std::filesystem::is_directory(folder, error)) // better known before the measuring than after
                return formatText("there is no folder '{}'", folder.string());
            return isCsvFile(file) ? "" : isCsvFile(file).error().message;
        });
}

void addBenchFlags(CLI::App& verb, Invocation& invocation) {
    auto& bench = invocation.bench;
    verb.add_option_function<std::string>(
            "--against", [&bench](const std::string& file) { bench.baseline = layerFileAt(file); },
            "Another layer with the same outputs, to be timed interleaved")
        ->type_name("FILE");
    CLI::Option* sizes = verb.add_flag("--sizes", bench.variesSize, "Also time it at other lengths of one axis");
    verb.add_option("--axis", bench.axis, "That axis, such as H; by default the longest")
        ->type_name("AXIS")
        ->needs(sizes);
    verb.add_flag("--across", bench.variesTarget, "Also time it on each device, in each type");
    addSaveFlag(verb, invocation);
}

void addTuneFlags(CLI::App& verb, Invocation& invocation) {
    TuneRequest& request = invocation.tune;
    verb.get_option("--device")
        ->description("An id from `devices`; give several like ones to share the candidates")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->each([&request](const std::string& id) { request.deviceIds.push_back(id); });
    verb.add_option("--budget", request.budgetSeconds,
                    formatText("How long to search; by default {:g} s, or to the end of up to {} combinations",
                               defaultBudgetSeconds, smallSpace))
        ->type_name("SECONDS")
        ->check(checkSeconds);
    verb.add_option("--jobs", request.jobs, "How many processes compile at once; by default one for each core")
        ->check(CLI::Range(1, 256).description(""));
    verb.add_flag_callback("--fresh", [&request] { request.resumes = false; }, "Forget a search that was stopped");
    verb.add_flag("--apply", invocation.appliesWinner, "Write the winner into the layer's file");
    addSaveFlag(verb, invocation);
}

void addExportFlags(CLI::App& verb, Invocation& invocation) {
    const auto setTarget = [&invocation](const std::string& name) {
        const auto* found = std::ranges::find(exportTargetNames, lowered(name));
        if (found == exportTargetNames.end())
            throw CLI::ValidationError(formatText("--to takes {}, not '{}'", joinItems(exportTargetNames, ", "), name));
        invocation.exporting.target = static_cast<ExportTarget>(found - exportTargetNames.begin());
    };
    verb.add_option_function<std::string>("--to", setTarget, joinItems(exportTargetNames, ", "))
        ->required()
        ->type_name("TARGET");
    verb.add_option("--dir", invocation.folder, "The folder to write")->type_name("FOLDER");
    verb.add_flag("--force", invocation.replaces, "Replace files that the folder already holds");
    verb.add_flag("--dry-run", invocation.isDryRun, "Verify the layer and give the report, but write nothing");
    verb.add_flag("--unverified", invocation.exporting.allowsUnverified,
                  "Export a kernel that fails `verify` or cannot be verified here; the README says so");
    verb.add_option("--cases", invocation.exporting.cases, "How many cases the exported test stores")
        ->capture_default_str()
        ->check(CLI::Range(1, 1000).description(""));
}

void addImportFlags(CLI::App& verb, Invocation& invocation) {
    verb.add_option("model", invocation.file, "An ONNX model, or a Caffe2 NetDef or OperatorDef")
        ->required()
        ->type_name("FILE");
    verb.add_option("--dir", invocation.folder, "Gets a folder for each node")->required()->type_name("FOLDER");
    verb.add_option("--node", invocation.nodes, "Only the nodes with this index, name or type")
        ->type_name("KEY")
        ->allow_extra_args(false);
    addInputFlags(verb, invocation.overrides);
}

void addRemoteFlags(CLI::App& verb, RemoteRequest& request) {
    verb.add_option("action", request.action)->required()->check(CLI::IsMember({"add", "install", "list", "remove"}));
    verb.add_option("target", request.target, "A host for ssh, or the name of a command");
    verb.add_option("command", request.command, "After --: what stands before the worker, such as srun");
    verb.add_option("--host", request.host, "Run the command on this host, through ssh");
}

void addVerb(CLI::App& app, const Verb& entry, Invocation& invocation, bool& asJson) {
    CLI::App& verb = *app.add_subcommand(entry.name, entry.summary);
    verb.add_flag("--json", asJson, "Print one JSON object and nothing else");
    if (entry.action == importVerb)
        return addImportFlags(verb, invocation);
    if (entry.action == remoteVerb)
        return addRemoteFlags(verb, invocation.remote);
    verb.add_option("--device", invocation.device,
                    entry.action == devicesVerb ? "Those of another machine, such as ssh://HOST"
                                                : "An id from `devices`; by default the best present")
        ->type_name("ID")
        ->check(checkDeviceId);
    if (entry.action == devicesVerb)
        return;
    if (entry.action == evalVerb)
        verb.add_option("expressions", invocation.expressions,
                        "Such as 'in.n, (in.h - 3) / 2 + 1'; a ';' separates several")
            ->required();
    verb.add_option("file", invocation.file,
                    entry.action == evalVerb ? "A layer whose names the expressions may use"
                                             : "The layer's XML file, or its folder")
        ->required(entry.action != evalVerb)
        ->type_name("FILE");
    addLayerFlags(verb, invocation);
    if (entry.action == benchVerb)
        addBenchFlags(verb, invocation);
    if (entry.action == tuneVerb)
        addTuneFlags(verb, invocation);
    if (entry.action == verifyVerb)
        addVerifyFlags(verb, invocation);
    if (entry.action == exportVerb)
        addExportFlags(verb, invocation);
    if (entry.action == convertVerb)
        verb.add_option("--dir", invocation.folder, "The folder to write")->required()->type_name("FOLDER");
    if (entry.action == runVerb)
        verb.add_flag("--sanitize", invocation.sanitizes, "Also run under Oclgrind or compute-sanitizer");
    if (entry.action == runVerb || entry.action == benchVerb) {
        addPairs(
            verb, "--output", "OUTPUT=FILE", "Save an output as .npy, PNG or JPEG",
            [&invocation](const auto& key, const auto& file) { return !(invocation.outputs[key] = file).empty(); });
    }
}

/// CLI11 would take `-7 / 2` or `-in.h` for a flag.
std::vector<std::string> protectedArguments(int argc, char** argv) {
    std::vector<std::string> arguments(argv + 1, argv + argc);
    for (std::string& argument : arguments) {
        if (arguments[0] == "eval" && argument.starts_with('-') && !argument.starts_with("--") && argument != "-h")
            argument.insert(0, " ");
    }
    std::ranges::reverse(arguments);
    return arguments;
}

bool isSimpleGpuFile(const std::filesystem::path& path) {
    const auto source = Files().text(path);
    return source && !readLayerFile(*source).customLayers.empty();
}

int usageFailure(const std::string& message, bool asJson) {
    Report report;
    report.add({code::usage, message + "; see layersmith --help"});
    return report.finish(asJson);
}

} // namespace

std::variant<int, OpenWindow> runCommandLine(int argc, char** argv) {
    CLI::App app("A workbench for custom neural-network layers. With no verb it opens the window.", "layersmith");
    Invocation invocation;
    std::filesystem::path windowFile;
    bool asJson = false;
    app.set_version_flag("--version", "Layersmith " LAYERSMITH_VERSION);
    app.add_option("file", windowFile, "A layer to open in the window")->type_name("FILE");
    app.require_subcommand(0, 1);
    for (const Verb& verb : verbTable)
        addVerb(app, verb, invocation, asJson);
    CLI::App& present = *app.add_subcommand("present", "Show a layer to an audience, on the whole screen");
    present.add_option("file", windowFile, "The layer; by default the visual samples")->type_name("FILE");
    present.add_option("--device", invocation.device, "An id from `devices`")->type_name("ID")->check(checkDeviceId);
    const bool wantsJson = std::count(argv, argv + argc, std::string_view("--json")) > 0;
    try {
        app.parse(protectedArguments(argc, argv));
    } catch (const CLI::Success& helpOrVersion) {
        return app.exit(helpOrVersion);
    } catch (const CLI::ParseError& error) {
        const bool hasNoVerb = app.get_subcommands().empty() && argc > 2;
        return usageFailure(hasNoVerb ? formatText("'{}' is not a verb", argv[1]) : error.what(), wantsJson);
    }
    for (const Verb& verb : verbTable) {
        if (!app.got_subcommand(verb.name))
            continue;
        Report report;
        invocation.file = layerFileAt(invocation.file);
        if (localPartOf(invocation.device).empty() && isSimpleGpuFile(invocation.file))
            invocation.device =
                invocation.device.empty() ? "opencl" : formatText("{}/opencl", addressOf(invocation.device));
        verb.action(invocation, report);
        return report.finish(asJson);
    }
    if (const auto exists = stampOf(layerFileAt(windowFile)); !windowFile.empty() && !exists)
        return usageFailure(exists.error().message + (present.parsed() ? "" : ", and no verb of that name"), false);
    return OpenWindow{layerFileAt(windowFile), present.parsed(), invocation.device};
}

} // namespace ls
