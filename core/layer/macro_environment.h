#pragma once

#include "core/layer/xml.h"
#include "core/preprocessor/macro_table.h"

namespace ls {

/// What is known of the macros before a kernel's source, whatever the shapes, settings and device.
struct MacroEnvironment {
    std::string definitions;                         ///< Lines of source, for the macros whose values are fixed.
    preprocessor::MacroTable::Environment findOther; ///< Variable for any that we or a compiler may define.
};

/// For a <Kernel> of a <Layer>, or of OpenVINO's <CustomLayer>.
MacroEnvironment describeMacros(const XmlElement& layer, const XmlElement& kernel,
                                const std::vector<std::string>& flags);

} // namespace ls
