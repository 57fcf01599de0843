#pragma once

#include "core/layer/macros.h"
#include "core/layer/resolver.h"

namespace ls {

struct Activation {
    int id = 0; ///< 0 is none. resources/kernels/common.h switches on these.
    double alpha = 0, alphaRight = 0;
    std::optional<int64_t> fusedLayer; ///< Set if it belongs to a layer that this one fuses.
    const XmlElement* element = nullptr;
};

/// The layer's own activation first, even if it has none, then those of fused layers. Also defines `act`.
std::vector<Activation> resolveActivations(Resolver& resolver);
void addActivationMacros(Macros& macros, const Activation& activation, bool inDouble);

/// Makes sure that the activation applies exactly once: adds a pass of ours unless the kernel sees to it.
/// `tokens` are those of the kernel's source.
void planActivation(const Activation& activation, int output, bool isPassedAct, const CTokens& tokens, Plan& plan);

} // namespace ls
