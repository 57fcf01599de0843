// Element types for CUDA. A kernel gets a section only if it can reach one of the names on its `//:` line.

//: LS_TABLE
#define LS_TABLE __device__ constexpr

//: LS_FUNCTION
#define LS_FUNCTION static __device__ inline

//: FP16_SUPPORTED FP64_SUPPORTED
#define FP16_SUPPORTED 1
#define FP64_SUPPORTED 1

//: INFINITY NAN
#define INFINITY __builtin_bit_cast(float, 0x7F800000)
#define NAN __builtin_bit_cast(float, 0x7FC00000)

//: __half LS_TO_F16 LS_VALUE_F16 LS_LOAD_F16 LS_STORE_F16
#include <cuda_fp16.h>
#define LS_TO_F16(v) __float2half(v)
#define LS_VALUE_F16(v) __float2half(v)
#define LS_LOAD_F16(p, i) __half2float((p)[i])
#define LS_STORE_F16(p, i, v) ((p)[i] = __float2half(v))

//: __nv_bfloat16 LS_TO_BF16 LS_VALUE_BF16 LS_LOAD_BF16 LS_STORE_BF16
#include <cuda_bf16.h>
#define LS_TO_BF16(v) __float2bfloat16(v)
#define LS_VALUE_BF16(v) __float2bfloat16(v)
#define LS_LOAD_BF16(p, i) __bfloat162float((p)[i])
#define LS_STORE_BF16(p, i, v) ((p)[i] = __float2bfloat16(v))

//: ls_fmax ls_fmin
static __device__ inline float ls_fmax(float a, float b) { return fmaxf(a, b); }
static __device__ inline float ls_fmin(float a, float b) { return fminf(a, b); }

//: ls_activation_expanded
template <int> __device__ char ls_activation_expanded;
