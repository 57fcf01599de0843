// OpenCL C's vectors. It continues portable_types.cu.

//: ls_vec ls_literal ls_pick ls_part
#define LS_EACH(V, value) V r; _Pragma("unroll") for (int i = 0; i < ls_lanes<V>; ++i) r[i] = value; return r;
template <class T, int N> struct ls_storage { T x, y, z, w, ls_rest[N - 4]; };
template <class T> struct ls_storage<T, 2> { T x, y; };
template <class T> struct ls_storage<T, 3> { T x, y, z; };
template <class T> struct ls_storage<T, 4> { T x, y, z, w; };
template <class T, int N> struct ls_vec;
template <class T, int N> struct ls_traits<ls_vec<T, N>> {
    typedef T element;
    static constexpr int lanes = N;
    template <class E> using with = ls_vec<E, N>;
};
// A swizzle: `.zyx` is ls_pick<2, 1, 0>, and `.lo`, `.hi`, `.even` and `.odd` are ls_part of their first letter.
template <int... I> struct ls_pick {
    static constexpr int count(int) { return sizeof...(I); }
    static constexpr bool fits(int lanes) { return ((I < lanes) && ...); }
    static constexpr int index(int, int i) { int found = 0, k = 0; ((found = k++ == i ? I : found), ...); return found; }
};
template <char part> struct ls_part {
    static constexpr int count(int lanes) { return (lanes + 1) / 2; }
    static constexpr bool fits(int) { return true; }
    static constexpr int index(int lanes, int i) { return part == 'l' ? i : part == 'h' ? count(lanes) + i : 2 * i + (part == 'o'); }
};
// Lanes that are assigned to. A null pointer stands for the fourth lane of a vector of three.
template <class T, int N> struct ls_reference {
    T* lanes[N];
    template <class S> constexpr decltype(auto) ls_refer(S) const {
        static_assert(S::fits(N), "this vector has no such lane");
        ls_reference<T, S::count(N)> r;
        _Pragma("unroll") for (int i = 0; i < S::count(N); ++i) r.lanes[i] = S::index(N, i) < N ? lanes[S::index(N, i)] : nullptr;
        if constexpr (S::count(N) == 1) return *r.lanes[0];
        else return r;
    }
    typedef ls_vec<T, N> V;
    constexpr V operator+() const { LS_EACH(V, lanes[i] ? *lanes[i] : T()) }
    constexpr V operator=(V v) const {
        _Pragma("unroll") for (int i = 0; i < N; ++i) if (lanes[i]) *lanes[i] = v[i];
        return v;
    }
#define LS_UPDATE(op) template <class B> constexpr V operator op##=(B b) const { return *this = +*this op b; }
    LS_UPDATE(+) LS_UPDATE(-) LS_UPDATE(*) LS_UPDATE(/) LS_UPDATE(%) LS_UPDATE(&) LS_UPDATE(|) LS_UPDATE(^)
    constexpr V operator++() const { return *this += 1; }
    constexpr V operator--() const { return *this -= 1; }
    constexpr V operator++(int) const { return (*this += 1) - 1; }
    constexpr V operator--(int) const { return (*this -= 1) + 1; }
};
template <class T, int N> struct alignas((N == 3 ? 4 : N) * sizeof(T)) ls_vec : ls_storage<T, N> {
    ls_vec() = default;
    template <ls_is_number S> requires (ls_lanes<S> == 1) constexpr ls_vec(S all) : ls_storage<T, N>{} {
        // OpenCL makes -1 of a bool, but 1 of a comparison, which C++ cannot tell apart.
        static_assert(!ls_is_same<S, bool>, "converting a bool or a comparison to a vector is outside the subset of OpenCL C that runs on CUDA; cast it to int first");
        _Pragma("unroll") for (int i = 0; i < N; ++i) (*this)[i] = T(all);
    }
    template <class A, class B, class... More> constexpr ls_vec(A a, B b, More... more) : ls_storage<T, N>{} {
        static_assert((ls_lanes<More> + ... + (ls_lanes<A> + ls_lanes<B>)) == N, "a vector literal needs one value, or one for each lane");
        int next = 0;
        ls_put(next, a), ls_put(next, b), (ls_put(next, more), ...);
    }
    template <class A> constexpr void ls_put(int& next, A part) {
        static_assert(ls_lanes<A> == 1 || ls_is_same<ls_element<A>, T>, "vectors of different types need a convert_ function");
        _Pragma("unroll") for (int i = 0; i < ls_lanes<A>; ++i) (*this)[next++] = T(ls_lane(part, i));
    }
    constexpr T& operator[](int i) {
        if constexpr (N > 4) if (i > 3) return this->ls_rest[i - 4];
        if constexpr (N > 3) if (i == 3) return this->w;
        if constexpr (N > 2) if (i == 2) return this->z;
        return i == 1 ? this->y : this->x;
    }
    constexpr const T& operator[](int i) const { return const_cast<ls_vec&>(*this)[i]; }
    template <int I> requires (I < N) constexpr T& ls_at() { return (*this)[I]; }
    template <int I> requires (I < N) constexpr T ls_at() const { return (*this)[I]; }
    template <class S> constexpr decltype(auto) ls_read(S) const {
        static_assert(S::fits(N), "this vector has no such lane");
        if constexpr (S::count(N) == 1) {
            return T((*this)[S::index(N, 0)]);
        } else {
            typedef ls_vec<T, S::count(N)> R;
            R r;
            _Pragma("unroll") for (int i = 0; i < S::count(N); ++i) r[i] = (*this)[S::index(N, i)];
            return static_cast<const R>(r);  // so that a write to this copy cannot compile
        }
    }
    template <class S> constexpr decltype(auto) ls_refer(S selector) {
        ls_reference<T, N> all;
        _Pragma("unroll") for (int i = 0; i < N; ++i) all.lanes[i] = &(*this)[i];
        return all.ls_refer(selector);
    }
    constexpr ls_vec operator+() const { return *this; }
    constexpr ls_vec operator-() const { LS_EACH(ls_vec, -(*this)[i]) }
    constexpr ls_vec operator~() const { LS_EACH(ls_vec, ~(*this)[i]) }
    constexpr auto operator!() const { return *this == 0; }
    constexpr ls_vec& operator++() { return *this += 1; }
    constexpr ls_vec& operator--() { return *this -= 1; }
    constexpr ls_vec operator++(int) { return (*this += 1) - 1; }
    constexpr ls_vec operator--(int) { return (*this -= 1) + 1; }
};
template <class V, class... A> constexpr auto ls_literal(A... a) {
    if constexpr ((ls_lanes<A> + ...) == 1) return V(ls_element<V>(a...));
    else return V(a...);
}
template <class A, class B> concept ls_has_vector = (ls_lanes<A> > 1 || ls_lanes<B> > 1) && ls_is_number<A> && ls_is_number<B>;
// `lane` makes a lane of the result from the result of `op`, and has its type.
#define LS_LANEWISE(op, lane) template <class A, class B> requires ls_has_vector<A, B> constexpr auto operator op(A a, B b) { \
        typedef ls_if<(ls_lanes<A> > 1), A, B> V; \
        static_assert(ls_is_float<ls_element<V>> || !(ls_is_float<A> || ls_is_float<B>), "a float cannot be an operand with an integer vector"); \
        typedef ls_with<V, decltype(lane(0))> R; \
        const auto left = ls_operand<V>(a); \
        const auto right = ls_operand<V>(b); \
        LS_EACH(R, lane(ls_lane(left, i) op ls_lane(right, i))) \
    }
#define LS_ARITHMETIC(op) LS_LANEWISE(op, ls_element<V>) \
    template <class T, int N, class B> constexpr ls_vec<T, N>& operator op##=(ls_vec<T, N>& a, B b) { return a = a op b; }
#define LS_MASK(truth) ls_signed<ls_element<V>>(truth ? -1 : 0)
LS_ARITHMETIC(+) LS_ARITHMETIC(-) LS_ARITHMETIC(*) LS_ARITHMETIC(/) LS_ARITHMETIC(%) LS_ARITHMETIC(&) LS_ARITHMETIC(|) LS_ARITHMETIC(^)
LS_LANEWISE(==, LS_MASK) LS_LANEWISE(!=, LS_MASK) LS_LANEWISE(<, LS_MASK) LS_LANEWISE(>, LS_MASK)
LS_LANEWISE(<=, LS_MASK) LS_LANEWISE(>=, LS_MASK) LS_LANEWISE(&&, LS_MASK) LS_LANEWISE(||, LS_MASK)

//: ls_vload ls_vstore
// Lane by lane, since OpenCL asks only for the alignment of one element.
template <int N, class T> auto ls_vload(size_t index, const T* p) {
    typedef ls_vec<T, N> V;
    LS_EACH(V, p[index * N + i])
}
template <int N, class T> void ls_vstore(ls_same<ls_vec<T, N>> v, size_t index, T* p) {
    _Pragma("unroll") for (int i = 0; i < N; ++i) p[index * N + i] = v[i];
}

//: shuffle shuffle2
template <class T, int M, class I, int N> auto shuffle(ls_vec<T, M> a, ls_vec<I, N> mask) {
    typedef ls_vec<T, N> R;
    LS_EACH(R, a[mask[i] % M])
}
template <class T, int M, class I, int N> auto shuffle2(ls_vec<T, M> a, ls_same<ls_vec<T, M>> b, ls_vec<I, N> mask) {
    typedef ls_vec<T, N> R;
    LS_EACH(R, (mask[i] & M ? b : a)[mask[i] % M])
}

//: LS_VECTORS
#define LS_VECTORS(name, T) typedef ls_vec<T, 2> name##2; typedef ls_vec<T, 3> name##3; typedef ls_vec<T, 4> name##4; \
    typedef ls_vec<T, 8> name##8; typedef ls_vec<T, 16> name##16;

//: char2 char3 char4 char8 char16
LS_VECTORS(char, ls_char)

//: uchar2 uchar3 uchar4 uchar8 uchar16
LS_VECTORS(uchar, uchar)

//: short2 short3 short4 short8 short16
LS_VECTORS(short, short)

//: ushort2 ushort3 ushort4 ushort8 ushort16
LS_VECTORS(ushort, ushort)

//: int2 int3 int4 int8 int16
LS_VECTORS(int, int)

//: uint2 uint3 uint4 uint8 uint16
LS_VECTORS(uint, uint)

//: long2 long3 long4 long8 long16
LS_VECTORS(long, long)

//: ulong2 ulong3 ulong4 ulong8 ulong16
LS_VECTORS(ulong, ulong)

//: half2 half3 half4 half8 half16
LS_VECTORS(half, half)

//: float2 float3 float4 float8 float16
LS_VECTORS(float, float)

//: double2 double3 double4 double8 double16
LS_VECTORS(double, double)
