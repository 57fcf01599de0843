#pragma once

#include "core/device/device.h"
#include "core/worker/parent_link.h"

#include <list>

namespace ls {

struct LoadedModule {
    std::string key;
    std::unique_ptr<Module> module;
    std::optional<Fault> failure; ///< Text that did not compile is remembered too.
    double compileMilliseconds = 0;
    bool isFresh = false; ///< Compiled, and not yet run.
};

/// The programs that were used last. Behind it stands the parent's cache, which outlives the worker.
class ModuleCache {
public:
    ModuleCache(Device& device, const ParentLink& parent) : device_(device), parent_(parent) {}

    /// Throws the compiler's fault.
    std::shared_ptr<LoadedModule> get(const Program& program);

private:
    std::shared_ptr<LoadedModule> build(const Program& program, const std::string& key);

    Device& device_;
    const ParentLink& parent_;
    std::list<std::shared_ptr<LoadedModule>> recent_;
};

} // namespace ls
