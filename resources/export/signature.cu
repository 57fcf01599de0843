
// NVRTC tells a kernel's type only through a mangled name. `ls_signature<decltype(ls_parameters_of(&kernel))>` spells
// the element type of each parameter as a number: 0 to 12 for f16 to bool, 13 for any other, 14 for a local pointer.
struct __half;
struct __nv_bfloat16;
template <class ls_T> struct ls_code_of { static constexpr int ls_value = 13; };
template <class ls_T> struct ls_code_of<ls_T*> : ls_code_of<ls_T> {};
template <class ls_T> struct ls_code_of<const ls_T> : ls_code_of<ls_T> {};
#define LS_CODE(ls_T, code) template <> struct ls_code_of<ls_T> { static constexpr int ls_value = code; };
LS_CODE(__half, 0) LS_CODE(__nv_bfloat16, 1) LS_CODE(float, 2) LS_CODE(double, 3)
LS_CODE(char, 4) LS_CODE(signed char, 4) LS_CODE(unsigned char, 5) LS_CODE(short, 6) LS_CODE(unsigned short, 7)
LS_CODE(int, 8) LS_CODE(unsigned, 9) LS_CODE(long, 10) LS_CODE(long long, 10)
LS_CODE(unsigned long, 11) LS_CODE(unsigned long long, 11) LS_CODE(bool, 12)
#ifdef LS_HAS_HALF
LS_CODE(ls_builtin::half, 0)
#endif
#ifdef LS_HAS_BF16
LS_CODE(ls_builtin::user::ls_bf16, 1)
#endif
#ifdef LS_TAKES_LOCAL_POINTER
LS_CODE(ls_builtin::ls_local_pointer, 14)
#endif
template <int...> struct ls_codes {};
template <class... ls_P> __device__ ls_codes<ls_code_of<ls_P>::ls_value...> ls_parameters_of(void (*)(ls_P...));
template <class> __device__ char ls_signature;
