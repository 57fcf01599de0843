"""Probes for qualifiers, literals and names that are reached through macros, conditionals and typedefs."""
import itertools
import re

from probes import Probe

# On a device these are -D flags. On the host they also come after the translation, as a <Define> does in exported code.
VARIABLE_MACROS = {"MODE": 2, "WIDTH": 4}
PASTE = "#define PASTE_NOW@(x, y) x##y\n#define PASTE@(x, y) PASTE_NOW@(x, y)\n"


def list_spellings(word, other):
    """Definitions, and the text that they turn into `word`."""
    yield "", word
    yield f"#define WORD@ {word}\n", "WORD@"
    yield f"#define WORD@ INNER@\n#define INNER@ {word}\n", "WORD@"
    yield "#define SAME@(x) x\n", f"SAME@({word})"
    yield "#define REST@(x, ...) __VA_ARGS__\n", f"REST@({other}, {word})"
    yield PASTE, f"PASTE@({word[:2]}, {word[2:]})"
    yield f"#define WORD@ {other}\n#undef WORD@\n#define WORD@ {word}\n", "WORD@"
    yield f"#if 1 << 2 == 4 && !defined ABSENT\n#define WORD@ {word}\n#else\n#define WORD@ image2d_t\n#endif\n", "WORD@"
    yield f"#if MODE == 1\n#define WORD@ {other}\n#elif MODE == 2\n#define WORD@ {word}\n#endif\n", "WORD@"
    yield f"{PASTE}#define WORD@_1 {other}\n#define WORD@_2 {word}\n", "PASTE@(WORD@_, MODE)"
    yield "", f"\n#if MODE == 1\n{other}\n#else\n{word}\n#endif\n"


# Each declares `tile@`, an array that the group shares, with LOCAL for the qualifier.
LOCAL_DECLARATIONS = [
    ("", "LOCAL float tile@[32];"),
    ("", "float LOCAL tile@[32];"),
    ("", "volatile LOCAL float unused@, tile@[32];"),
    ("", "LOCAL float memory@[64]; LOCAL float* tile@ = memory@ + 32;"),
    ("", "LOCAL float memory@[32], *tile@ = memory@;"),
    ("", "LOCAL float *tile@, memory@[32]; tile@ = memory@;"),
    ("", "LOCAL float memory@[2][32]; LOCAL float (*rows@)[32] = memory@; LOCAL float* tile@ = rows@[1];"),
    ("", "LOCAL struct { float items[32]; } memory@; LOCAL float* tile@ = (LOCAL float*)&memory@;"),
    ("", "LOCAL float memory@[32]; LOCAL float* LOCAL tile@; if (lane == 0) tile@ = memory@;"
         "barrier(CLK_LOCAL_MEM_FENCE);"),
    ("", "LOCAL float memory@[32]; LOCAL float* mine@[1] = {memory@ + lane}; barrier(CLK_LOCAL_MEM_FENCE);"
         "LOCAL float* tile@ = mine@[0] - lane;"),
    ("typedef LOCAL float Shared@;\n", "Shared@ memory@[32]; Shared@* tile@ = memory@;"),
    ("typedef LOCAL float* Pointer@;\n", "LOCAL float memory@[32]; Pointer@ own@ = memory@ + lane;"
                                         "barrier(CLK_LOCAL_MEM_FENCE); Pointer@ tile@ = own@ - lane;"),
    ("LOCAL float* shift@(LOCAL float p[], int n) { LOCAL float* q = p + n; return q; }\n",
     "LOCAL float memory@[33] __attribute__((aligned(16))); LOCAL float* tile@ = shift@(memory@, 1);"),
]
EXCHANGE = "tile@[lane] = a; barrier(CLK_LOCAL_MEM_FENCE);"

# Definitions, statements and an expression, in which a and b are floats and c is an int.
CONSTRUCTS = [
    ("#define DECLARE@(type, name, n) type name[n]\n",
     f"DECLARE@(local float, tile@, 32); {EXCHANGE}", "tile@[31 - lane]"),
    ("#define vec4@ (float4)\n", "", "vec4@(a, b, 3.0f, 4.0f)"),
    ("#define MAKE@(T, ...) (T)(__VA_ARGS__)\n", "", "MAKE@(float4, a, MAKE@(float2, b, 1), 2)"),
    ("#define PAIR@ (a, b)\n", "", "(float2)PAIR@"),
    ("typedef float2 Pair@; typedef Pair@ Other@;\n", "", "(const Other@)(a, b)"),
    ("typedef float Real@;\n", "float x@ = 0;", "(Real@)(x@ = a, x@ + 1)"),
    ("", "float x@[2] = {a, b};", "(float)(x@)[1]"),
    ("", "", "(float2)(float)c"),
    ("", "", "(float4)(a, b, 1, 2).yx"),
    ("", "", "(int2)(a < b)"),
    ("", "const bool flag@ = a < b;", "max((int2)(-5, 5), a < b) + 16 * max((int2)(-5, 5), flag@)"),
    ("", "const bool flag@ = a < b;", "mix((float2)(4, 8), flag@, 0.5f) + mix((float2)(4, 8), 16.0f, flag@)"),
    (PASTE, "", "PASTE@(convert_int, PASTE@(WIDTH, _sat))((PASTE@(float, WIDTH))(a, b, 1, 2))"),
    (PASTE, "", "PASTE@(as_, int)(b) ^ c"),
    (PASTE, "float8 v@ = (float8)((float4)(a), (float4)(b));", "v@.PASTE@(s, WIDTH)"),
    (PASTE, "float PASTE@(own@_, WIDTH) = a;", "PASTE@(own@_, WIDTH) + PASTE@(WIDTH, 0)"),
    ("#define SHIFT@ <<\n" + PASTE, "", "(uint2)(1u SHIFT@ c, 1u PASTE@(<, <) c)"),
    ("#define LANES@ yx\n", "", "(float2)(a, b).LANES@"),
    ("#define fabs@(x) x\n#define twice@ (2 * twice@)\n", "", "fabs@(a)"),
    ("float self@(float x) { return x; }\n#define self@(x) self@(-x)\n", "", "self@(self@(self@(a)))"),
    ("#define TEXT_NOW@(x) #x\n#define TEXT@(x) TEXT_NOW@(x)\n", "",
     '(int2)((int)sizeof(TEXT@(a  +"\\n")), (int)TEXT@(MODE)[0])'),
    ("#ifdef ABSENT\nsampler_t excluded@;\n#endif\n",
     "float x@ = a;\n#if MODE == 1\nx@ = sub_group_reduce_add(a);\n#endif\n", "x@"),
    ("", "float x@ = a;\n#if MODE > 2\nx@ = 1;\n#elif WIDTH == 4\nx@ = b;\n#else\nx@ = 3;\n#endif\n", "x@"),
    ("#if -1 > 0u && (2 || 1 / 0) && 'a' == 97 && (-7 / 2 == -3 ? 0x10 : 0) == 020\n#define TRUE@ 1\n#endif\n",
     "", "TRUE@"),
    ("constant float4 table@[] = {(float4)(1, 2, 3, 4), {5, 6, 7, 8}};\n", "", "table@[c & 1]"),
    ("constant const char table@[] = {-5, '\\xff', 'a', 100};\n", "", "table@[c & 3] + 0"),
    ("constant half table@[] = {0.1h, -65504, 6e-8, 2049, 1e5f, 2.9802322387695312e-8, 3.1e-5f, 2051};\n",
     "", "table@[c & 7]"),
    ("typedef struct { char x; int y; } __attribute__((packed)) Packed@;\n", "", "sizeof(Packed@)"),
    ("typedef struct { float lo, hi; } Range@;\n", "Range@ r@ = {.lo = a, .hi = b};", "r@.lo - ((Range@){1, 2}).hi"),
    ("enum { FIRST@ = -3, SECOND@ };\n", "", "(int2)(max(SECOND@, c), (int)abs(FIRST@))"),
    ("", "int new@ = c, class = 1; char this = -1;", "new@ ^ class ^ this"),
    ("", "", "(int4)((int)sizeof('a'), (int)sizeof(a < b), (int)sizeof((char)c), (int)sizeof(!c))"),
    ("", "uchar x@ = c, y@ = 3;", "(int2)(clz(a < b ? x@ : y@), as_int(a < b))"),
    ("", "", "(ulong)((ulong)c * 0x9E3779B97F4A7C15ULL >> 40)"),
    ("", "", "(int[]){4, 5, 6,}[1] ^ c"),
    ("", "half h@ = a; half* p@ = c & 1 ? &h@ : 0;", "p@ ? (*p@ > 0 ? *p@ : c & 2 ? 1.5f : 0) : 2.0h"),
    ("", "float2 v@ = (float2)(a, b); int n@ = 0; if (c) v@ = v@ > 0 ? v@ : ++n@;", "v@"),
    ("", "int4 v@ = (int4)(c); v@.xz <<= 33; v@.lo.y++; v@.wy++;", "v@"),
    ("", "int4 v@[1] = {(int4)(c & 7)}; ++v@[0].xy; --(v@[0].hi.x); ++v@->lo.odd;", "v@[0]"),
    ("enum Kind@ { A@, B@ }; typedef enum { C@ = -1 } Signed@; typedef const enum Named@ { D@ } Fixed@;\n",
     "enum Kind@ k@ = c & 1; Signed@ s@ = C@; Fixed@ f@ = D@; enum { E@ } e@ = E@;",
     "(int4)(k@ > -1, s@ < 0, f@ - 1 > 0, e@ - 1 > A@ - 1)"),
    ("typedef int Name@;\n", "struct Name@ { char x; }; int and = 1; { int and_ = 2; and += and_; }",
     "(int4)((int)sizeof(Name@), (int)sizeof(struct Name@), and, (int)sizeof !c)"),
    ("", "int n@ = 3, m@ = 0; while (n@-->0) m@ += 2;", "m@"),
    ("", "", "(int4)((int)get_work_dim(), (int)get_local_size(0), (int)get_num_groups(0), (int)get_group_id(0))"),
    ("", "", "(ulong4)(get_global_size(0), get_global_size(1), get_global_offset(0), get_local_id(2))"),
]

PREDEFINED_MACROS = [
    *"CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN".split(),
    *"UINT_MAX LONG_MAX LONG_MIN ULONG_MAX INFINITY HUGE_VALF HUGE_VAL NAN MAXFLOAT".split(),
    *(f"{prefix}_{name}" for prefix in ("HALF", "FLT", "DBL")
      for name in "RADIX DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP MAX MIN EPSILON".split()),
    *(f"M_{name}{suffix}" for name in "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2".split()
      for suffix in ("", "_F", "_H")),
]


def list_language_probes():
    operands = {"a": "float", "b": "float", "c": "int"}
    for keyword, (macros, spelling), (definitions, statements) in itertools.chain(
            itertools.product(["local"], list_spellings("local", "private"), LOCAL_DECLARATIONS),
            itertools.product(["__local"], list_spellings("__local", "global"), LOCAL_DECLARATIONS[:1])):
        definitions, statements = (re.sub(r"\bLOCAL\b", spelling, text) for text in (definitions, statements))
        yield Probe("local", "tile@[31 - lane]", operands, statements + EXCHANGE, macros + definitions)
    for macros, spelling in list_spellings("constant", "local"):
        yield Probe("constant", "*p@", operands, f"{spelling} int* p@ = table@ + (c & 1);",
                    f"{macros}{spelling} int table@[] = {{3, 4}};\n")
    for word, other in ("private", "local"), ("global", "local"):
        for macros, spelling in list_spellings(word, other):
            statements = (f"{spelling} int own@[1]; own@[0] = c;" if word == "private"
                          else f"{spelling} int* own@ = ({spelling} int*)slot; *own@ = c;")
            yield Probe(word, "*own@", operands, statements + "barrier(CLK_LOCAL_MEM_FENCE);", macros)
    for macros, spelling in list_spellings("float2", "float"):
        yield Probe("literal", "v@", operands, f"float2 v@ = ({spelling})(a, b);", macros)
    for definitions, statements, expression in CONSTRUCTS:
        yield Probe("construct", expression, operands, statements, definitions)
    yield from (Probe("macro", name) for name in PREDEFINED_MACROS)
