"""OpenCL C's types, and the edge values that the probes take as operands."""
import re

import numpy as np

ITEM_COUNT, GROUP_SIZE, EDGE_COUNT = 1024, 32, 32
DTYPES = dict(char="i1", uchar="u1", short="i2", ushort="u2", int="i4", uint="u4", long="i8", ulong="u8",
              half="f2", float="f4", double="f8")
INTEGERS, FLOATS = list(DTYPES)[:8], list(DTYPES)[8:]
WIDTHS = 2, 3, 4, 8, 16
POSITIONS = "a", "b", "c", "divisor"
ROW_BYTES = 8 * (ITEM_COUNT + 16)


def split_type(name):
    element, lanes = re.fullmatch(r"([a-z]+)(\d*)", name).groups()
    return element, int(lanes or 1)


def list_edges(element):
    dtype = np.dtype(DTYPES[element])
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        root = np.sqrt(float(limits.max))
        values = [0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 2, -3, 0.1, 0.7, -0.3, 10.25, 127.5, -128.5, 255.5, 1000.3,
                  1 - limits.epsneg, 1 + limits.eps, limits.max, limits.min, limits.tiny, limits.smallest_subnormal,
                  3 * root, 0.3 / root, np.inf, -np.inf, np.nan,
                  *((65519.9, 2.0**31) if element != "half" else (2049, 7))]
        return np.array(values, dtype)
    bits = 8 * dtype.itemsize
    values = [0, 1, -1, 2, -2, 3, 5, -7, 8, 10, 15, 16, 31, 33, 64, 100, 127, 128, 200, 255, 256, -129, 2049, 65519,
              2**24 + 1, -2**23, 2**(bits - 1) - 1, 2**(bits - 1), 2**(bits - 1) + 1, 2**(bits - 2) + 1,
              0x5A3C96E1F00F7B2D, 0x9E3779B97F4A7C15]
    return np.array([value % 2**64 for value in values], "u8").astype(dtype)


def make_row(position, element):
    """Work-item i reads its lanes from index i on. `a` and `b` meet in every pair of edge values."""
    index, edges = np.arange(ITEM_COUNT + 16), list_edges(element)
    if position == "divisor" and element in INTEGERS:  # neither 0 nor -1, which may trap
        edges = np.where((edges == 0) | (~edges == 0), edges.dtype.type(6), edges)
    choice = {"a": index, "c": np.random.default_rng(1).integers(0, EDGE_COUNT, len(index))}
    return edges[choice.get(position, index // EDGE_COUNT + index) % EDGE_COUNT]


ROWS = {(position, element): make_row(position, element) for position in POSITIONS for element in DTYPES}


def pack_rows():
    return np.frombuffer(b"".join(row.tobytes().ljust(ROW_BYTES, b"\0") for row in ROWS.values()), "u1")


def format_load(position, type_name):
    """The expression that gives work-item `i` its operand."""
    if type_name == "bool":
        return f"({format_load(position, 'uchar')} & 1) != 0"
    element, lanes = split_type(type_name)
    row = f"(global const {element}*)(rows + {list(ROWS).index((position, element)) * ROW_BYTES})"
    return f"({row})[i]" if lanes == 1 else f"vload{lanes}(0, {row} + i)"


def get_values(position, type_name):
    """The same for every work-item, with a column for each lane."""
    if type_name == "bool":
        return get_values(position, "uchar") & 1
    element, lanes = split_type(type_name)
    return np.lib.stride_tricks.sliding_window_view(ROWS[position, element], lanes)[:ITEM_COUNT]
