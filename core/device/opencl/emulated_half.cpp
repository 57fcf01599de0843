#include "core/device/opencl/emulated_half.h"

#include "core/text/embedded.h"
#include "core/text/prelude.h"
#include "core/text/strings.h"

namespace ls {

bool reportsMissingHalf(std::string_view log) {
    return log.contains("cl_khr_fp16") || log.contains("half") || log.contains("ls_f16") || log.contains("HALF_");
}

std::string addEmulatedHalf(const std::string& program) {
    static const Prelude prelude = [] {
        Prelude sections;
        sections.addSections(embeddedKernel("emulated_half.cl"));
        return sections;
    }();
    const CTokens tokens = tokenizeC(program);
    std::vector<TextEdit> literals;
    for (const CToken& token : tokens) {
        if (token.kind == CToken::Kind::Number && lowered(token.text).ends_with('h'))
            literals.push_back({{token.span().end - 1, token.span().end}, "f16"});
    }
    Vocabulary vocabulary;
    vocabulary.add(tokens);
    vocabulary.add(tokenizeC("LS_EMULATED_HALF"));
    return prelude.reachableFrom(vocabulary) + withEdits(program, std::move(literals));
}

} // namespace ls
