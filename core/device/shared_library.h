#pragma once

#include "core/device/device.h"

#include <dlfcn.h>

// The vendor's headers rename functions by macro, so the name is expanded before it becomes a string.
#define LS_SYMBOL_NAME(function) #function
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LS_LOADED(function)                                                                                            \
    decltype(&::function) function = library.find<decltype(&::function)>(LS_SYMBOL_NAME(function))
// NOLINTEND(bugprone-macro-parentheses)

namespace ls {

/// A library loaded at run time, so that the program starts without it. It stays loaded.
class SharedLibrary {
public:
    /// Takes the first that loads, or throws `absence`.
    SharedLibrary(const std::vector<std::string>& candidates, const std::string& absence) {
        for (size_t i = 0; !handle_ && i < candidates.size(); ++i)
            handle_ = dlopen(candidates[i].c_str(), RTLD_NOW);
        if (!handle_)
            throw FaultError(code::device, absence);
    }

    template <class Function>
    Function find(const char* name) const {
        void* symbol = dlsym(handle_, name);
        if (!symbol)
            throw FaultError(code::device, formatText("the installed driver is too old: it lacks {}", name));
        return reinterpret_cast<Function>(symbol);
    }

private:
    void* handle_ = nullptr;
};

} // namespace ls
