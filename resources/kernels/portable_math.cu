// OpenCL C's math, common and geometric functions. It continues portable_types.cu.

//: LS_REAL_1 LS_REAL_2 LS_REAL_3 LS_SAME_1 LS_SAME_2
#define LS_REAL_1(name, ...) LS_BUILT_IN(name, ls_real, T, (W a), __VA_ARGS__)
#define LS_REAL_2(name, ...) LS_BUILT_IN(name, ls_real, T, (W a, W b), __VA_ARGS__)
#define LS_REAL_3(name, ...) LS_BUILT_IN(name, ls_real, T, (W a, W b, W c), __VA_ARGS__)
// CUDA's function of that name has OpenCL's special values, and is within its error bound.
#define LS_SAME_1(name) LS_REAL_1(name, ::name(a))
#define LS_SAME_2(name) LS_REAL_2(name, ::name(a, b))

//: fabs ceil floor rint round trunc fmax fmin copysign
LS_SAME_1(fabs) LS_SAME_1(ceil) LS_SAME_1(floor) LS_SAME_1(rint) LS_SAME_1(round) LS_SAME_1(trunc)
LS_SAME_2(fmax) LS_SAME_2(fmin) LS_SAME_2(copysign)
template <class V, ls_has_bool B> auto fmax(V a, B b) { return fmax(a, +b); }
template <class V, ls_has_bool B> auto fmin(V a, B b) { return fmin(a, +b); }

//: sqrt rsqrt exp exp2 log log2 pow
LS_SAME_1(sqrt) LS_SAME_1(rsqrt) LS_SAME_1(exp) LS_SAME_1(exp2) LS_SAME_1(log) LS_SAME_1(log2)
LS_SAME_2(pow)

//: sin cos tan tanh erf erfc
LS_SAME_1(sin) LS_SAME_1(cos) LS_SAME_1(tan) LS_SAME_1(tanh) LS_SAME_1(erf) LS_SAME_1(erfc)

//: expm1 log1p exp10 log10 logb cbrt fdim fmod hypot remainder
LS_SAME_1(expm1) LS_SAME_1(log1p) LS_SAME_1(exp10) LS_SAME_1(log10) LS_SAME_1(logb) LS_SAME_1(cbrt)
LS_SAME_2(fdim) LS_SAME_2(fmod) LS_SAME_2(hypot) LS_SAME_2(remainder)

//: acos asin atan sinh cosh atan2
LS_SAME_1(acos) LS_SAME_1(asin) LS_SAME_1(atan) LS_SAME_1(sinh) LS_SAME_1(cosh)
LS_SAME_2(atan2)

//: acosh asinh atanh sinpi cospi lgamma tgamma
LS_SAME_1(acosh) LS_SAME_1(asinh) LS_SAME_1(atanh) LS_SAME_1(sinpi) LS_SAME_1(cospi) LS_SAME_1(lgamma) LS_SAME_1(tgamma)

//: fma mad mix
// For half, a float would round twice.
LS_REAL_3(fma, sizeof(T) == 2 ? T(double(a) * b + c) : T(::fma(a, b, c)))
LS_REAL_3(mad, a * b + c)
LS_REAL_3(mix, a + (b - a) * c)
template <class A, class B, ls_has_bool C> auto mix(A a, B b, C c) { return mix(a, b, +c); }

//: step smoothstep sign degrees radians maxmag minmag
template <class W> W ls_hermite(W t) { return t * t * (3 - 2 * t); }
LS_REAL_2(step, b < a ? W(0) : W(1))
LS_REAL_3(smoothstep, ls_hermite(::fmin(::fmax((c - a) / (b - a), W(0)), W(1))))
template <ls_has_bool A, class V> auto step(A edge, V v) { return step(+edge, v); }
template <class A, class B, class V> requires ls_has_bool<A, B> auto smoothstep(A low, B high, V v) { return smoothstep(+low, +high, v); }
LS_REAL_1(sign, a > 0 ? W(1) : a < 0 ? W(-1) : a == a ? a : W(0))
LS_REAL_1(degrees, a * W(57.295779513082320877))
LS_REAL_1(radians, a * W(0.017453292519943295769))
LS_REAL_2(maxmag, ::fabs(a) > ::fabs(b) ? a : ::fabs(b) > ::fabs(a) ? b : ::fmax(a, b))
LS_REAL_2(minmag, ::fabs(a) < ::fabs(b) ? a : ::fabs(b) < ::fabs(a) ? b : ::fmin(a, b))

//: acospi asinpi atanpi atan2pi tanpi
#define LS_PI W(3.14159265358979323846)
LS_REAL_1(acospi, ::acos(a) / LS_PI)
LS_REAL_1(asinpi, ::asin(a) / LS_PI)
LS_REAL_1(atanpi, ::atan(a) / LS_PI)
LS_REAL_2(atan2pi, ::atan2(a, b) / LS_PI)
LS_REAL_1(tanpi, ::sinpi(a) / ::cospi(a))

//: powr
// Unlike pow, it is exp(b * log(a)) also in its special values.
LS_REAL_2(powr, !(a >= 0) || b != b || (b == 0 && (a == 0 || a == ls_infinity)) || (a == 1 && ::fabs(b) == ls_infinity)
                    ? W(ls_nan) : ::pow(::fabs(a), b))

//: ldexp pown rootn
#define LS_WITH_INT(name, ...) LS_CORE(name, T, (W a, int n), __VA_ARGS__) \
    template <class A, class N> auto name(A a, N n) { \
        return ls_apply<ls_f_##name, ls_real<A>>(a, ls_argument<ls_with<A, int>>(n)); \
    }
// The exponent is divided first, since the rounding of 1.0 / n would cost a double many bits.
inline double ls_root(double a, int n) {
    int exponent = 0;
    if (a != 0 && a < ls_infinity) ::frexp(a, &exponent);
    return ::ldexp(::pow(::ldexp(a, exponent % n - exponent), 1.0 / n), exponent / n);
}
LS_WITH_INT(ldexp, ::ldexp(a, n))
template <class V, ls_has_bool B> auto ldexp(V a, B n) { return ldexp(a, +n); }
LS_WITH_INT(pown, n >= -0x1000000 && n <= 0x1000000 ? ::pow(a, W(n)) : W(::pow(double(a), double(n))))
LS_WITH_INT(rootn, n == 0 || (a < 0 && n % 2 == 0) ? W(ls_nan) : ::copysign(W(ls_root(::fabs(a), n)), n % 2 ? a : W(1)))

//: ilogb nan nextafter
LS_BUILT_IN(ilogb, ls_real, int, (W a), a != a ? 0x7FFFFFFF : ::ilogb(a))
template <class T> using ls_float_like = ls_if<sizeof(T) == 2, half, ls_if<sizeof(T) == 4, float, double>>;
LS_BUILT_IN(nan, ls_integral, ls_float_like<T>, (T), ls_nan)
template <class T> T ls_next(T a, T b) {
    if (a != a || b != b || a == b) return a == b ? b : a + b;
    if (a == 0) return ls_as<T>(ls_signed<T>(b < 0 ? ls_min<ls_signed<T>> + 1 : 1));
    return ls_as<T>(ls_signed<T>(ls_as<ls_signed<T>>(a) + ((a < b) == (a > 0) ? 1 : -1)));
}
LS_BUILT_IN(nextafter, ls_real, T, (T a, T b), ls_next(a, b))

//: fract modf sincos
// The pointer gives the type.
#define LS_WITH_POINTER(name, ...) LS_CORE(name, T, (W a, T* p), __VA_ARGS__) \
    template <class A, class T> T name(A a, T* p) { return ls_apply<ls_f_##name, T>(ls_argument<T>(a), p); }
template <class T> constexpr ls_wide<T> ls_below_one = sizeof(T) == 2 ? 1 - 0x1p-11 : sizeof(T) == 4 ? 1 - 0x1p-24 : 1 - 0x1p-53;
LS_WITH_POINTER(fract, *p = ::floor(a), a != a || a == 0 ? a
                       : ::fabs(a) == ls_infinity ? ::copysign(W(0), a) : ::fmin(a - ::floor(a), ls_below_one<T>))
LS_WITH_POINTER(modf, *p = ::trunc(a), ::copysign(::fabs(a) == ls_infinity ? W(0) : a - ::trunc(a), a))
LS_WITH_POINTER(sincos, *p = ::cos(a), ::sin(a))

//: frexp lgamma_r remquo
// The pointer gives the lanes.
template <class P, class... A> using ls_real_like = ls_with<P, ls_element<ls_real<A...>>>;
LS_CORE(frexp, T, (W a, int* exponent), ::frexp(a, exponent))
LS_CORE(lgamma_r, T, (W a, int* sign),
        *sign = a != a || (a <= 0 && a == ::floor(a)) ? 0 : a < 0 && ::fmod(::floor(a), W(2)) != 0 ? -1 : 1, ::lgamma(a))
// OpenCL gives seven bits of the quotient, and CUDA three.
template <class W> int ls_quotient(W a, W b) {
    const W divisor = ::fabs(b), rest = ::fmod(::fabs(a), 128 * divisor);
    const int bits = rest != rest ? 0 : int(::rint(rest / divisor - ::remainder(rest, divisor) / divisor)) & 127;
    return (a < 0) == (b < 0) ? bits : -bits;
}
LS_CORE(remquo, T, (W a, W b, int* quotient), *quotient = ls_quotient(a, b), ::remainder(a, b))
template <class A, class P> auto frexp(A a, P* p) { return ls_apply<ls_f_frexp, ls_real_like<P, A>>(a, p); }
template <class A, class P> auto lgamma_r(A a, P* p) { return ls_apply<ls_f_lgamma_r, ls_real_like<P, A>>(a, p); }
template <class A, class B, class P> auto remquo(A a, B b, P* p) {
    typedef ls_real_like<P, A, B> T;
    return ls_apply<ls_f_remquo, T>(ls_argument<T>(a), ls_argument<T>(b), p);
}

//: ls_single LS_SINGLE_1 LS_SINGLE_2
// For the functions that exist only for float and its vectors.
template <class... A> using ls_single = ls_with<ls_common<A...>, float>;
#define LS_SINGLE_1(name, ...) LS_BUILT_IN(name, ls_single, T, (W a), __VA_ARGS__)
#define LS_SINGLE_2(name, ...) LS_BUILT_IN(name, ls_single, T, (W a, W b), __VA_ARGS__)

//: native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan
inline float ls_approximate_sqrt(float v) { asm("sqrt.approx.f32 %0, %0;" : "+f"(v)); return v; }
LS_SINGLE_1(native_sin, __sinf(a)) LS_SINGLE_1(native_cos, __cosf(a)) LS_SINGLE_1(native_tan, __tanf(a))
LS_SINGLE_1(native_exp, __expf(a)) LS_SINGLE_1(native_exp2, ::exp2(a)) LS_SINGLE_1(native_exp10, __exp10f(a))
LS_SINGLE_1(native_log, __logf(a)) LS_SINGLE_1(native_log2, __log2f(a)) LS_SINGLE_1(native_log10, __log10f(a))
LS_SINGLE_1(native_sqrt, ls_approximate_sqrt(a)) LS_SINGLE_1(native_rsqrt, ::rsqrt(a)) LS_SINGLE_1(native_recip, __fdividef(1, a))
LS_SINGLE_2(native_divide, __fdividef(a, b)) LS_SINGLE_2(native_powr, __powf(a, b))

//: half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr half_recip half_rsqrt half_sin half_sqrt half_tan
LS_SINGLE_1(half_sin, ::sin(a)) LS_SINGLE_1(half_cos, ::cos(a)) LS_SINGLE_1(half_tan, ::tan(a))
LS_SINGLE_1(half_exp, ::exp(a)) LS_SINGLE_1(half_exp2, ::exp2(a)) LS_SINGLE_1(half_exp10, ::exp10(a))
LS_SINGLE_1(half_log, ::log(a)) LS_SINGLE_1(half_log2, ::log2(a)) LS_SINGLE_1(half_log10, ::log10(a))
LS_SINGLE_1(half_sqrt, ::sqrt(a)) LS_SINGLE_1(half_rsqrt, ::rsqrt(a)) LS_SINGLE_1(half_recip, 1 / a)
LS_SINGLE_2(half_divide, a / b) LS_SINGLE_2(half_powr, powr(a, b))

//: dot cross length distance normalize fast_length fast_distance fast_normalize
template <class T> using ls_wide_lanes = ls_with<T, ls_wide<ls_element<T>>>;
template <class To, class From> To ls_recast(From v) {
    if constexpr (ls_lanes<To> == 1 || ls_is_same<To, From>) {
        return To(v);
    } else {
        To r;
        _Pragma("unroll") for (int i = 0; i < ls_lanes<To>; ++i) r[i] = ls_lane(v, i);
        return r;
    }
}
template <class V> auto ls_dot(V a, V b) {
    auto sum = ls_lane(a, 0) * ls_lane(b, 0);
    _Pragma("unroll") for (int i = 1; i < ls_lanes<V>; ++i) sum += ls_lane(a, i) * ls_lane(b, i);
    return sum;
}
// A power of two that keeps the squares of a vector from overflowing or losing bits, given their sum as it is.
template <class W> W ls_scale_for(W sum) {
    constexpr W large = sizeof(W) == 4 ? 0x1p86 : 0x1p600, small_sum = sizeof(W) == 4 ? 0x1p-100 : 0x1p-960;
    return sum == ls_infinity ? 1 / large : sum < small_sum ? large : 1;
}
template <class V> auto ls_length(V a) {
    const auto sum = ls_dot(a, a), scale = ls_scale_for(sum);
    return scale == 1 ? ::sqrt(sum) : ::sqrt(ls_dot<V>(a * scale, a * scale)) / scale;
}
LS_CORE(infinite_direction, T, (W a), ::copysign(W(::fabs(a) == ls_infinity), a))
template <class V> V ls_normalize(V a) {
    const auto sum = ls_dot(a, a), scale = ls_scale_for(sum);
    if (scale == 1) return a / ::sqrt(sum);
    V scaled = a * scale;
    const bool is_infinite = ls_dot(scaled, scaled) == ls_infinity;
    if (is_infinite) scaled = ls_apply<ls_f_infinite_direction, V>(a);
    const auto length = ::sqrt(ls_dot(scaled, scaled));
    return length == 0 ? a : scale > 1 || is_infinite ? scaled / length : a / length * scale;  // scaling down may have lost a lane
}
template <class V> V ls_cross(V a, V b) {
    V r = 0;
    _Pragma("unroll") for (int i = 0; i < 3; ++i) r[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    return r;
}
template <class V> auto ls_distance(V a, V b) { return ls_length<V>(a - b); }
template <class V> auto ls_fast_length(V a) { return ::sqrt(ls_dot(a, a)); }
template <class V> auto ls_fast_distance(V a, V b) { return ls_fast_length<V>(a - b); }
template <class V> V ls_fast_normalize(V a) { return ls_dot(a, a) == 0 ? a : a * ::rsqrt(ls_dot(a, a)); }
#define LS_GEOMETRIC(name, rule, Result) template <class... A> auto name(A... a) { \
        typedef rule<A...> T; \
        return ls_recast<Result>(ls_##name(ls_recast<ls_wide_lanes<T>>(ls_argument<T>(a))...)); \
    }
LS_GEOMETRIC(dot, ls_real, ls_element<T>) LS_GEOMETRIC(cross, ls_real, T) LS_GEOMETRIC(normalize, ls_real, T)
LS_GEOMETRIC(length, ls_real, ls_element<T>) LS_GEOMETRIC(distance, ls_real, ls_element<T>)
LS_GEOMETRIC(fast_length, ls_single, float) LS_GEOMETRIC(fast_distance, ls_single, float) LS_GEOMETRIC(fast_normalize, ls_single, T)
