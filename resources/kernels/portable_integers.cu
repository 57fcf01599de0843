// OpenCL C's integer functions, and those that also take floats. It continues portable_types.cu.

//: min max clamp
// OpenCL leaves NaN undefined here, so floats get the single instruction.
template <class W> W ls_smaller(W a, W b) { if constexpr (ls_is_float<W>) return ::fmin(a, b); else return b < a ? b : a; }
template <class W> W ls_larger(W a, W b) { if constexpr (ls_is_float<W>) return ::fmax(a, b); else return a < b ? b : a; }
LS_BUILT_IN(min, ls_common, T, (W a, W b), ls_smaller(a, b))
LS_BUILT_IN(max, ls_common, T, (W a, W b), ls_larger(a, b))
LS_BUILT_IN(clamp, ls_common, T, (W v, W low, W high), ls_smaller(ls_larger(v, low), high))
template <class V, ls_has_bool B> auto min(V a, B b) { return min(a, +b); }
template <class V, ls_has_bool B> auto max(V a, B b) { return max(a, +b); }
template <class V, class B, class C> requires (ls_lanes<V> > 1 && ls_has_bool<B, C>) auto clamp(V v, B low, C high) { return clamp(v, +low, +high); }

//: abs abs_diff hadd rhadd add_sat sub_sat
LS_BUILT_IN(abs, ls_integral, ls_unsigned<T>, (T a), a < 0 ? 0 - ls_unsigned<T>(a) : a)
LS_BUILT_IN(abs_diff, ls_integral, ls_unsigned<T>, (T a, T b), a < b ? ls_unsigned<T>(b) - a : ls_unsigned<T>(a) - b)
LS_BUILT_IN(hadd, ls_integral, T, (T a, T b), (a >> 1) + (b >> 1) + (a & b & 1))
LS_BUILT_IN(rhadd, ls_integral, T, (T a, T b), (a >> 1) + (b >> 1) + ((a | b) & 1))
LS_BUILT_IN(add_sat, ls_integral, T, (T a, T b),
            b > 0 ? (a > ls_max<T> - b ? ls_max<T> : a + b) : (a < ls_min<T> - b ? ls_min<T> : a + b))
LS_BUILT_IN(sub_sat, ls_integral, T, (T a, T b),
            b > 0 ? (a < ls_min<T> + b ? ls_min<T> : a - b) : (a > ls_max<T> + b ? ls_max<T> : a - b))

//: clz popcount rotate
LS_BUILT_IN(clz, ls_integral, T, (T a), sizeof(T) == 8 ? __clzll(a) : __clz(ls_unsigned<T>(a)) - (32 - 8 * sizeof(T)))
LS_BUILT_IN(popcount, ls_integral, T, (T a), sizeof(T) == 8 ? __popcll(a) : __popc(ls_unsigned<T>(a)))
template <class U> U ls_rotate(U a, uint n) { return a << (n & (8 * sizeof(U) - 1)) | a >> (-n & (8 * sizeof(U) - 1)); }
LS_BUILT_IN(rotate, ls_integral, T, (T a, T n), ls_rotate<ls_unsigned<T>>(a, n))

//: mul_hi mad_hi mad_sat
template <class T> T ls_high_product(T a, T b) {
    if constexpr (sizeof(T) == 8) return T(-1) < 0 ? T(__mul64hi(a, b)) : T(__umul64hi(a, b));
    else if constexpr (sizeof(T) == 4) return T(-1) < 0 ? T(__mulhi(a, b)) : T(__umulhi(a, b));
    else return uint(a) * uint(b) >> 8 * sizeof(T);
}
// The sum in two halves of T's width; it fits if the high one only extends the low one's sign.
template <class T> T ls_saturated_mad(T a, T b, T c) {
    const ls_unsigned<T> product = ulong(a) * ulong(b), low = product + c;
    const T high = ls_high_product(a, b) + (low < product) - (c < 0);
    return high == -(T(low) < 0) ? T(low) : high < 0 ? ls_min<T> : ls_max<T>;
}
LS_BUILT_IN(mul_hi, ls_integral, T, (T a, T b), ls_high_product(a, b))
LS_BUILT_IN(mad_hi, ls_integral, T, (T a, T b, T c), ls_unsigned<T>(ls_high_product(a, b)) + c)
LS_BUILT_IN(mad_sat, ls_integral, T, (T a, T b, T c), ls_saturated_mad(a, b, c))

//: mul24 mad24
// These exist only for int, uint and their vectors.
template <class... A> using ls_int24 = ls_if<(ls_lanes<ls_common<A...>> > 1), ls_common<A...>, ls_if<(ls_is_same<A, uint> || ...), uint, int>>;
LS_BUILT_IN(mul24, ls_int24, T, (T a, T b), uint(a) * b)
LS_BUILT_IN(mad24, ls_int24, T, (T a, T b, T c), uint(a) * b + c)

//: upsample
template <class T> using ls_twice = ls_if<sizeof(T) == 1, short, ls_if<sizeof(T) == 2, int, long>>;
template <class T> using ls_upsampled = ls_if<(T(-1) < 0), ls_twice<T>, ls_unsigned<ls_twice<T>>>;
LS_CORE(upsample, ls_upsampled<T>, (T high, ls_unsigned<T> low), ulong(high) << 8 * sizeof(T) | low)
template <class A, class B> auto upsample(A high, B low) {
    static_assert(sizeof(ls_element<A>) < 8 && ls_lanes<A> >= ls_lanes<B>, "upsample's first argument must give its type");
    return ls_apply<ls_f_upsample, ls_integral<A>>(high, low);
}
