// Element types for OpenCL C. A kernel gets a section only if it can reach one of the names on its `//:` line.

//: LS_TABLE
#define LS_TABLE constant

//: LS_FUNCTION
#define LS_FUNCTION static inline

//: FP16_SUPPORTED
#ifdef cl_khr_fp16
#define FP16_SUPPORTED 1
#else
#define FP16_SUPPORTED 0
#endif

//: FP64_SUPPORTED double
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define FP64_SUPPORTED 1
#else
#define FP64_SUPPORTED 0
#endif

//: ls_f16 LS_TO_F16 LS_VALUE_F16 LS_LOAD_F16 LS_STORE_F16
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define ls_f16 half
#define LS_TO_F16(v) ((half)(v))
#define LS_VALUE_F16(v) ((half)(v))
#define LS_LOAD_F16(p, i) ((float)(p)[i])
#else
// A struct, so that the raw bits never compile as an integer.
typedef struct { ushort bits; } ls_f16;
static inline ls_f16 ls_to_f16(float value) {
    ls_f16 result;
    vstore_half(value, 0, (half*)&result.bits);
    return result;
}
static inline float ls_from_f16(ls_f16 value) { return vload_half(0, (const half*)&value.bits); }
#define LS_TO_F16(v) ls_to_f16(v)
#define LS_VALUE_F16(v) (v)
#define LS_LOAD_F16(p, i) ls_from_f16((p)[i])
#endif
#define LS_STORE_F16(p, i, v) ((p)[i] = LS_TO_F16(v))

//: ls_bf16 LS_TO_BF16 LS_VALUE_BF16 LS_LOAD_BF16 LS_STORE_BF16
typedef struct { ushort bits; } ls_bf16;
static inline ls_bf16 ls_to_bf16(float value) {
    const uint bits = as_uint(value);
    ls_bf16 result;
    result.bits = value != value ? bits >> 16 | 0x40 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    return result;
}
#define LS_TO_BF16(v) ls_to_bf16(v)
#define LS_VALUE_BF16(v) (v)
#define LS_LOAD_BF16(p, i) as_float((uint)(p)[i].bits << 16)
#define LS_STORE_BF16(p, i, v) ((p)[i] = ls_to_bf16(v))
