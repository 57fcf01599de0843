#include "core/assist/kernel_words.h"

#include "core/layer/activation.h"
#include "core/simplegpu/convert.h"
#include "core/simplegpu/simple_gpu.h"
#include "core/text/strings.h"

namespace ls::assist {
namespace {

Prelude nativePrelude(const Analysis& analysis) {
    Macros macros(analysis.kernelPath.extension() == ".cu" ? Language::Cuda : Language::OpenCL);
    Vocabulary anything; // pasting reaches every name
    anything.add(tokenizeC("##"));
    if (std::ranges::all_of(analysis.scope.tensors, [](const auto& t) { return t.state == Binding::State::Ready; }))
        macros.addLayerTensors(analysis.scope, anything);
    macros.addUnitType(analysis.type);
    addActivationMacros(macros, {}, false);
    for (const Expression& expression : analysis.expressions) {
        const auto isOwner = [&](const XmlElement& child) { return &child == expression.element; };
        if (expression.element->name == "Define" && expression.value && analysis.kernel &&
            std::ranges::any_of(analysis.kernel->children, isOwner))
            std::ignore = macros.addValue(std::string(expression.element->value("name")), *expression.value);
    }
    return macros.prelude;
}

Prelude openVinoPrelude(const Analysis& analysis) {
    const auto& known = analysis.simpleGpu->conversion;
    Prelude prelude = simplegpu::builtInPrelude(known ? known->builtIns : simplegpu::BuiltIns(), true, {});
    for (const simplegpu::PastedDefine& define : known ? known->defines : std::vector<simplegpu::PastedDefine>())
        prelude.add({define.name.substr(0, define.name.find_first_of(" ("))}, define.line());
    return prelude;
}

} // namespace

std::map<std::string, std::string> macrosOnOffer(const Analysis& analysis) {
    const Prelude prelude = analysis.simpleGpu ? openVinoPrelude(analysis) : nativePrelude(analysis);
    std::map<std::string, std::string> macros;
    for (const Prelude::Definition& definition : prelude.definitions()) {
        // The activation's macros are shown without values, since those here are of no activation.
        const bool isPlain =
            std::ranges::count(definition.text, '\n') == 1 && definition.text.find("LS_NOTE") == std::string::npos;
        for (const std::string& name : definition.names) {
            if (!lowered(name).starts_with("ls_") && name != "double")
                macros[name] =
                    isPlain && !name.starts_with("NL_") && name != "ACTIVATION" ? trimmed(definition.text) : "";
        }
    }
    return macros;
}

Term explainMacro(const Analysis& analysis, std::string_view name) {
    const std::string page = analysis.simpleGpu ? "simplegpu.md" : "kernels.md";
    Term term = lookUp(page, name.starts_with("TO_") ? "TO_T_TYPE" : name);
    // The manual lets T, or INPUT0, stand for any tensor's prefix.
    for (size_t cut = name.find('_'); term.meaning.empty() && cut != std::string_view::npos;
         cut = name.find('_', cut + 1))
        term = lookUp(page, formatText("{}{}", analysis.simpleGpu ? "INPUT0" : "T", name.substr(cut)));
    return term;
}

std::vector<Term> builtInsFor(const std::filesystem::path& file) {
    std::vector<Term> terms = termsOf("built-ins.md");
    std::erase_if(terms, [ending = lowered(file.extension().string())](const Term& term) {
        return (ending == ".cl" && term.section.ends_with("CUDA")) ||
               (ending == ".cu" && term.section.ends_with("OpenCL"));
    });
    return terms;
}

} // namespace ls::assist
