// Work-items, local memory, atomics and printf. It continues portable_types.cu.

//: ls_outside get_work_dim get_global_size get_global_id get_global_offset get_local_size get_local_id get_num_groups get_group_id
// core/device/cuda/grid.h fills this in. A folded grid has all its blocks along x.
struct ls_launch_sizes { unsigned long items[3]; unsigned groups[3], dimensions; unsigned long reciprocals[2]; unsigned exact; };
extern "C" { __constant__ ls_launch_sizes ls_launch; }
inline unsigned get_work_dim() { return ls_launch.dimensions; }
inline size_t get_global_size(unsigned d) { return d < 3 ? ls_launch.items[d] : 1; }
inline size_t get_global_offset(unsigned) { return 0; }
inline size_t get_num_groups(unsigned d) { return d < 3 ? ls_launch.groups[d] : 1; }
inline size_t get_local_size(unsigned d) { return d == 0 ? blockDim.x : d == 1 ? blockDim.y : d == 2 ? blockDim.z : 1; }
inline size_t get_local_id(unsigned d) { return d == 0 ? threadIdx.x : d == 1 ? threadIdx.y : d == 2 ? threadIdx.z : 0; }
// How often a folded index wraps round axis d; 0 if the grid is not folded. It needs neither a branch nor a division.
inline unsigned ls_laps(unsigned index, unsigned d) {
    const unsigned low = ls_launch.reciprocals[d], high = ls_launch.reciprocals[d] >> 32;
    return ((unsigned long)index * high + __umulhi(index, low)) >> 31;
}
inline size_t get_group_id(unsigned d) {
    const unsigned y = ls_laps(blockIdx.x, 0), z = ls_laps(y, 1);
    return d == 0 ? blockIdx.x - y * ls_launch.groups[0]
         : d == 1 ? blockIdx.y + y - z * ls_launch.groups[1]
         : d == 2 ? blockIdx.z + z : 0;
}
inline size_t get_global_id(unsigned d) { return get_group_id(d) * get_local_size(d) + get_local_id(d); }
inline bool ls_outside() {
    if (ls_launch.exact) return false;
    if (get_global_id(0) >= ls_launch.items[0]) return true;
    if (ls_launch.dimensions == 1) return false;
    return (get_global_id(1) >= ls_launch.items[1]) | (get_global_id(2) >= ls_launch.items[2]);
}

//: barrier mem_fence read_mem_fence write_mem_fence cl_mem_fence_flags prefetch
typedef uint cl_mem_fence_flags;
inline void barrier(uint) { __syncthreads(); }
inline void mem_fence(uint) { __threadfence(); }
inline void read_mem_fence(uint) { __threadfence(); }
inline void write_mem_fence(uint) { __threadfence(); }
inline void prefetch(const void*, size_t) {}

//: ls_local_pointer
extern "C" { extern __shared__ __align__(128) unsigned char ls_dynamic_shared[]; }
struct ls_local_pointer {
    void* unused;
    template <class T> operator T*() const { return (T*)ls_dynamic_shared; }
};

//: atomic_add atomic_sub atomic_inc atomic_dec atomic_min atomic_max atomic_and atomic_or atomic_xor atomic_xchg atomic_cmpxchg atom_add atom_sub atom_inc atom_dec atom_min atom_max atom_and atom_or atom_xor atom_xchg atom_cmpxchg
// CUDA has most 64-bit atomics only for unsigned long long, which wraps as the others do.
template <class T> T* ls_bits(volatile T* p) { return (T*)p; }
inline unsigned long long* ls_bits(volatile long* p) { return (unsigned long long*)p; }
inline unsigned long long* ls_bits(volatile unsigned long* p) { return (unsigned long long*)p; }
template <class T> auto ls_ordered(volatile T* p) { return ls_bits(p); }
inline long long* ls_ordered(volatile long* p) { return (long long*)p; }
template <class T> T ls_atomic_integer(T v) {
    static_assert(ls_is_integer<T> && sizeof(T) >= 4, "atomic functions take integers of 32 or 64 bits");
    return v;
}
#define LS_ATOMICS(prefix) \
    template <class T> T prefix##add(volatile T* p, ls_same<T> v) { return atomicAdd(ls_bits(p), ls_atomic_integer(v)); } \
    template <class T> T prefix##sub(volatile T* p, ls_same<T> v) { return prefix##add(p, 0UL - v); } \
    template <class T> T prefix##inc(volatile T* p) { return prefix##add(p, 1); } \
    template <class T> T prefix##dec(volatile T* p) { return prefix##add(p, -1); } \
    template <class T> T prefix##min(volatile T* p, ls_same<T> v) { return atomicMin(ls_ordered(p), ls_atomic_integer(v)); } \
    template <class T> T prefix##max(volatile T* p, ls_same<T> v) { return atomicMax(ls_ordered(p), ls_atomic_integer(v)); } \
    template <class T> T prefix##and(volatile T* p, ls_same<T> v) { return atomicAnd(ls_bits(p), v); } \
    template <class T> T prefix##or(volatile T* p, ls_same<T> v) { return atomicOr(ls_bits(p), v); } \
    template <class T> T prefix##xor(volatile T* p, ls_same<T> v) { return atomicXor(ls_bits(p), v); } \
    template <class T> T prefix##xchg(volatile T* p, ls_same<T> v) { return atomicExch(ls_bits(p), v); } \
    template <class T> T prefix##cmpxchg(volatile T* p, ls_same<T> old, ls_same<T> v) { return atomicCAS(ls_bits(p), old, v); }
LS_ATOMICS(atomic_)
LS_ATOMICS(atom_)

//: printf
// OpenCL's gives 0 for success, where CUDA's counts the arguments.
template <class... A> int printf(const char* format, A... a) {
    static_assert(((ls_lanes<A> == 1) && ...), "printf of a vector is outside the subset of OpenCL C that runs on CUDA");
    return ::printf(format, ls_wide<A>(a)...) < 0 ? -1 : 0;
}

//: ls_activation_expanded
template <int> __device__ char ls_activation_expanded;
