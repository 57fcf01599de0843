#include "app/cli/verbs.h"
#include "core/exchange/import.h"
#include "core/text/strings.h"

namespace ls {
namespace {

using exchange::ImportedNode;

/// By index, name or type.
bool isChosen(const exchange::Node& node, size_t index, const std::string& key) {
    return key == toText(index) || key == node.name || key == node.type;
}

Result<std::vector<ImportedNode>> chosenNodes(const exchange::Model& model, const std::vector<std::string>& keys) {
    std::vector<ImportedNode> nodes = exchange::planImport(model);
    for (const std::string& key : keys) {
        if (std::ranges::none_of(nodes,
                                 [&](const auto& each) { return isChosen(model.nodes[each.index], each.index, key); }))
            return fail(code::usage, "the model has no node with the index, name or type '{}'", key);
    }
    std::erase_if(nodes, [&](const ImportedNode& each) {
        return !keys.empty() && std::ranges::none_of(keys, [&](const auto& key) {
            return isChosen(model.nodes[each.index], each.index, key);
        });
    });
    return nodes;
}

void importNode(const exchange::Model& model, const ImportedNode& node, const std::filesystem::path& folder,
                Report& report) {
    report.add(node.diagnostics);
    if (hasErrors(node.diagnostics))
        return;
    const auto layer = exchange::writeImported(model, node, folder);
    if (!layer)
        return report.add(layer.error());
    const bool isNew = node.libraryLayer.empty();
    report.json["layers"].push_back({{"node", node.index}, {"file", layer->string()}, {"known", !isNew}});
    report.line("{}  {}: {} -> {}{}", layer->string(), isNew ? "new layer" : "from the library",
                exchange::describeOperands(node.translation.inputs), exchange::describeOperands(node.outputs),
                node.restsOnGuess() ? " (shapes guessed)" : "");
}

} // namespace

void importVerb(const Invocation& invocation, Report& report) {
    const Overrides& given = invocation.overrides;
    report.json["layers"] = nlohmann::ordered_json::array();
    const auto model = exchange::readModel(invocation.file, {given.shapes, given.files, given.type});
    if (!model)
        return report.add(Diagnostics{model.error()});
    const auto nodes = chosenNodes(*model, invocation.nodes);
    if (!nodes)
        return report.add(nodes.error());
    for (const ImportedNode& node : *nodes) {
        if (const auto isFree = checkFolderIsFree(invocation.folder / node.folder); !isFree)
            return report.add(isFree.error());
    }
    for (const ImportedNode& node : *nodes)
        importNode(*model, node, invocation.folder, report);
}

} // namespace ls
