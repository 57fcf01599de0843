#include "core/worker/module_cache.h"

#include "core/measure/stopwatch.h"

#include <algorithm>

namespace ls {

std::shared_ptr<LoadedModule> ModuleCache::get(const Program& program) {
    constexpr size_t capacity = 64;
    const std::string key = keyOf(program);
    const auto found = std::ranges::find(recent_, key, &LoadedModule::key);
    if (found != recent_.end())
        recent_.splice(recent_.begin(), recent_, found);
    else
        recent_.push_front(build(program, key));
    if (recent_.size() > capacity)
        recent_.pop_back();
    if (recent_.front()->failure)
        throw FaultError(*recent_.front()->failure);
    return recent_.front();
}

std::shared_ptr<LoadedModule> ModuleCache::build(const Program& program, const std::string& key) {
    auto cached = std::get<message::CachedBinary>(parent_.ask(message::NeedBinary{key}).message);
    auto loaded = std::make_shared<LoadedModule>(
        LoadedModule{.key = key, .compileMilliseconds = cached.compileMilliseconds, .isFresh = !cached.binary});
    if (loaded->isFresh)
        parent_.send(message::Stage::Compiling);
    const Stopwatch stopwatch;
    try {
        loaded->module = device_.compile(program, std::move(cached.binary));
    } catch (const FaultError& error) {
        if (error.fault.code != code::compile)
            throw;
        loaded->failure = error.fault;
        return loaded;
    }
    if (loaded->isFresh) {
        loaded->compileMilliseconds = stopwatch.milliseconds();
        if (!loaded->module->binary.code.empty() && program.language != Language::Cubin &&
            program.language != Language::Ptx)
            parent_.send(message::CachedBinary{key, loaded->module->binary, loaded->compileMilliseconds});
    }
    return loaded;
}

} // namespace ls
