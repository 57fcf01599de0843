// Appended to a program to learn what the typedef LS_PROBED stands for: an ElementType, or -1, and its lanes.
#define LS_IS(T, id) __builtin_types_compatible_p(LS_PROBED, T) ? id * 32 + 1:
#define LS_HOLDS(T, id) LS_IS(T, id) \
    __builtin_types_compatible_p(LS_PROBED, T##2) || __builtin_types_compatible_p(LS_PROBED, T##3) || \
    __builtin_types_compatible_p(LS_PROBED, T##4) || __builtin_types_compatible_p(LS_PROBED, T##8) || \
    __builtin_types_compatible_p(LS_PROBED, T##16) ? id * 32 + 2:

kernel void ls_type_probe(global int* ls_answer) {
    const int ls_found = LS_IS(half, 0) LS_HOLDS(float, 2) LS_HOLDS(char, 4) LS_HOLDS(uchar, 5) LS_HOLDS(short, 6)
        LS_HOLDS(ushort, 7) LS_HOLDS(int, 8) LS_HOLDS(uint, 9) LS_HOLDS(long, 10) LS_HOLDS(ulong, 11)
#ifdef cl_khr_fp64
        LS_HOLDS(double, 3)
#endif
#ifdef LS_TO_F16
        LS_IS(ls_f16, 0)
#endif
#ifdef LS_TO_BF16
        LS_IS(ls_bf16, 1)
#endif
        -32;
    ls_answer[0] = ls_found / 32;
    ls_answer[1] = ls_found % 32;
}
