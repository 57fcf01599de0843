// cl_khr_fp16 on Clang's _Float16, for a driver that lacks it. Arithmetic is exact, and a built-in function computes in
// float and rounds once. A kernel gets a section only if it can reach one of the names on its `//:` line.

//: LS_EMULATED_HALF
#pragma clang diagnostic ignored "-Wignored-pragmas"
#define cl_khr_fp16 1
typedef half ls_stored_half;
#define half _Float16
#define HALF_MAX 0x1.ffcp15f16
#define HALF_MIN 0x1p-14f16
#define HALF_EPSILON 0x1p-10f16
#define LS_OVERLOAD static inline __attribute__((overloadable, always_inline, unused))
#define LS_VECTOR_WIDTHS(F, x) F(x, 2) F(x, 3) F(x, 4) F(x, 8) F(x, 16)
#define LS_WIDTHS(F, x) F(x, ) LS_VECTOR_WIDTHS(F, x)
#define LS_WRITABLE_SPACES(F, n) F(global, n) F(local, n) F(private, n)
#define LS_HALF_VECTOR(x, n) typedef half half##n __attribute__((ext_vector_type(n))); \
    LS_OVERLOAD float##n ls_widen(half##n a) { return __builtin_convertvector(a, float##n); } \
    LS_OVERLOAD half##n ls_narrow(float##n a) { return __builtin_convertvector(a, half##n); }
LS_OVERLOAD float ls_widen(half a) { return a; }
LS_OVERLOAD half ls_narrow(float a) { return a; }
LS_VECTOR_WIDTHS(LS_HALF_VECTOR, )

//: acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc degrees radians sign
#define LS_UNARY(f, n) LS_OVERLOAD half##n f(half##n a) { return ls_narrow(f(ls_widen(a))); }
#define LS_1(f) LS_WIDTHS(LS_UNARY, f)
LS_1(acos) LS_1(acosh) LS_1(acospi) LS_1(asin) LS_1(asinh) LS_1(asinpi) LS_1(atan) LS_1(atanh) LS_1(atanpi) LS_1(cbrt)
LS_1(ceil) LS_1(cos) LS_1(cosh) LS_1(cospi) LS_1(erf) LS_1(erfc) LS_1(exp) LS_1(exp2) LS_1(exp10) LS_1(expm1) LS_1(fabs)
LS_1(floor) LS_1(lgamma) LS_1(log) LS_1(log2) LS_1(log10) LS_1(log1p) LS_1(logb) LS_1(rint) LS_1(round) LS_1(rsqrt)
LS_1(sin) LS_1(sinh) LS_1(sinpi) LS_1(sqrt) LS_1(tan) LS_1(tanh) LS_1(tanpi) LS_1(tgamma) LS_1(trunc) LS_1(degrees)
LS_1(radians) LS_1(sign)

//: atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag pow powr remainder max min step
#define LS_BINARY(f, n) LS_OVERLOAD half##n f(half##n a, half##n b) { return ls_narrow(f(ls_widen(a), ls_widen(b))); }
#define LS_2(f) LS_WIDTHS(LS_BINARY, f)
LS_2(atan2) LS_2(atan2pi) LS_2(copysign) LS_2(fdim) LS_2(fmax) LS_2(fmin) LS_2(fmod) LS_2(hypot) LS_2(maxmag)
LS_2(minmag) LS_2(pow) LS_2(powr) LS_2(remainder) LS_2(max) LS_2(min) LS_2(step)

//: mad mix clamp smoothstep fma
#define LS_TERNARY(f, n) LS_OVERLOAD half##n f(half##n a, half##n b, half##n c) { \
        return ls_narrow(f(ls_widen(a), ls_widen(b), ls_widen(c))); }
#define LS_3(f) LS_WIDTHS(LS_TERNARY, f)
LS_3(mad) LS_3(mix) LS_3(clamp) LS_3(smoothstep)
// In float it would round twice.
LS_OVERLOAD half fma(half a, half b, half c) { return (double)a * (double)b + (double)c; }
#define LS_FUSED(f, n) LS_OVERLOAD half##n f(half##n a, half##n b, half##n c) { \
        for (int i = 0; i < n; ++i) a[i] = f(a[i], b[i], c[i]); return a; }
LS_VECTOR_WIDTHS(LS_FUSED, fma)

//: isfinite isinf isnan signbit
#define LS_VECTOR_TEST(f, n) LS_OVERLOAD short##n f(half##n a) { return convert_short##n(f(ls_widen(a))); }
#define LS_TEST(f) LS_OVERLOAD int f(half a) { return f((float)a); } LS_VECTOR_WIDTHS(LS_VECTOR_TEST, f)
LS_TEST(isfinite) LS_TEST(isinf) LS_TEST(isnan) LS_TEST(signbit)

//: select
#define LS_SELECT(T, n) LS_OVERLOAD half##n select(half##n a, half##n b, T##n c) { return __builtin_astype(c, short##n) ? b : a; }
LS_WIDTHS(LS_SELECT, short) LS_WIDTHS(LS_SELECT, ushort)

//: dot length distance normalize
#define LS_GEOMETRIC(n) \
    LS_OVERLOAD half dot(half##n a, half##n b) { return dot(ls_widen(a), ls_widen(b)); } \
    LS_OVERLOAD half distance(half##n a, half##n b) { return distance(ls_widen(a), ls_widen(b)); } \
    LS_OVERLOAD half length(half##n a) { return length(ls_widen(a)); } \
    LS_OVERLOAD half##n normalize(half##n a) { return ls_narrow(normalize(ls_widen(a))); }
LS_GEOMETRIC() LS_GEOMETRIC(2) LS_GEOMETRIC(3) LS_GEOMETRIC(4)

//: as_half as_half2 as_half3 as_half4 as_half8 as_half16
#define as_half(v) __builtin_astype((v), half)
#define as_half2(v) __builtin_astype((v), half2)
#define as_half3(v) __builtin_astype((v), half3)
#define as_half4(v) __builtin_astype((v), half4)
#define as_half8(v) __builtin_astype((v), half8)
#define as_half16(v) __builtin_astype((v), half16)

//: convert_half convert_half2 convert_half3 convert_half4 convert_half8 convert_half16
#define convert_half(v) ((half)(v))
#define convert_half2(v) __builtin_convertvector((v), half2)
#define convert_half3(v) __builtin_convertvector((v), half3)
#define convert_half4(v) __builtin_convertvector((v), half4)
#define convert_half8(v) __builtin_convertvector((v), half8)
#define convert_half16(v) __builtin_convertvector((v), half16)

//: LS_FROM_HALF
#define LS_FROM_HALF(T, n) LS_OVERLOAD T##n convert_##T##n(half##n a) { return convert_##T##n(ls_widen(a)); }

//: convert_char convert_char2 convert_char3 convert_char4 convert_char8 convert_char16
LS_WIDTHS(LS_FROM_HALF, char)

//: convert_uchar convert_uchar2 convert_uchar3 convert_uchar4 convert_uchar8 convert_uchar16
LS_WIDTHS(LS_FROM_HALF, uchar)

//: convert_short convert_short2 convert_short3 convert_short4 convert_short8 convert_short16
LS_WIDTHS(LS_FROM_HALF, short)

//: convert_ushort convert_ushort2 convert_ushort3 convert_ushort4 convert_ushort8 convert_ushort16
LS_WIDTHS(LS_FROM_HALF, ushort)

//: convert_int convert_int2 convert_int3 convert_int4 convert_int8 convert_int16
LS_WIDTHS(LS_FROM_HALF, int)

//: convert_uint convert_uint2 convert_uint3 convert_uint4 convert_uint8 convert_uint16
LS_WIDTHS(LS_FROM_HALF, uint)

//: convert_long convert_long2 convert_long3 convert_long4 convert_long8 convert_long16
LS_WIDTHS(LS_FROM_HALF, long)

//: convert_ulong convert_ulong2 convert_ulong3 convert_ulong4 convert_ulong8 convert_ulong16
LS_WIDTHS(LS_FROM_HALF, ulong)

//: convert_float convert_float2 convert_float3 convert_float4 convert_float8 convert_float16
LS_WIDTHS(LS_FROM_HALF, float)

//: vload2 vload3 vload4 vload8 vload16 vstore2 vstore3 vstore4 vstore8 vstore16
#define LS_LOAD(space, n) LS_OVERLOAD half##n vload##n(size_t i, const space half* p) { \
        return __builtin_astype(vload##n(i, (const space ushort*)p), half##n); }
#define LS_STORE(space, n) LS_LOAD(space, n) LS_OVERLOAD void vstore##n(half##n v, size_t i, space half* p) { \
        vstore##n(__builtin_astype(v, ushort##n), i, (space ushort*)p); }
#define LS_MOVES(x, n) LS_LOAD(constant, n) LS_WRITABLE_SPACES(LS_STORE, n)
LS_VECTOR_WIDTHS(LS_MOVES, )

//: vload_half vload_half2 vload_half3 vload_half4 vload_half8 vload_half16 vstore_half vstore_half2 vstore_half3 vstore_half4 vstore_half8 vstore_half16
#define LS_LOAD_HALF(space, n) LS_OVERLOAD float##n vload_half##n(size_t i, const space half* p) { \
        return vload_half##n(i, (const space ls_stored_half*)p); }
#define LS_STORE_HALF(space, n) LS_LOAD_HALF(space, n) LS_OVERLOAD void vstore_half##n(float##n v, size_t i, space half* p) { \
        vstore_half##n(v, i, (space ls_stored_half*)p); }
#define LS_HALF_MOVES(x, n) LS_LOAD_HALF(constant, n) LS_WRITABLE_SPACES(LS_STORE_HALF, n)
LS_WIDTHS(LS_HALF_MOVES, )
