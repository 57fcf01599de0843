import shutil
from typing import Any

import numpy as np
from numpy.typing import NDArray

import library
from harness import SAMPLES, Case

NAN, INF = np.nan, np.inf


class Library(Case):
    def setUp(self) -> None:
        super().setUp()
        self.environment["POCL_WORK_GROUP_SPECIALIZATION"] = "0"  # the same binaries as `verify` makes

    def flags(self, inputs: list[NDArray], settings: dict[str, Any]) -> list[str]:
        for index, array in enumerate(inputs):
            np.save(self.folder / f"{index}.npy", array)
        return ([f"--input={index}={index}.npy" for index in range(len(inputs))]
                + [f"--set={name}={','.join(map(str, np.ravel(value)))}" for name, value in settings.items()])

    def outputs(self, layer: str, *inputs: NDArray, count: int = 1, **settings: Any) -> list[Any]:
        saving = [f"--output={index}=out{index}.npy" for index in range(count)]
        self.call("run", SAMPLES / layer, *self.flags(list(inputs), settings), *saving)
        return [np.load(self.folder / f"out{index}.npy").tolist() for index in range(count)]

    def refusal(self, layer: str, *inputs: NDArray, **settings: Any) -> str:
        found, = self.report("run", SAMPLES / layer, *self.flags(list(inputs), settings), status=1)["diagnostics"]
        return f"{found['code']}: {found['message']}"

    def test_every_layer_matches_its_reference(self) -> None:
        layers = library.layers()
        self.assertGreaterEqual(len(layers), 27)
        self.assertEqual([layer.name for layer in layers if not (layer / "thumbnail.jpg").exists()], [])
        self.assertEqual(library.verify_all([(layer, library.types_of(layer)[0]) for layer in layers], cases=12), [])

    def test_a_product_large_enough_for_the_widest_tile(self) -> None:
        a, b = (np.random.default_rng(1).integers(-3, 4, shape).astype("f4") for shape in ((1450, 37), (1451, 37)))
        self.assertTrue(self.outputs("batch-matmul", a, b, trans_b=1) == [(a @ b.T).tolist()])

    def test_published_examples(self) -> None:
        self.assertEqual(self.outputs("sigrid-hash", np.arange(17), salt=0, maxValue=100),
                         [[6, 60, 54, 54, 9, 4, 91, 11, 67, 79, 2, 25, 92, 98, 83, 66, 2]])
        self.assertEqual(self.outputs("slice", np.float32([[1, 2, 3, 4], [5, 6, 7, 8]]), starts=[0, 1], ends=[-1, 3]),
                         [[[2, 3], [6, 7]]])
        ranges = np.int32([[[0, 1], [2, 2]], [[4, 1], [5, 1]]])
        self.assertEqual(self.outputs("gather-ranges", np.arange(1, 7, dtype="f4"), ranges, count=2),
                         [[1, 3, 4, 5, 6], [3, 2]])

    def test_defaults_are_those_of_the_standard_operators(self) -> None:
        x = np.random.default_rng(1).standard_normal((1, 2, 6, 7), np.float32)
        np.testing.assert_allclose(self.outputs("softmax", x)[0], np.exp(x) / np.exp(x).sum(-1, keepdims=True), 1e-5)
        self.assertEqual(self.outputs("cast", np.int32([300, -1]), to="UINT8"), [[44, 255]])
        self.assertEqual(self.outputs("clip-ranges", np.int32([[[2, 9]]])), [[[[2, 0]]]])
        self.assertEqual(self.outputs("slice", x), [x.tolist()])
        self.assertEqual(self.outputs("clip-between", np.float32([INF]), np.float32(0), given="min"),
                         [[np.finfo("f4").max]])
        self.assertEqual(self.report("check", SAMPLES / "depthwise-conv", *self.flags([x], {}))["outputs"][0]["shape"],
                         [1, 2, 2, 3])
        self.assertEqual(self.outputs("layer-norm", x), self.outputs("layer-norm", x, axis=-1, eps=1e-5))

    def test_values_that_verify_does_not_draw(self) -> None:
        odd = np.float32([NAN, INF, -INF, -1.9, 1.9, 2**31, -2**31, 2**31 - 128])
        self.assertEqual(self.outputs("cast", odd, to="int32"),
                         [[0, 2**31 - 1, -2**31, -1, 1, 2**31 - 1, -2**31, 2**31 - 128]])
        self.assertEqual(self.outputs("replace-nan", odd[:3], value=7), [[7, INF, -INF]])
        highest = np.finfo("f4").max
        np.testing.assert_equal(self.outputs("clip", odd[:3]), [[NAN, highest, -highest]])

    def test_bad_data_is_reported_with_its_value(self) -> None:
        data = np.zeros(6, "f4")
        self.assertEqual(self.refusal("gather-ranges", data, np.int32([[[0, 1], [4, 2**31 - 1]]])),
                         "bad-data: A range ends at 2147483651, past the 6 values of 'data'.")
        self.assertEqual(self.refusal("gather-ranges", data, np.int32([[[-3, 1]]])),
                         "bad-data: A range holds the negative number -3.")
        self.assertIn("An end lies before its start", self.refusal("slice", data, starts=4, ends=2))
        self.assertIn("takes f32, f16, i8, u8, i32, bool, not f64", self.refusal("broadcast", np.zeros(1)))

    def test_one_long_range_among_many_empty_ones(self) -> None:
        lengths = np.zeros(70_000, "i4")
        lengths[[5, 300, 69_999]] = 3, 9000, 2
        data, ranges = np.arange(9001, dtype="f4"), np.stack([np.ones_like(lengths), lengths], -1).reshape(2, -1, 2)
        self.assertEqual(self.outputs("gather-ranges", data, ranges, count=2),
                         [[*range(1, 4), *range(1, 9001), 1, 2], [9003, 2]])
        self.assertEqual(self.report("check", SAMPLES / "gather-ranges")["outputs"][0]["shape"], [None])
        report = self.report("run", SAMPLES / "gather-ranges", *self.flags([data, ranges], {}))
        self.assertEqual(report["outputs"][0]["shape"], [9005])

    def test_random_slices(self) -> None:
        random = np.random.default_rng(1)
        for _ in range(6):
            x = random.random(random.integers(2, 9, random.integers(1, 5)), "f4")
            starts = random.integers(0, 2, x.ndim)
            ends, steps = x.shape - random.integers(0, 2, x.ndim), random.choice([1, 1, 2, -1], x.ndim)
            expected = x[tuple(map(slice, starts, ends))][tuple(slice(None, None, step) for step in steps)]
            self.assertEqual(self.outputs("slice", x, starts=starts, ends=ends, steps=steps), [expected.tolist()])

    def test_a_chain_serves_as_the_reference(self) -> None:
        shutil.copytree(SAMPLES / "common", self.folder / "common")
        shutil.copytree(SAMPLES / "clip", self.folder / "clip")
        (self.folder / "layer.xml").write_text("""<Layer><Input shape="9"/><Output dim="in.shape"/>
            <Fuses source="clip/layer.xml" max="inf"/><Fuses source="clip/layer.xml" min="-inf" max="_0_min + 1"/>
            <Parameter name="_0_min" value="-0.5"/><Case _0_min="0.25"/><Activation type="square"/>
            <Kernel source="k.cl"><Launch call="band(in, out, _0_min)" global="in.size"/></Kernel></Layer>""")
        kernel = """kernel void band(global const float* in, global float* out, float low) {
            out[get_global_id(0)] = clamp(in[get_global_id(0)], low, HIGH); }"""
        (self.folder / "k.cl").write_text(kernel.replace("HIGH", "low + 1"))
        self.assertIn("Matches the unfused chain", self.call("verify", ".", "--cases", 10).stdout)
        (self.folder / "k.cl").write_text(kernel.replace("HIGH", "0.5f"))
        self.assertEqual(self.report("verify", ".", status=1)["failure"]["set"], {"_0_min": "0.25"})
