"""What library.py times: a layer of the library, its data, and the ways to say the same in PyTorch."""
import math
from collections.abc import Callable
from dataclasses import dataclass, field

import torch
import torch.nn.functional as F

Tensor = torch.Tensor


@dataclass
class Workload:
    name: str
    folder: str
    make: Callable[[], list[Tensor]]  # the inputs, then the weights
    peers: list[Callable[..., Tensor]]  # the fastest counts
    settings: dict[str, object] = field(default_factory=dict)
    weights: tuple[str, ...] = ()
    reads_all: bool = True  # else it reads only as much as it writes


def normal(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.randn(shape, dtype=dtype)


def below(limit: int, *shape: int) -> Tensor:
    return torch.randint(limit, shape)


def label(*shape: int, dtype: torch.dtype = torch.float32) -> str:
    return "×".join(map(str, shape)) + (", f16" if dtype == torch.float16 else "")


def concat_add_mul(rows: int, widths: list[int]) -> Workload:
    def peer(add: Tensor, mul: Tensor, *parts: Tensor) -> Tensor:
        scaled = (torch.cat(parts, 1) + add) * mul
        return scaled.nan_to_num(0, torch.inf, -torch.inf).clamp(-1, 1)

    sizes = label(rows, widths[0]) if len(set(widths)) == 1 else f"{rows}×({min(widths)} to {max(widths)})"
    return Workload(f"ConcatAddMulReplaceNaNClip, {len(widths)} of {sizes}", "concat-add-mul-replace-nan-clip",
                    lambda: [normal(sum(widths)), normal(sum(widths)), *(normal(rows, width) for width in widths)],
                    [peer], {"clip_min": -1, "clip_max": 1})


SPREADS: dict[str, Callable[[int, int], Tensor]] = {
    "random": lambda count, rows: below(count, rows),
    "sorted": lambda count, rows: below(count, rows).sort().values,
    "Zipf": lambda count, rows: (count ** torch.rand(rows)).long() - 1,
    "equal": lambda count, rows: torch.full((rows,), count // 2),
}


def segments(how: str, rows: int, width: int, count: int, spread: str = "random") -> Workload:
    def make() -> list[Tensor]:
        return [1 + normal(rows, width) / 100 if how == "prod" else normal(rows, width), SPREADS[spread](count, rows)]

    reduction = {"max": "amax", "min": "amin"}.get(how, how)

    def by_index(data: Tensor, ids: Tensor) -> Tensor:
        out = data.new_zeros(count, width)
        return out.index_add_(0, ids, data) if how == "sum" else out.index_reduce_(0, ids, data, reduction,
                                                                                   include_self=False)

    def by_scatter(data: Tensor, ids: Tensor) -> Tensor:
        return data.new_zeros(count, width).scatter_reduce_(0, ids[:, None].expand(-1, width), data, reduction,
                                                            include_self=how == "sum")

    def from_neutral(data: Tensor, ids: Tensor) -> Tensor:
        """Less work, and the same only while no segment is empty."""
        out = data.new_full((count, width), -torch.inf if how == "max" else 1)
        return out.scatter_reduce_(0, ids[:, None].expand(-1, width), data, reduction)

    return Workload(f"Segment {how}, {label(rows, width)} into {count}, {spread} ids", f"unsorted-segment-{how}", make,
                    [by_index, by_scatter] + [from_neutral] * (how in ("max", "prod")), {"num_segments": count})


def gather(shape: tuple[int, ...], count: int, axis: int = 1) -> Workload:
    return Workload(f"BatchGather, {label(*shape)} by {count} on axis {axis}", "batch-gather",
                    lambda: [normal(*shape), below(shape[axis], count)],
                    [lambda data, indices: data.index_select(axis, indices),
                     lambda data, indices: data[(slice(None),) * axis + (indices,)]], {"axis": axis}, reads_all=False)


def upsample(*shape: int, scale: float = 2) -> Workload:
    return Workload(f"Bilinear upsample ×{scale}, {label(*shape)}", "bilinear-upsample", lambda: [normal(*shape)],
                    [lambda x: F.interpolate(x, scale_factor=scale, mode="bilinear")],
                    {"scale_factor": f"{scale},{scale}"})


def depthwise(*shape: int, side: int = 5, stride: int = 1, dtype: torch.dtype = torch.float32) -> Workload:
    channels, pad = shape[1], side // 2
    return Workload(f"Depthwise {side}×{side}{f', stride {stride}' * (stride > 1)}, {label(*shape, dtype=dtype)}",
                    "depthwise-conv",
                    lambda: [normal(*each, dtype=dtype) for each in (shape, (channels, 1, side, side), (channels,))],
                    [lambda x, weight, bias: F.conv2d(x, weight, bias, stride, pad, groups=channels)],
                    {"kernel_shape": f"{side},{side}", "strides": f"{stride},{stride}",
                     "pads": f"{pad},{pad},{pad},{pad}"}, ("weight", "bias"))


def layer_norm(*shape: int) -> Workload:
    def moved(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return F.layer_norm(x.movedim(1, -1), shape[1:2], weight, bias).movedim(-1, 1).contiguous()

    def spelt_out(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        variance, mean = torch.var_mean(x, 1, correction=0, keepdim=True)
        across = (-1,) + (1,) * (len(shape) - 2)
        return (x - mean) * (variance + 1e-5).rsqrt() * weight.view(across) + bias.view(across)

    return Workload(f"Layer norm over channels, {label(*shape)}", "layer-norm",
                    lambda: [normal(*shape), normal(shape[1]), normal(shape[1])], [moved, spelt_out],
                    {"axis": 1}, ("weight", "bias"))


def softmax(*shape: int, axis: int = -1, dtype: torch.dtype = torch.float32) -> Workload:
    return Workload(f"Softmax{f' on axis {axis}' * (axis >= 0)}, {label(*shape, dtype=dtype)}", "softmax",
                    lambda: [normal(*shape, dtype=dtype)], [lambda x: x.softmax(axis)],
                    {"axis": axis, "temperature": 1})


def pixel_shuffle(*shape: int, side: int = 2) -> Workload:
    return Workload(f"Pixel shuffle ×{side}, {label(*shape)}", "pixel-shuffle", lambda: [normal(*shape)],
                    [lambda x: F.pixel_shuffle(x, side)], {"upscale_factor": side})


def grid_sample(*shape: int, degrees: int = 5) -> Workload:
    def make() -> list[Tensor]:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        turn = torch.tensor([[cos, -sin, 0.01], [sin, cos, 0.01]]).expand(shape[0], 2, 3)
        return [normal(*shape), F.affine_grid(turn, list(shape), align_corners=False)]

    return Workload(f"Grid sample, {label(*shape)} turned by {degrees}°", "grid-sample", make,
                    [lambda x, grid: F.grid_sample(x, grid, align_corners=False)])


def matmul(batch: int, m: int, k: int, n: int, trans_b: bool = False) -> Workload:
    return Workload(f"BatchMatMul, {batch} of {m}×{k} by {k}×{n}{', B transposed' * trans_b}", "batch-matmul",
                    lambda: [normal(batch, m, k), normal(batch, n, k) if trans_b else normal(batch, k, n)],
                    [lambda a, b: a @ (b.mT if trans_b else b)], {"trans_b": int(trans_b)})


def sigrid_hash(ids: Tensor, limit: int = 1000) -> Tensor:
    def fold(x: Tensor, by: int) -> Tensor:
        return x ^ (x >> by) & (2**(64 - by) - 1)

    factor = 0x9ddfea08eb382d69 - 2**64
    mixed = fold(fold(fold(ids * (2**21 - 1) - 1, 24) * 265, 14) * 21, 28) * (2**31 + 1)
    return fold(fold(mixed * factor, 47) * factor, 47) * factor % limit


def operators(rows: int) -> list[Workload]:
    """Caffe2's and AKG's simpler operators. Each moves half a gigabyte or more."""
    count, total = rows * 128, rows * 128 * 64

    def ranges() -> Tensor:
        lengths = below(129, count // 2)
        lengths = torch.cat([lengths, 128 - lengths])
        return torch.stack([lengths.cumsum(0) - lengths, lengths], -1).int().view(-1, 32, 2)

    def gather_ranges(data: Tensor, ranges: Tensor) -> Tensor:
        starts, lengths = ranges.view(-1, 2).long().unbind(1)
        shifts = (starts + lengths - lengths.cumsum(0)).repeat_interleave(lengths, output_size=total)
        return data[shifts + torch.arange(total, device=data.device)]

    table, pictures = (rows, 8192), (rows // 128, 64, 128, 128)
    return [
        Workload(f"Add, {label(*pictures)} and 64×1×1", "add", lambda: [normal(*pictures), normal(64, 1, 1)],
                 [torch.add]),
        Workload(f"Mul, 2 of {label(*table)}", "mul", lambda: [normal(*table), normal(*table)], [torch.mul]),
        Workload(f"Cast to f16, {label(2 * rows, 8192)}", "cast", lambda: [normal(2 * rows, 8192)], [Tensor.half],
                 {"to": "FLOAT16"}),
        Workload(f"ReplaceNaN, {label(*table)}", "replace-nan", lambda: [normal(*table).sqrt()], [torch.nan_to_num]),
        Workload(f"Clip, {label(*table)}", "clip", lambda: [normal(*table)], [lambda x: x.clamp(-1, 1)],
                 {"min": -1, "max": 1}),
        Workload(f"Concat, 4 of {label(rows, 2048)}", "concat", lambda: [normal(rows, 2048) for _ in range(4)],
                 [lambda *parts: torch.cat(parts, 1)]),
        Workload(f"Slice, 8192 columns of {label(rows, 8500)}", "slice", lambda: [normal(rows, 8500)],
                 [lambda x: x[:, 100:8292].contiguous()], {"starts": "0,100", "ends": "-1,8292"}, reads_all=False),
        Workload(f"Broadcast, 8192 to {label(2 * rows, 8192)}", "broadcast", lambda: [normal(8192)],
                 [lambda x: x.expand(2 * rows, -1).contiguous()], {"shape": f"{2 * rows},8192"}),
        Workload(f"ClipRanges, {label(rows * 128, 32, 2)}, i32", "clip-ranges",
                 lambda: [below(9, rows * 128, 32, 2).int()],
                 [lambda x: torch.stack([x[..., 0], x[..., 1].clamp(max=4)], -1)], {"max_length": 4}),
        Workload(f"GatherRanges, {count} of 0 to 128", "gather-ranges", lambda: [normal(total), ranges()],
                 [gather_ranges]),
        Workload(f"SigridHash, {label(rows, 4096)}, i64", "sigrid-hash", lambda: [below(2**62, rows, 4096)],
                 [sigrid_hash], {"maxValue": 1000}),
    ]


def suites(cut: int) -> dict[str, list[Workload]]:
    """`cut` divides each large batch, for a CPU."""
    pictures, rows = (8 // cut, 64, 256, 256), 2**20 // cut
    return {
        "eight": [
            concat_add_mul(16384 // cut, [256] * 8),
            *(segments(how, rows, 64, 4096) for how in ("sum", "max", "prod")),
            gather((256 // cut, 4096, 64), 2048), upsample(*pictures), depthwise(*pictures), layer_norm(*pictures)],
        "matmul": [
            matmul(64 // cut, 512, 512, 512), matmul(64 // cut, 512, 512, 512, trans_b=True),
            matmul(64 // cut, 511, 513, 509), matmul(4096 // cut, 32, 32, 32), matmul(1, 1, 4096, 4096),
            matmul(1, 4096, 4096, 1)],
        "memory": [
            softmax(65536 // cut, 1024), softmax(16 // cut, 64, 256, 256, axis=1),
            pixel_shuffle(16 // cut, 64, 256, 256), grid_sample(16 // cut, 64, 256, 256),
            segments("mean", 2 * rows, 64, 4096)],
        "operators": operators(8192 // cut),
        "awkward": [
            concat_add_mul(65536 // cut, [1, 3, 7, 13, 64, 129, 255, 40]), concat_add_mul(64, [16] * 4),
            *(segments("sum", rows, 64, 4096, spread) for spread in ("sorted", "Zipf", "equal")),
            segments("sum", rows, 64, 10), segments("sum", rows, 64, rows // 4),
            segments("sum", rows, 64, rows // 4, "Zipf"), segments("sum", rows, 63, 4096),
            segments("sum", 8 * rows, 1, 1000), segments("sum", 1000, 16, 100),
            gather((rows, 64), rows // 2, axis=0), gather((8192 // cut, 4096), 2048),
            upsample(8 // cut, 64, 255, 255, scale=1.5), upsample(1, 3, 32, 32),
            depthwise(8 // cut, 64, 255, 255), depthwise(*pictures, side=3, stride=2),
            depthwise(*pictures, dtype=torch.float16), depthwise(64 // cut, 768, 7, 7, side=7),
            layer_norm(8 // cut, 64, 255, 255), layer_norm(64 // cut, 768, 14, 14), layer_norm(32768 // cut, 1024),
            softmax(1024 // cut, 50257), softmax(4 * rows, 10), softmax(1, 4 * rows),
            softmax(65536 // cut, 1024, dtype=torch.float16), pixel_shuffle(8 // cut, 63, 255, 255, side=3)],
    }
