// What the worker would otherwise need from libraries that a server may lack.
#include <sys/random.h>

#include <cstdint>

// The static libstdc++ refers to this, and glibc has it only since 2.36.
extern "C" uint32_t arc4random() noexcept {
    uint32_t value = 0;
    while (getrandom(&value, sizeof value, 0) != sizeof value) {
    }
    return value;
}
