// What OpenCL C and CUDA kernels share. A kernel gets a section only if it can reach one of the names on its
// `//:` line.

//: LOOP
#define LOOP(N, VAR, STMT)                                                                                             \
    _Pragma("unroll") for (int ls_turn = 0; ls_turn < (N); ++ls_turn) {                                                \
        STMT;                                                                                                          \
        (VAR)++;                                                                                                       \
    }

//: LS_NOTE_ACTIVATION
// Zero, but it leaves a trace by which the worker tells whether ACTIVATION was ever expanded. NVRTC has no
// __COUNTER__, and emits a variable template only once that is used.
#ifdef __CUDACC_RTC__
#define LS_NOTE_ACTIVATION ((void)&ls_activation_expanded<0>, 0)
#else
#define LS_NOTE_ACTIVATION (0 * __COUNTER__)
#endif

//: ls_activate APPLY_ACTIVATION
// The cases follow the table in core/layer/activation.cpp.
LS_FUNCTION LS_REAL ls_activate(int id, LS_REAL v, LS_REAL m, LS_REAL n) {
    switch (id) {
    case 1: return 1 / (1 + exp(-v));
    case 2: return tanh(v);
    case 3: return v < 0 ? 0 : v;
    case 4: return v < 0 ? m * v : v;
    case 5: return v < 0 ? m * expm1(v) : v;
    case 6: return v != v ? v : fmax(m, fmin(n, v));
    case 7: return (v < 0 ? 0 : v) + log1p(exp(-fabs(v)));
    case 8: return m * v + n;
    case 9: return v == 0 ? 1 : 0;
    case 10: return fabs(v);
    case 11: return v * v;
    case 12: return sqrt(v);
    case 13: return exp(v);
    case 14: return log(v);
    case 15: return log2(v);
    case 16: return sin(v);
    case 17: return asin(v);
    case 18: return sinh(v);
    case 19: return cos(v);
    case 20: return acos(v);
    case 21: return cosh(v);
    case 22: return v * erfc(-v / sqrt((LS_REAL)2)) / 2;
    case 23: return v / (1 + exp(-v));
    default: return v;
    }
}
#define APPLY_ACTIVATION(id, v, m, n) ls_activate((id), (v), (m), (n))
