// As much of CUDA as the translation uses, so that its output can run on a CPU. One thread runs each work-item of a group.
#include <barrier>
#include <math.h>
#include <mutex>
#include <stdio.h>
#include <string.h>
#include <thread>
#include <vector>

#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))
#undef INFINITY
#undef NAN

struct HostIndex { unsigned x, y, z; };
static thread_local HostIndex threadIdx, blockIdx;
static constexpr HostIndex blockDim{32, 1, 1};
static std::barrier hostBarrier(blockDim.x);
static std::mutex hostMutex;
inline void __syncthreads() { hostBarrier.arrive_and_wait(); }
inline void __threadfence() {}

template <class T, class F> T updateAtomically(T* p, F update) {
    const std::lock_guard lock(hostMutex);
    const T old = *p;
    *p = update(old);
    return old;
}
#define HOST_ATOMIC(name, result) template <class T, class V> T name(T* p, V value) { \
        return updateAtomically(p, [v = T(value)](T old) { return result; }); }
HOST_ATOMIC(atomicAdd, old + v) HOST_ATOMIC(atomicMin, v < old ? v : old) HOST_ATOMIC(atomicMax, v > old ? v : old)
HOST_ATOMIC(atomicAnd, old & v) HOST_ATOMIC(atomicOr, old | v) HOST_ATOMIC(atomicXor, old ^ v) HOST_ATOMIC(atomicExch, v)
template <class T, class V> T atomicCAS(T* p, V expected, V v) {
    return updateAtomically(p, [&](T old) { return old == T(expected) ? T(v) : old; });
}

inline int __clz(int v) { return v ? __builtin_clz(v) : 32; }
inline int __clzll(long long v) { return v ? __builtin_clzll(v) : 64; }
inline int __popc(unsigned v) { return __builtin_popcount(v); }
inline int __popcll(unsigned long long v) { return __builtin_popcountll(v); }
inline int __mulhi(int a, int b) { return long(a) * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long)a * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }

inline float exp10(float v) { return exp10f(v); }
template <class T> T rsqrt(T v) { return 1 / sqrtl(v); }
template <class T> T sinpi(T v) {
    const long double turn = remainderl(v, 2), magnitude = sinl(M_PIl * fminl(fabsl(turn), 1 - fabsl(turn)));
    return copysignl(magnitude, magnitude == 0 ? v : turn);
}
template <class T> T cospi(T v) { return sinl(M_PIl * (0.5L - fabsl(remainderl(v, 2)))); }
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __fdividef(a, b) ((a) / (b))

template <class Kernel> void launchOnHost(Kernel kernel, unsigned groupCount, bool synchronises) {
    const auto runLane = [&](unsigned lane) {
        for (unsigned group = 0; group < groupCount; ++group) {
            threadIdx = {lane, 0, 0};
            blockIdx = {group, 0, 0};
            kernel();
            if (synchronises) __syncthreads();
        }
    };
    std::vector<std::jthread> threads;
    for (unsigned lane = 0; lane < blockDim.x; ++lane) synchronises ? void(threads.emplace_back(runLane, lane)) : runLane(lane);
}
