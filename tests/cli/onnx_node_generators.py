"""Random ONNX nodes of each operator that the library has, each with a generator of inputs of random sizes."""
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from numpy.random import Generator
from numpy.typing import NDArray
from onnx import helper, numpy_helper

INT64_MAX, INT64_MIN = 2**63 - 1, -2**63
NEWEST_OPSET = 25


@dataclass
class RandomNode:
    opset: int
    generate_inputs: Callable[[], list[NDArray]]
    constants: list[NDArray | None] = field(default_factory=list)  # the later inputs; None is an omitted one
    attributes: dict[str, Any] = field(default_factory=dict)

    def make_model(self, operator: str) -> onnx.ModelProto:
        """Every dimension of the inputs is symbolic."""
        inputs = [helper.make_tensor_value_info(f"x{index}", helper.np_dtype_to_tensor_dtype(x.dtype),
                                                [f"x{index}_{axis}" for axis in range(x.ndim)])
                  for index, x in enumerate(self.generate_inputs())]
        names = ["" if constant is None else f"c{index}" for index, constant in enumerate(self.constants)]
        initializers = [numpy_helper.from_array(x, name) for name, x in zip(names, self.constants) if name]
        node = helper.make_node(operator, [info.name for info in inputs] + names, ["y"], **self.attributes)
        graph = helper.make_graph([node], operator, inputs, [helper.make_empty_tensor_value_info("y")], initializers)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)], ir_version=10)


def choose(random: Generator, *options: Any) -> Any:
    return options[random.integers(len(options))]


def choose_opset(random: Generator, oldest: int) -> int:
    return int(random.integers(oldest, NEWEST_OPSET + 1))


def choose_axis(random: Generator, rank: int) -> int:
    return int(random.integers(-rank, rank))


def generate_shape(random: Generator, rank: int, max_size: int = 7) -> list[int]:
    return random.integers(1, max_size + 1, rank).tolist()


def generate_floats(random: Generator, shape: Any) -> NDArray:
    return np.asarray(random.standard_normal(shape), np.float32)


def generate_arithmetic(random: Generator) -> RandomNode:
    ranks = random.integers(0, 5, 2)

    def generate_inputs() -> list[NDArray]:
        shape = generate_shape(random, 4)
        return [generate_floats(random, [choose(random, size, size, 1) for size in shape[4 - rank:]]) for rank in ranks]

    return RandomNode(choose_opset(random, 7), generate_inputs)


def generate_cast(random: Generator) -> RandomNode:
    source, target = (np.dtype(choose(random, *"i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 ?".split())) for _ in range(2))

    def generate_inputs() -> list[NDArray]:
        shape = generate_shape(random, 2)
        if source.kind == "f":  # ONNX leaves a float outside an integer's range undefined
            return [random.uniform(0 if target.kind == "u" else -127, 127, shape).astype(source)]
        return [(random.integers(INT64_MIN, INT64_MAX, shape) >> random.integers(0, 64, shape)).astype(source)]

    opset = choose_opset(random, 7)
    newer_attributes = {"saturate": 1} if opset >= 19 else {}
    newer_attributes |= {"round_mode": "up"} if opset >= 24 else {}
    return RandomNode(opset, generate_inputs, [], {"to": helper.np_dtype_to_tensor_dtype(target), **newer_attributes})


def generate_clip(random: Generator) -> RandomNode:
    bounds = [choose(random, None, np.float32(sign * np.inf), *generate_floats(random, 2)) for sign in (-1, 1)]
    opset, has_fed_min = choose(random, 7, 11, 13, NEWEST_OPSET), random.random() < 0.4

    def generate_data() -> NDArray:
        return np.append(generate_floats(random, random.integers(0, 40)), np.float32([np.inf, -np.inf, np.nan]))

    if opset < 11:
        names = choose(random, ("min", "max"), ("min",), ("max",))
        attributes = dict(zip(names, sorted(generate_floats(random, 2).tolist())))
        return RandomNode(opset, lambda: [generate_data()], [], attributes)
    constants = [None if bound is None else np.asarray(bound) for bound in bounds]
    if has_fed_min:
        return RandomNode(opset, lambda: [generate_data(), generate_floats(random, ())], constants[1:])
    return RandomNode(opset, lambda: [generate_data()], constants)


def generate_concat(random: Generator) -> RandomNode:
    rank, fed_count, has_constant = int(random.integers(1, 5)), random.integers(1, 4), random.random() < 0.5
    axis, constant_shape = choose_axis(random, rank), generate_shape(random, rank)

    def generate_inputs() -> list[NDArray]:
        shapes = np.tile(constant_shape if has_constant else generate_shape(random, rank), (fed_count, 1))
        shapes[:, axis] = random.integers(0, 7, fed_count)
        return [generate_floats(random, shape) for shape in shapes]

    constants = [generate_floats(random, constant_shape)] if has_constant else []
    return RandomNode(choose_opset(random, 11 if axis < 0 else 7), generate_inputs, constants, {"axis": axis})


def generate_conv(random: Generator) -> RandomNode:
    channels, multiplier = generate_shape(random, 2, 3)
    kernel_shape, padding = generate_shape(random, 2, 4), choose(random, "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER")
    # With SAME, ONNX Runtime refuses dilations, and crops the input for larger strides than these.
    attributes: dict[str, Any] = {"group": channels, "auto_pad": padding,
                                  "strides": [int(random.integers(1, size + 2)) for size in kernel_shape]}
    if not padding.startswith("SAME"):
        attributes["dilations"] = generate_shape(random, 2, 2)
    if padding == "NOTSET":
        attributes["pads"] = random.integers(0, 3, 4).tolist()
    constants = [generate_floats(random, [channels * multiplier, 1, *kernel_shape]),
                 generate_floats(random, channels * multiplier)][:choose(random, 1, 2)]
    min_size = 1 if padding.startswith("SAME") else 7
    return RandomNode(choose_opset(random, 7),
                      lambda: [generate_floats(random, [random.integers(1, 3), channels,
                                                        *random.integers(min_size, 20, 2)])],
                      constants, attributes)


def generate_depth_to_space(random: Generator) -> RandomNode:
    block_size, opset = int(random.integers(1, 4)), choose_opset(random, 7)
    mode = choose(random, {}, {"mode": "DCR"}, {"mode": "CRD"}) if opset >= 11 else {}
    return RandomNode(
        opset, lambda: [generate_floats(random, np.multiply(generate_shape(random, 4, 4), [1, block_size**2, 1, 1]))],
        [], {"blocksize": block_size, **mode})


def generate_expand(random: Generator) -> RandomNode:
    target = [choose(random, 1, size) for size in generate_shape(random, random.integers(1, 4))]
    aligned = ([1] * 4 + target)[-int(random.integers(1, 5)):]
    return RandomNode(
        choose_opset(random, 8),
        lambda: [generate_floats(random, [choose(random, 1, size if size > 1 else random.integers(2, 6))
                                          for size in aligned])],
        [np.int64(target)])


def generate_gather(random: Generator) -> RandomNode:
    rank, index_rank, index_type = int(random.integers(1, 4)), random.integers(0, 3), choose(random, "i4", "i8")
    axis = choose_axis(random, rank)

    def generate_inputs() -> list[NDArray]:
        data = generate_floats(random, generate_shape(random, rank))
        size = data.shape[axis]
        return [data, np.asarray(random.integers(-size, size, generate_shape(random, index_rank)), index_type)]

    return RandomNode(choose_opset(random, 11), generate_inputs, [], {"axis": axis} if axis else {})


def generate_grid_sample(random: Generator) -> RandomNode:
    opset, mode = choose_opset(random, 16), choose(random, "linear", "nearest", "cubic")

    def generate_inputs() -> list[NDArray]:
        shape = generate_shape(random, 4)
        grid = random.uniform(-2.5, 2.5, [shape[0], *generate_shape(random, 2), 2]).astype(np.float32)
        return [generate_floats(random, shape), grid]

    return RandomNode(opset, generate_inputs, [], {
        "mode": "bi" + mode if opset < 20 and mode != "nearest" else mode,
        "padding_mode": choose(random, "zeros", "border", "reflection"), "align_corners": choose(random, 0, 1)})


def generate_layer_normalization(random: Generator) -> RandomNode:
    rank, width = int(random.integers(1, 5)), int(random.integers(3, 70))
    return RandomNode(
        choose_opset(random, 17), lambda: [generate_floats(random, [*generate_shape(random, rank - 1), width])],
        [generate_floats(random, width) for _ in range(choose(random, 1, 2))],
        choose(random, {}, {"axis": rank - 1}, {"axis": -1, "epsilon": 0.25, "stash_type": 1}))


def generate_mat_mul(random: Generator) -> RandomNode:
    ranks = choose(random, (1, 2), (3, 1), (2, 2), (4, 3), (2, 4), (1, 4))

    def generate_inputs() -> list[NDArray]:
        batch, (m, k, n) = generate_shape(random, 2, 3), generate_shape(random, 3, 24)
        shapes = ([*(choose(random, size, 1) for size in batch), *matrix] for matrix in ((m, k), (k, n)))
        return [generate_floats(random, shape[-rank:] if rank > 1 else k) for shape, rank in zip(shapes, ranks)]

    return RandomNode(choose_opset(random, 7), generate_inputs)


def generate_resize(random: Generator) -> RandomNode:
    opset, mode = choose_opset(random, 11), choose(random, "half_pixel", "pytorch_half_pixel", "align_corners")
    axes = choose(random, None, [2, 3], [-1, 2], [3]) if opset >= 18 else None
    attributes = {"mode": "linear", "coordinate_transformation_mode": mode} | ({"axes": axes} if axes else {})
    attributes |= {"antialias": 0} if opset >= 18 else {}
    omitted = np.float32([]) if opset < 13 else None
    if random.random() < 0.5:
        sizes = np.int64([2, 3, *(choose(random, 1, 7, 30) for _ in range(2))])
        return RandomNode(opset, lambda: [generate_floats(random, [2, 3, *generate_shape(random, 2, 40)])],
                          [omitted, omitted, sizes[axes or slice(None)]], attributes)
    # Import takes align_corners only if the example of 32 × 32 scales to integers.
    options = (0.25, 1.5, 2.0) if mode == "align_corners" else (0.3, 0.7, 1 / 3, 1.3, 2.0, 224 / 600)
    scales = np.float32([1, 1, *(choose(random, *options) for _ in range(2))])
    return RandomNode(
        opset, lambda: [generate_floats(random, [*generate_shape(random, 2, 2),
                                                 *(choose(random, 4, 5, 9, 10, 30, 33) for _ in range(2))])],
        [omitted, scales[axes or slice(None)]], attributes)


def generate_slice(random: Generator) -> RandomNode:
    rank, opset = int(random.integers(1, 4)), choose(random, 9, 10, 11, 13, NEWEST_OPSET)
    axes = random.permutation(rank)[:random.integers(1, rank + 1)]
    axes -= rank * random.integers(0, 2 if opset >= 11 else 1, len(axes))
    steps = np.int64([choose(random, 1, 1, 2, -1, -3) if opset >= 10 else 1 for _ in axes])
    starts = np.int64([choose(random, INT64_MIN, 99, *random.integers(-9, 10, 6)) for _ in axes])
    ends = np.int64([choose(random, INT64_MAX if step > 0 else INT64_MIN, 40 * step, random.integers(-9, 10))
                     for step in steps])

    def generate_inputs() -> list[NDArray]:
        return [generate_floats(random, random.integers(1, choose(random, 4, 14), rank))]

    if opset < 10:
        return RandomNode(opset, generate_inputs, [], {"starts": starts.tolist(), "ends": ends.tolist(),
                                                       "axes": axes.tolist()})
    return RandomNode(opset, generate_inputs, [starts, ends, choose(random, axes, axes, None), steps])


def generate_softmax(random: Generator) -> RandomNode:
    rank, opset = int(random.integers(2, 5)), choose(random, 7, 11, 13, NEWEST_OPSET)
    attributes = choose(random, {}, {"axis": choose_axis(random, rank)}) if opset >= 13 else {"axis": rank - 1}
    return RandomNode(opset, lambda: [generate_floats(random, generate_shape(random, rank))], [], attributes)


GENERATORS = {
    "Add": generate_arithmetic, "Mul": generate_arithmetic, "Cast": generate_cast, "Clip": generate_clip,
    "Concat": generate_concat, "Conv": generate_conv, "DepthToSpace": generate_depth_to_space,
    "Expand": generate_expand, "Gather": generate_gather, "GridSample": generate_grid_sample,
    "LayerNormalization": generate_layer_normalization, "MatMul": generate_mat_mul, "Resize": generate_resize,
    "Slice": generate_slice, "Softmax": generate_softmax,
}
