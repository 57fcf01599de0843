// OpenCL C's relational functions. It continues portable_types.cu.

//: LS_TEST
// True is the int 1 for a scalar, and -1 in an integer of the lane's size for a vector.
#define LS_TEST(name, parameters, ...) \
    LS_CORE(name, ls_signed<T>, parameters, (__VA_ARGS__) ? -1 : 0) \
    template <class... A> auto name(A... a) { \
        typedef ls_real<A...> T; \
        if constexpr (ls_lanes<T> == 1) return int(ls_apply<ls_f_##name, T>(T(a)...) != 0); \
        else return ls_apply<ls_f_##name, T>(ls_argument<T>(a)...); \
    }

//: isfinite isinf isnan isnormal signbit
template <class T> constexpr ls_wide<T> ls_min_normal = sizeof(T) == 2 ? 0x1p-14 : sizeof(T) == 4 ? 0x1p-126 : 0x1p-1022;
LS_TEST(isfinite, (W a), ::fabs(a) < ls_infinity)
LS_TEST(isinf, (W a), ::fabs(a) == ls_infinity)
LS_TEST(isnan, (W a), a != a)
LS_TEST(isnormal, (W a), ::fabs(a) >= ls_min_normal<T> && ::fabs(a) < ls_infinity)
LS_TEST(signbit, (T a), ls_as<ls_signed<T>>(a) < 0)

//: isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered
LS_TEST(isequal, (W a, W b), a == b)
LS_TEST(isnotequal, (W a, W b), a != b)
LS_TEST(isgreater, (W a, W b), a > b)
LS_TEST(isgreaterequal, (W a, W b), a >= b)
LS_TEST(isless, (W a, W b), a < b)
LS_TEST(islessequal, (W a, W b), a <= b)
LS_TEST(islessgreater, (W a, W b), a < b || a > b)
LS_TEST(isordered, (W a, W b), a == a && b == b)
LS_TEST(isunordered, (W a, W b), a != a || b != b)

//: any all
template <class A> int ls_count_negative(A a) {
    int count = 0;
    _Pragma("unroll") for (int i = 0; i < ls_lanes<A>; ++i) count += ls_signed<ls_element<ls_integral<A>>>(ls_lane(a, i)) < 0;
    return count;
}
template <class A> int any(A a) { return ls_count_negative(+a) > 0; }
template <class A> int all(A a) { return ls_count_negative(+a) == ls_lanes<A>; }

//: select bitselect
template <class T> ls_unsigned<T> ls_bits_of(T v) { return ls_as<ls_unsigned<T>>(v); }
LS_BUILT_IN(bitselect, ls_common, T, (T a, T b, T c),
            ls_as<T>(ls_unsigned<T>((ls_bits_of(a) & ~ls_bits_of(c)) | (ls_bits_of(b) & ls_bits_of(c)))))
LS_CORE(select, T, (T a, T b, ls_signed<T> c), c < 0 ? b : a)
// A scalar selects by being other than 0, and a lane by its top bit.
template <class A, class B, class C> auto select(A a, B b, C c) {
    typedef ls_common<A, B> T;
    static_assert(ls_lanes<C> == 1 || ls_lanes<C> == ls_lanes<T>, "select's condition needs as many lanes as its values");
    if constexpr (ls_lanes<T> == 1) return c ? T(b) : T(a);
    else return ls_apply<ls_f_select, T>(ls_argument<T>(a), ls_argument<T>(b), c);
}
