// OpenCL C's types and operators in C++20, for portable kernels on CUDA. A kernel gets a section only if it can reach
// one of the names on its `//:` line. A section may use those above it. core/translation writes the `ls_` names.

//: uchar ushort uint ulong intptr_t uintptr_t
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef long intptr_t;
typedef unsigned long uintptr_t;

//: ls_infinity ls_nan
#define ls_infinity __builtin_bit_cast(float, 0x7F800000)
#define ls_nan __builtin_bit_cast(float, 0x7FC00000)

//: ls_same ls_if ls_is_same ls_char ls_character
template <bool, class A, class B> struct ls_choice { typedef A type; };
template <class A, class B> struct ls_choice<false, A, B> { typedef B type; };
template <bool condition, class A, class B> using ls_if = typename ls_choice<condition, A, B>::type;
template <class T> using ls_same = ls_if<true, T, void>;
template <class A, class B> constexpr bool ls_is_same = false;
template <class A> constexpr bool ls_is_same<A, A> = true;
// OpenCL's char is signed, but NVRTC's follows the host, and is unsigned on ARM.
typedef ls_if<(char(-1) < 0), char, signed char> ls_char;
constexpr int ls_character(int value) { return value > 0xFF ? value : ls_char(value); }

//: ls_traits ls_element ls_lanes ls_with ls_vec_step ls_wide ls_is_float ls_is_integer ls_is_number ls_lane ls_operand
template <class T> struct ls_traits {
    typedef T element;
    static constexpr int lanes = 1;
    template <class E> using with = E;
};
template <class T> struct ls_traits<const T> : ls_traits<T> {};
template <class T> struct ls_traits<T&> : ls_traits<T> {};
template <class T> using ls_element = typename ls_traits<T>::element;
template <class T> constexpr int ls_lanes = ls_traits<T>::lanes;
template <class T, class E> using ls_with = typename ls_traits<T>::template with<E>;  // T's lanes, of type E
template <class T> constexpr int ls_vec_step = ls_lanes<T> == 3 ? 4 : ls_lanes<T>;
template <class T> struct ls_widened { typedef T type; };
template <class T> using ls_wide = typename ls_widened<T>::type;  // the type that T is computed in
template <class T> constexpr bool ls_is_float = ls_is_same<ls_wide<T>, float> || ls_is_same<T, double>;
template <class T> concept ls_is_integer = !__is_class(T) && requires(T v) { v % v; };
template <class T> concept ls_is_number = ls_is_integer<ls_element<T>> || ls_is_float<ls_element<T>>;
// A lane of a vector, or of the vector that a pointer points to. A scalar stands for every lane.
template <class A> constexpr auto ls_lane(A a, int i) {
    if constexpr (ls_lanes<A> > 1) return a[i];
    else if constexpr (requires { a->x; }) return &(*a)[i];
    else return a;
}
// An operand of a function or operator on type T.
template <class T, class A> constexpr auto ls_operand(A a) {
    static_assert(ls_lanes<A> == 1 || ls_is_same<A, T>, "vectors of different types need a convert_ function");
    if constexpr (ls_lanes<A> > 1) return a;
    else return ls_element<T>(a);
}

//: ls_signed ls_unsigned ls_min ls_max
template <class T> using ls_signed = ls_if<sizeof(T) == 1, ls_char, ls_if<sizeof(T) == 2, short, ls_if<sizeof(T) == 4, int, long>>>;
template <class T> using ls_unsigned = ls_if<sizeof(T) == 1, uchar, ls_if<sizeof(T) == 2, ushort, ls_if<sizeof(T) == 4, uint, ulong>>>;
template <class T> constexpr T ls_max = T(-1) < 0 ? T(ls_unsigned<T>(-1) >> 1) : T(-1);
template <class T> constexpr T ls_min = T(~ls_max<T>);

//: half
// Arithmetic goes through float, whose 24 bits make the second rounding of + - * / harmless.
struct half {
    ushort ls_bits;
    half() = default;
    template <class T> requires (ls_is_integer<T> || ls_is_same<T, float> || ls_is_same<T, double>) constexpr half(T v)
        : ls_bits(__builtin_is_constant_evaluated() ? ls_encode(v) : ls_round(ls_if<ls_is_same<T, double>, double, float>(v))) {}
    constexpr operator float() const { return __builtin_is_constant_evaluated() ? ls_decode(ls_bits) : ls_extend(ls_bits); }

    static ushort ls_round(float v) { ushort h; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(v)); return h; }
    static ushort ls_round(double v) { ushort h; asm("cvt.rn.f16.f64 %0, %1;" : "=h"(h) : "d"(v)); return h; }
    static float ls_extend(ushort h) { float v; asm("cvt.f32.f16 %0, %1;" : "=f"(v) : "h"(h)); return v; }
    // The same for constants, such as a table's.
    static constexpr ushort ls_encode(double v) {
        const ulong bits = __builtin_bit_cast(ulong, v), fraction = bits << 12 >> 12;
        const int sign = bits >> 63 << 15, exponent = int(bits >> 52 & 0x7FF) - 1008;
        if (exponent > 30) return sign | 0x7C00 | (exponent == 1039 && fraction ? 0x200 : 0);
        if (exponent < -10) return sign;
        const int shift = exponent > 0 ? 42 : 43 - exponent;
        const ulong whole = exponent > 0 ? ulong(exponent) << 52 | fraction : 1UL << 52 | fraction;
        return sign | (whole + (1UL << (shift - 1)) - 1 + (whole >> shift & 1)) >> shift;
    }
    static constexpr float ls_decode(uint h) {
        const uint exponent = h >> 10 & 31, fraction = h & 1023;
        const uint magnitude = exponent == 0 ? __builtin_bit_cast(uint, fraction * 0x1p-24f)
                                             : (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
        return __builtin_bit_cast(float, h >> 15 << 31 | magnitude);
    }
};
template <> struct ls_widened<half> { typedef float type; };
// With a float or a double, the built-in operators apply. With an integer, C computes in half.
template <class A, class B> concept ls_gives_half =
    (ls_is_same<A, half> && (ls_is_same<B, half> || ls_is_integer<B>)) || (ls_is_integer<A> && ls_is_same<B, half>);
#define LS_HALF_OPERATOR(Result, op) \
    template <class A, class B> requires ls_gives_half<A, B> constexpr Result operator op(A a, B b) { return float(half(a)) op float(half(b)); }
#define LS_HALF_ARITHMETIC(op) LS_HALF_OPERATOR(half, op) \
    template <class A, class B> requires (ls_gives_half<A, B> || (ls_is_same<A, half> && ls_is_float<B>)) \
    constexpr A& operator op##=(A& a, B b) { return a = A(a op b); }
LS_HALF_ARITHMETIC(+) LS_HALF_ARITHMETIC(-) LS_HALF_ARITHMETIC(*) LS_HALF_ARITHMETIC(/)
LS_HALF_OPERATOR(bool, ==) LS_HALF_OPERATOR(bool, !=) LS_HALF_OPERATOR(bool, <)
LS_HALF_OPERATOR(bool, >) LS_HALF_OPERATOR(bool, <=) LS_HALF_OPERATOR(bool, >=)
constexpr half operator+(half a) { return a; }
constexpr half operator-(half a) { a.ls_bits ^= 0x8000; return a; }
constexpr half& operator++(half& a) { return a += 1; }
constexpr half& operator--(half& a) { return a -= 1; }
constexpr half operator++(half& a, int) { const half before = a; ++a; return before; }
constexpr half operator--(half& a, int) { const half before = a; --a; return before; }

//: ls_apply ls_argument ls_common ls_real ls_integral ls_has_bool LS_CORE LS_BUILT_IN
// OpenCL declares a built-in once for each type. Wherever that leaves one best overload, its type is the arguments' own
// if they agree, and otherwise that of their sum.
template <class A, class... B> struct ls_common_of {
    static constexpr bool agree = (ls_is_same<A, B> && ...) && !ls_is_same<A, bool> && !__is_enum(A);
    typedef ls_if<agree, A, decltype(+(A() + ... + B()))> type;
};
// A vector among them decides alone.
template <class A, class... B> requires (ls_lanes<A> > 1) struct ls_common_of<A, B...> { typedef A type; };
template <class A, class... B> requires (ls_lanes<A> == 1 && ((ls_lanes<B> > 1) || ...))
struct ls_common_of<A, B...> : ls_common_of<B...> {};
template <class... A> using ls_common = typename ls_common_of<A...>::type;
template <class... A> using ls_real = ls_if<ls_is_float<ls_element<ls_common<A...>>>, ls_common<A...>, float>;
// Where only integers are taken, a float argument converts to the type of the others.
template <class... A> struct ls_integral_of {
    static_assert((ls_is_integer<ls_element<A>> || ...), "this built-in function takes integers");
};
template <class A, class... B> requires ls_is_integer<ls_element<A>> struct ls_integral_of<A, B...> {
    typedef ls_common<A, ls_if<ls_is_float<B>, A, B>...> type;
};
template <class A, class... B> requires (ls_is_float<A> && (ls_is_integer<ls_element<B>> || ...))
struct ls_integral_of<A, B...> : ls_integral_of<B...> {};
template <class... A> using ls_integral = typename ls_integral_of<A...>::type;
// In place of a vector, a bool is -1. A comparison has become an int by now.
template <class T, class A> auto ls_argument(A a) {
    if constexpr (ls_lanes<T> > 1 && ls_is_same<A, bool>) return ls_element<T>(-a);
    else return ls_operand<T>(a);
}
// For the overloads that take scalars beside a vector, where a bool stays 1.
template <class... A> concept ls_has_bool = (ls_is_same<A, bool> || ...) && ((ls_lanes<A> == 1) && ...);
// Applies F to each lane of type T.
template <class F, class T, class... A> auto ls_apply(A... a) {
    typedef ls_element<T> E;
    if constexpr (ls_lanes<T> == 1) {
        return F::template apply<E, ls_wide<E>>(a...);
    } else {
        ls_with<T, decltype(F::template apply<E, ls_wide<E>>(ls_lane(a, 0)...))> r;
        _Pragma("unroll") for (int i = 0; i < ls_lanes<T>; ++i) r[i] = F::template apply<E, ls_wide<E>>(ls_lane(a, i)...);
        return r;
    }
}
// One lane of a built-in. T is its type, and W the type that it is computed in.
#define LS_CORE(name, Result, parameters, ...) \
    struct ls_f_##name { template <class T, class W> static Result apply parameters { return __VA_ARGS__; } };
// A built-in whose arguments all have the type that `rule` makes of them.
#define LS_BUILT_IN(name, rule, Result, parameters, ...) LS_CORE(name, Result, parameters, __VA_ARGS__) \
    template <class... A> auto name(A... a) { return ls_apply<ls_f_##name, rule<A...>>(ls_argument<rule<A...>>(a)...); }

//: ls_shift ls_shift_count
// OpenCL takes a shift count modulo the width. So `a << n` is translated to `a << ls_shift << n`, and `a <<= n` to
// `a <<= ls_shift_count() = n`.
struct ls_shift_mark {};
#define ls_shift ls_shift_mark()
#define LS_SHIFT(op) \
    template <class N> constexpr auto operator op(N n) const { \
        if constexpr (ls_lanes<T> == 1) { \
            return value op (n & (8 * sizeof(+value) - 1)); \
        } else { \
            T r; \
            _Pragma("unroll") for (int i = 0; i < ls_lanes<T>; ++i) r[i] = value[i] op (ls_lane(n, i) & (8 * sizeof(r.x) - 1)); \
            return r; \
        } \
    }
template <class T> struct ls_shifted { T value; LS_SHIFT(<<) LS_SHIFT(>>) };
template <class T> constexpr ls_shifted<T> operator<<(T value, ls_shift_mark) { return {value}; }
template <class T> constexpr ls_shifted<T> operator>>(T value, ls_shift_mark) { return {value}; }
template <class N> struct ls_counted { N n; };
struct ls_shift_count { template <class N> ls_counted<N> operator=(N n) const { return {n}; } };
template <class T, class N> auto operator<<=(T&& a, ls_counted<N> count) { return a = +a << ls_shift << count.n; }
template <class T, class N> auto operator>>=(T&& a, ls_counted<N> count) { return a = +a >> ls_shift >> count.n; }

//: ls_array_of
template <class T, int N> struct ls_array {
    T items[N > 0 ? N : 1];
    constexpr T operator[](long i) const { return items[i]; }
};
template <class T, class... Items> constexpr ls_array<T, sizeof...(Items)> ls_array_of(Items... items) { return {{T(items)...}}; }

//: ls_conditional
// `condition ? first() : second()`. A vector condition selects each lane by its top bit.
template <class C, class F, class G> constexpr auto ls_conditional(C condition, F first, G second) {
    typedef decltype(first()) A;
    typedef decltype(second()) B;
    if constexpr (ls_lanes<C> > 1) {
        typedef ls_common<A, B> T;
        const auto a = ls_operand<T>(first());
        const auto b = ls_operand<T>(second());
        ls_with<C, ls_element<T>> r;
        _Pragma("unroll") for (int i = 0; i < ls_lanes<C>; ++i) r[i] = ls_signed<ls_element<C>>(condition[i]) < 0 ? ls_lane(a, i) : ls_lane(b, i);
        return r;
    } else if constexpr (ls_is_number<A> && ls_is_number<B>) {
        typedef decltype(first() + second()) T;
        return condition ? T(ls_operand<T>(first())) : T(ls_operand<T>(second()));
    } else if constexpr (ls_is_number<A>) {  // a null pointer constant
        return condition ? B() : second();
    } else if constexpr (ls_is_number<B>) {
        return condition ? first() : A();
    } else {
        return condition ? first() : second();
    }
}
