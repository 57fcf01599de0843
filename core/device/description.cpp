#include "core/device/description.h"

#include "core/text/strings.h"

namespace ls {

std::optional<ElementType> elementTypeOfC(std::string_view spelling) {
    for (const auto& [name, type] : {std::pair{"half", ElementType::F16},
                                     {"__nv_bfloat162", ElementType::BF16},
                                     {"unsigned long", ElementType::U64},
                                     {"longlong", ElementType::I64},
                                     {"ulonglong", ElementType::U64}}) {
        if (spelling == name)
            return type;
    }
    for (const ElementTraits& element : elementTypes()) {
        if (spelling == element.openClName || spelling == element.cudaName)
            return element.type;
    }
    const size_t stem = spelling.find_last_not_of("0123456789") + 1; // a vector of them
    return stem < spelling.size() ? elementTypeOfC(spelling.substr(0, stem)) : std::nullopt;
}

} // namespace ls
