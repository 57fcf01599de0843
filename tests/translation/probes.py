"""A probe for every built-in function and operator of OpenCL C 1.2, with every argument type and mix of types."""
import itertools
from dataclasses import dataclass, field
from typing import Callable

import numpy as np

from operands import DTYPES, FLOATS, INTEGERS, WIDTHS, split_type

SCALARS = [*DTYPES, "bool"]
VECTORS = [f"{element}{lanes}" for element in DTYPES for lanes in WIDTHS]
ROUNDINGS = "", "_rte", "_rtz", "_rtp", "_rtn"


@dataclass
class Probe:
    family: str
    expression: str
    operands: dict = field(default_factory=dict)  # the type of each of a, b, c and divisor that it uses
    statements: str = ""  # before the expression, with `@` for a suffix that is unique in the program
    definitions: str = ""  # before the kernel
    ulps: float = 0  # OpenCL's bound on the error of one implementation
    is_defined: Callable = None  # of the operands, after any conversion
    converts_operands: bool = False  # to the result's type
    scale: Callable = None  # of the operands: the magnitude in whose last place `ulps` counts, if not the result's
    keeps_zero_sign: bool = True
    result: str = ""  # the expression's type, once Clang has told it

    def describe(self):
        operands = ", ".join(f"{name}: {type_name}" for name, type_name in self.operands.items())
        return " ".join(f"{self.definitions} {self.statements} {self.expression} [{operands}]".split())


def list_mixes(arity):
    """Every mix of scalars, each vector type alone, and vectors of four with one kind of scalar in any positions."""
    yield from itertools.product(SCALARS, repeat=arity)
    yield from ((vector,) * arity for vector in VECTORS)
    for element, scalar in itertools.product(DTYPES, SCALARS):
        yield from (mix for mix in itertools.product((element + "4", scalar), repeat=arity) if len(set(mix)) > 1)


def is_finite(*operands):
    return np.all(np.broadcast_arrays(*map(np.isfinite, operands)), axis=0)


def is_moderate(*operands):
    """Far from overflow and underflow even in half, for what OpenCL gives no bound on beyond that."""
    return np.all(np.broadcast_arrays(*((x == 0) | ((abs(x) > 0.05) & (abs(x) < 200)) for x in operands)), axis=0)


def is_in_fast_domain(*operands):
    return np.all(np.broadcast_arrays(*((x > 0.05) & (x < 3) for x in operands)), axis=0)


def get_largest(*operands):
    return np.max([abs(x).max(axis=1, keepdims=True) for x in operands], axis=0)


def across_lanes(test):
    return lambda *operands: test(*operands).all(axis=1, keepdims=True)


def fits_24_bits(a, b, *addend):
    low, high = (0, 2**24) if a.dtype.kind == "u" else (-2**23, 2**23)
    fits_product = (abs(a.astype("f8") * b) < 2**30) | (a.dtype.kind == "u")  # signed overflow is undefined
    fits_sum = np.all([abs(c.astype("f8")) < 2**30 for c in addend], axis=0) | (a.dtype.kind == "u")
    return (a >= low) & (a < high) & (b >= low) & (b < high) & fits_product & fits_sum


def is_castable(x):
    """Whether a float operand converts to any integer type in a defined way."""
    return (x >= 0) & (x < 128) if x.dtype.kind == "f" else np.ones(x.shape, bool)


UNSIGNED_ZERO = dict(keeps_zero_sign=False)
FAST = "cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan"
FUNCTIONS = [
    # names, arity, how the results compare
    ("ceil fabs floor ilogb logb rint round trunc sign isfinite isinf isnan isnormal signbit nan", 1, {}),
    ("abs clz popcount any all", 1, {}),
    ("cbrt rsqrt log1p degrees radians", 1, dict(ulps=2)),
    ("exp exp2 exp10 expm1 log log2 log10 sqrt", 1, dict(ulps=3)),
    ("acos acosh asin asinh cos cosh cospi sin sinh sinpi", 1, dict(ulps=4)),
    ("acospi asinpi atan atanh atanpi tan tanh", 1, dict(ulps=5)),
    ("tanpi", 1, dict(ulps=6)),
    ("erf erfc tgamma", 1, dict(ulps=16)),
    ("lgamma", 1, dict(ulps=16, scale=lambda a: np.ones_like(a))),
    (" ".join(prefix + name for prefix in ("half_", "native_") for name in FAST.split()), 1,
     dict(ulps=8192, is_defined=is_in_fast_domain, scale=lambda a: np.ones_like(a))),
    ("half_divide half_powr native_divide native_powr", 2, dict(ulps=8192, is_defined=is_in_fast_domain)),
    ("copysign fdim fmod nextafter remainder step isequal isnotequal isgreater isgreaterequal isless islessequal "
     "islessgreater isordered isunordered abs_diff add_sat sub_sat hadd rhadd mul_hi rotate", 2, {}),
    ("fmax fmin maxmag minmag", 2, UNSIGNED_ZERO),
    ("max min", 2, dict(is_defined=is_finite, **UNSIGNED_ZERO)),
    ("mul24", 2, dict(is_defined=fits_24_bits)),
    ("mad24", 3, dict(is_defined=fits_24_bits)),
    ("hypot", 2, dict(ulps=4)),
    ("atan2 atan2pi", 2, dict(ulps=6)),
    ("pow powr", 2, dict(ulps=16)),
    ("fma mad_hi mad_sat bitselect select", 3, {}),
    ("clamp", 3, dict(is_defined=lambda a, b, c: is_finite(b, c) & (b <= c), **UNSIGNED_ZERO)),
    ("mad", 3, dict(ulps=1, is_defined=is_moderate, scale=lambda a, b, c: abs(a * b) + abs(c), **UNSIGNED_ZERO)),
    ("mix", 3, dict(ulps=2, is_defined=lambda a, b, c: is_moderate(a, b) & (c >= 0) & (c <= 1),
                    scale=lambda a, b, c: abs(a) + abs(b), **UNSIGNED_ZERO)),
    ("smoothstep", 3, dict(ulps=8, is_defined=lambda a, b, c: is_moderate(a, b, c) & (a < b),
                           scale=lambda a, b, c: np.ones_like(a), **UNSIGNED_ZERO)),
    ("dot cross", 2, dict(ulps=4, is_defined=across_lanes(is_moderate), scale=lambda a, b: get_largest(a, b)**2,
                          **UNSIGNED_ZERO)),
    ("length normalize", 1, dict(ulps=6)),
    ("distance", 2, dict(ulps=11)),
    ("fast_length fast_normalize", 1, dict(ulps=8192, is_defined=across_lanes(is_moderate), **UNSIGNED_ZERO)),
    ("fast_distance", 2, dict(ulps=8192, is_defined=across_lanes(is_moderate))),
]


def make_call(name, types, **comparison):
    operands = dict(zip("abc", types))
    return Probe(name, f"{name}({', '.join(operands)})", operands, **comparison)


def list_function_probes():
    for names, arity, comparison in FUNCTIONS:
        for name, types in itertools.product(names.split(), list_mixes(arity)):
            has_own_type = name.startswith("is") or name in ("signbit", "ilogb", "nan")
            yield make_call(name, types, converts_operands=not has_own_type, **comparison)
    for element, lanes in itertools.product(DTYPES, ("", *WIDTHS)):
        value, bits = f"{element}{lanes}", 8 * np.dtype(DTYPES[element]).itemsize
        signed = {8: "char", 16: "short", 32: "int", 64: "long"}[bits]
        if lanes:
            yield from (make_call("select", (value, value, f"{sign}{signed}{lanes}")) for sign in ("", "u"))
        if lanes and lanes != 3:
            for mask in 2, 4, 8, 16:
                yield make_call("shuffle", (value, f"u{signed}{mask}"))
                yield make_call("shuffle2", (value, value, f"u{signed}{mask}"))
        for other in [f"int{lanes}"] + SCALARS * (lanes in ("", 4)):
            for name, ulps in ("ldexp", 0), ("pown", 16), ("rootn", 16):
                yield make_call(name, (value, other), ulps=ulps, is_defined=lambda a, b: is_castable(b))
        for other in [f"u{signed}{lanes}"] + INTEGERS * (lanes == ""):
            yield make_call("upsample", (value, other))


def list_pointer_probes():
    """Each gives two probes: its result, and what it stores."""
    def is_regular(a):
        return np.isfinite(a) & ((a > 0) | (a != np.floor(a)))
    functions = [("fract", "a", {}), ("modf", "a", {}), ("sincos", "a", dict(ulps=4)), ("frexp", "a", {}),
                 ("lgamma_r", "a", dict(ulps=16, is_defined=is_regular, scale=np.ones_like)), ("remquo", "ab", {})]
    for (name, names, comparison), element, lanes in itertools.product(functions, FLOATS, ("", *WIDTHS)):
        stored = f"{element if name in ('fract', 'modf', 'sincos') else 'int'}{lanes}"
        for first in [f"{element}{lanes}"] + SCALARS * (lanes == ""):
            operands = dict(zip(names, (first, f"{element}{lanes}")))
            call = f"{name}({', '.join(names)}, &stored@)"
            yield Probe(name, call, operands, f"{stored} stored@;", **comparison)
            # Only remquo's low seven bits are fixed, and a driver may give more.
            result = "stored@ % 128" if name == "remquo" else "stored@"
            yield Probe(name, result, operands, f"{stored} stored@; {call};", **comparison)


def is_in_range_of(element):
    if element not in INTEGERS:
        return None
    limits = np.iinfo(DTYPES[element])
    low, high = float(limits.min), float(limits.max)
    return lambda a: (a.astype("f8") >= low) & (np.ceil(a.astype("f8")) < high) | (a.dtype.kind != "f")


def list_conversion_probes():
    widths = itertools.cycle(WIDTHS)
    for source, target in itertools.product(SCALARS, DTYPES):
        for saturation, rounding in itertools.product(("", "_sat"), ROUNDINGS):
            for lanes in ("",) if source == "bool" else ("", next(widths)):
                yield Probe("convert", f"convert_{target}{lanes}{saturation}{rounding}(a)", {"a": f"{source}{lanes}"},
                            is_defined=None if saturation else is_in_range_of(target))
        next(widths)
        for lanes in "", 4:
            if source != "bool" or not lanes:
                yield Probe("cast", f"({target}{lanes})a", {"a": source}, is_defined=is_in_range_of(target))
        yield Probe("cast", f"({target}2)(a, 1)", {"a": source}, is_defined=is_in_range_of(target))
    for source, target in itertools.product([*DTYPES, *VECTORS], repeat=2):
        if split_type(source)[1] != 3 or split_type(target)[1] == 3:  # the fourth lane of three is undefined
            yield Probe("as", f"as_{target}(a)", {"a": source})


def list_memory_probes():
    for element, lanes in itertools.product(DTYPES, WIDTHS):
        yield Probe("vstore", f"vload{lanes}(0, array@ + {lanes} + 1)", {"a": f"{element}{lanes}"},
                    f"{element} array@[33]; vstore{lanes}(a, 1, array@ + 1);")
    for source, lanes, aligned, rounding in itertools.product(("float", "double"), ("", *WIDTHS), ("", "a"), ROUNDINGS):
        array = "ushort16 array@[2] = {(ushort16)(0), (ushort16)(0)};"
        store = f"{array} vstore{aligned}_half{lanes}{rounding}(a, 1, (half*)array@);"
        stride = 4 if aligned and lanes == 3 else lanes or 1
        operands = {"a": f"{source}{lanes}"}
        yield Probe("vstore_half", f"vload_half{lanes}(0, (half*)array@ + {stride})", operands, store)
        yield Probe("vload_half", f"vload{aligned}_half{lanes}(1, (half*)array@)", operands, store)
    for prefix, element in itertools.product(("atomic", "atom"), ("int", "uint", "long", "ulong", "float")):
        for name in "add sub xchg inc dec cmpxchg min max and or xor".split():
            arguments = {"inc": "", "dec": "", "cmpxchg": ", b, c"}.get(name, ", b")
            call = f"{prefix}_{name}((volatile global {element}*)slot{arguments})"
            operands = dict.fromkeys("abc", element)
            setup = f"*(global {element}*)slot = a;"
            yield Probe("atomic", call, operands, setup)
            yield Probe("atomic", f"*(volatile global {element}*)slot", operands, f"{setup} {call};")


def avoids_overflow(a, b):
    """Signed overflow is undefined, so the operands of integer arithmetic stay small."""
    is_narrow = max(a.dtype.itemsize, b.dtype.itemsize) == 1 or "f" in (a.dtype.kind, b.dtype.kind)
    return (abs(a.astype("f8")) < 2**15) & (abs(b.astype("f8")) < 2**15) | is_narrow | (a.dtype == b.dtype == "u8")


def list_operator_probes():
    for symbol, types in itertools.product("+ - * / % & | ^ << >> < <= > >= == != && ||".split(), list_mixes(2)):
        right = "divisor" if symbol in "/%" else "b"
        if right == "divisor" and types[1] == "bool":
            continue
        operands = {"a": types[0], right: types[1]}
        comparison = dict(ulps=2.5 if symbol == "/" else 0, is_defined=avoids_overflow if symbol in "+-*" else None)
        yield Probe(symbol, f"a {symbol} {right}", operands, **comparison)
        element = split_type(types[0])[0]
        is_defined = element != "bool" and (element in FLOATS or split_type(types[1])[0] not in FLOATS)
        if is_defined and symbol in ("+", "/", "^", "<<", ">>"):
            statements = f"{types[0]} copy@ = a; copy@ {symbol}= {right};"
            yield Probe(symbol + "=", "copy@", operands, statements, **comparison)
    for types in list_mixes(2):
        if "bool" not in types or not set(types) & set(VECTORS):  # refused by name
            yield Probe("?:", "c ? a : b", {"a": types[0], "b": types[1], "c": "bool"})
        yield Probe("?:", "a < b ? a : b", {"a": types[0], "b": types[1]})
    for type_name in [*SCALARS, *VECTORS]:
        no_overflow = dict(is_defined=lambda a: avoids_overflow(a, a))
        yield from (Probe("unary", f"{symbol}a", {"a": type_name}, **no_overflow) for symbol in "+-~!")
        if type_name != "bool":
            for update in "++copy@", "copy@--":
                yield Probe("unary", "copy@ + before@", {"a": type_name},
                            f"{type_name} copy@ = a, before@ = {update};",
                            is_defined=lambda a: abs(a.astype("f8")) < 60)
            yield Probe("sizeof", f"(int2)((int)sizeof({type_name}) + 256 * vec_step({type_name}), (int)vec_step(a))",
                        {"a": type_name})


def list_swizzle_probes():
    for type_name, swizzle in itertools.product(
            (f"{element}{lanes}" for element in ("uchar", "half", "float", "long") for lanes in WIDTHS),
            "x w yx zyx wzyx xxyy s1 S3 s7 sF s10 s5a3c s76543210 lo hi even odd".split()
            + "lo.x hi.odd wzyx.lo s3210.yx.x".split()):
        if type_name.endswith("3") and swizzle.startswith(("hi", "odd")):  # these reach the undefined fourth lane
            continue
        operands = {"a": type_name, "b": type_name}
        yield Probe("swizzle", f"a.{swizzle}", operands)
        for statement in f"copy@.{swizzle} = b.{swizzle};", f"((copy@).{swizzle}) -= b.{swizzle};":
            yield Probe("swizzle", "copy@", operands, f"{type_name} copy@ = a; {statement}", is_defined=avoids_overflow)


def list_probes():
    return [*list_function_probes(), *list_pointer_probes(), *list_conversion_probes(), *list_memory_probes(),
            *list_operator_probes(), *list_swizzle_probes()]
