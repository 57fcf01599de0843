// as_TYPE, convert_TYPE, vload_half and vstore_half. It continues portable_types.cu.

//: ls_as
template <class To, class From> To ls_as(From value) {
    static_assert(sizeof(To) == sizeof(From), "as_type needs two types of one size");
    To result;
    memcpy(&result, &value, sizeof result);
    return result;
}

//: ls_convert
// `rounding` is the last letter of _rte, _rtz, _rtp or _rtn, or a blank for the default.
template <class To, bool saturates, char rounding> struct ls_converter {
    // Rounds to nearest, then takes the neighbour if that went the wrong way.
    template <class From> static To to_float(From v) {
        const To nearest = To(v);
        if constexpr (rounding == ' ' || rounding == 'e') {
            return nearest;
        } else {
            const double wide = nearest;
            bool is_above, is_below;
            if constexpr (ls_is_integer<From> && sizeof(From) == 8) {  // a double cannot hold these
                const bool is_past_max = wide >= (From(-1) < 0 ? 0x1p63 : 0x1p64), is_past_min = wide < -0x1p63;
                is_above = is_past_max || (!is_past_min && From(wide) > v);
                is_below = is_past_min || (!is_past_max && From(wide) < v);
            } else {
                is_above = wide > double(v), is_below = wide < double(v);
            }
            const auto bits = ls_as<ls_signed<To>>(nearest);
            const bool rounds_up = rounding == 'p' || (rounding == 'z' && bits < 0);
            const int step = !(rounds_up ? is_below : is_above) ? 0 : rounds_up == (bits < 0) ? -1 : 1;
            return ls_as<To>(ls_signed<To>(bits + step));
        }
    }
    template <class From> static To to_integer(From v) {
        if constexpr (ls_is_float<From>) {
            v = rounding == 'e' ? ::rint(v) : rounding == 'p' ? ::ceil(v) : rounding == 'n' ? ::floor(v) : v;
            if (saturates) return v != v ? To(0) : v >= From(ls_max<To>) ? ls_max<To> : v <= From(ls_min<To>) ? ls_min<To> : To(v);
        } else if (saturates) {
            return v > 0 ? (ulong(v) > ulong(ls_max<To>) ? ls_max<To> : To(v)) : long(v) < long(ls_min<To>) ? ls_min<To> : To(v);
        }
        return To(v);
    }
    template <class, class, class From> static To apply(From v) {
        if constexpr (ls_is_float<To>) return to_float(ls_wide<From>(v));
        else return to_integer(ls_wide<From>(v));
    }
};
template <class To, bool saturates, char rounding, class From> To ls_convert(From v) {
    static_assert(ls_lanes<From> == 1 || ls_lanes<From> == ls_lanes<To>, "a conversion keeps the number of lanes");
    return ls_apply<ls_converter<ls_element<To>, saturates, rounding>, To>(v);
}

//: ls_vload_half
template <int N, int stride> auto ls_vload_half(size_t index, const half* p) {
    if constexpr (N == 1) return float(p[index]);
    else return ls_convert<ls_vec<float, N>, false, ' '>(ls_vload<N>(0, p + index * stride));
}

//: ls_vstore_half
template <int N, int stride, char rounding, class V> void ls_vstore_half(V v, size_t index, half* p) {
    static_assert(ls_lanes<V> == 1 || ls_lanes<V> == N, "the vector's lanes must match the function's name");
    _Pragma("unroll") for (int i = 0; i < N; ++i) p[index * stride + i] = ls_convert<half, false, rounding>(ls_lane(v, i));
}
