#pragma once

#include "core/export/openvino_formulas.h"
#include "core/export/templates.h"
#include "core/text/c_tokens.h"

namespace ls {

/// One launch of a layer, for one choice of types, in OpenVINO's terms.
struct OpenVinoKernel {
    std::string entry, global, local;
    std::vector<Fields> buffers;  ///< In the order of the kernel's arguments.
    std::string source;           ///< With only the one kernel, which takes only buffers.
    bool loopsOverGroups = false; ///< OpenVINO cannot state its work sizes, so each group takes turns at being others.

    Fields variant; ///< What differs between types: their ids, the prelude, and the macros.
};

/// The error names the first thing that OpenVINO cannot express.
std::expected<OpenVinoKernel, Diagnostic> lowerForOpenVino(const Analysis& analysis,
                                                           const std::set<std::string>& attributes);

/// The inputs, then the weights: OpenVINO binds both as inputs.
std::vector<int> openVinoInputs(const Analysis& analysis);

/// A kernel's parameters as OpenVINO must have them, and as the source declares them.
struct KernelRewrite {
    std::string entry, parameters;
    /// Gives the statements that stand in for the declared parameters, or nothing if they cannot.
    std::function<std::optional<std::string>(const std::vector<CTokens>& declared)> prologue;
    bool loopsOverGroups = false;
};

/// Nothing if the source does not spell the kernel out.
std::optional<std::string> rewriteKernel(const std::string& source, const KernelRewrite& rewrite);

} // namespace ls
