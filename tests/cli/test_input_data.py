"""Input values reach the kernel unchanged, or the run reports why they cannot."""
import json
import struct
import zlib

import numpy as np

from harness import Case

KERNEL = """kernel void run(global const INPUT0_TYPE* x, global OUTPUT_TYPE* y) {
    OUTPUT_STORE(y, get_global_id(0), INPUT0_LOAD(x, get_global_id(0)));
}"""
PNG_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # by channel count


def write_png(path, samples, **extra_chunks):
    """`samples` is C x H x W, of uint8 or uint16."""
    channel_count, height, width = samples.shape
    rows = samples.transpose(1, 2, 0).astype(samples.dtype.newbyteorder(">"))
    header = struct.pack(">IIBB3x", width, height, 8 * samples.itemsize, PNG_COLOR_TYPES[channel_count])
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    with open(path, "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for name, body in {"IHDR": header, **extra_chunks, "IDAT": data, "IEND": b""}.items():
            chunk = name.encode() + body
            file.write(struct.pack(">I", len(body)) + chunk + struct.pack(">I", zlib.crc32(chunk)))


class CopyLayerCase(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "k.cl").write_text(KERNEL)
        self.write_layer()

    def write_layer(self, input_attributes="", extra_elements=""):
        (self.folder / "layer.xml").write_text(f"""<Layer types="f32,f16,bf16,u8,u16,i32">
<Input shape="1,1,1,2" rank="any" {input_attributes}/>
{extra_elements}<Output dim="in.shape"/>
<Kernel source="k.cl"><Launch call="run(in, out)" global="out.size"/></Kernel></Layer>""")

    def copy_file(self, source, target, element_type, shape=None):
        flags = ["--shape", "0=1," + ",".join(map(str, shape))] if shape else []
        self.call("run", ".", "--type", element_type, "--input", f"0={source}", "--output", f"0={target}", *flags)

    def load_image(self, name, element_type, shape):
        self.copy_file(name, "y.npy", element_type, shape)
        return np.load(self.folder / "y.npy")[0]


class ImageTest(CopyLayerCase):
    def make_samples(self, channel_count, dtype=np.uint16):
        return np.random.default_rng(channel_count).integers(0, np.iinfo(dtype).max, (channel_count, 3, 4), dtype)

    def get_bit_depth(self, name):
        return (self.folder / name).read_bytes()[24]

    def test_16_bit_png_round_trips_in_u16(self):
        for channel_count in 1, 3, 4:
            samples = self.make_samples(channel_count)
            write_png(self.folder / "x.png", samples)
            np.testing.assert_array_equal(self.load_image("x.png", "u16", samples.shape), samples)
            self.copy_file("x.png", "y.png", "u16", samples.shape)
            np.testing.assert_array_equal(self.load_image("y.png", "u16", samples.shape), samples)

    def test_16_bit_png_is_saved_at_the_depth_that_the_type_holds(self):
        samples = self.make_samples(3)
        write_png(self.folder / "x.png", samples)
        for element_type, expected in ("i32", samples), ("f32", samples), ("u8", np.round(samples / 257)):
            self.copy_file("x.png", "y.png", element_type)
            np.testing.assert_array_equal(self.load_image("y.png", "u16", samples.shape), expected)

    def test_8_bit_png_stays_8_bit_in_u16(self):
        samples = self.make_samples(3, np.uint8)
        write_png(self.folder / "x.png", samples)
        self.copy_file("x.png", "y.png", "u16")
        self.assertEqual(self.get_bit_depth("y.png"), 8)
        np.testing.assert_array_equal(self.load_image("y.png", "u16", samples.shape), samples)

    def test_u16_array_is_saved_as_16_bit_png_or_scaled_jpeg(self):
        np.save(self.folder / "x.npy", np.full((1, 1, 8, 8), 100 * 257, np.uint16))
        for name, expected in ("y.png", 100 * 257), ("y.jpg", 100):
            self.copy_file("x.npy", name, "u16")
            np.testing.assert_array_equal(self.load_image(name, "u16", (1, 8, 8)), expected)

    def test_scaling_keeps_16_bits(self):
        for color in [1001], [1001, 40003, 65535], [1001, 40003, 65535, 333]:
            pixel = np.array(color, np.uint16).reshape(-1, 1, 1)
            write_png(self.folder / "x.png", np.tile(pixel, (1, 7, 9)))
            for height, width in (3, 4), (16, 20), (3, 20):
                scaled = self.load_image("x.png", "u16", (len(color), height, width))
                np.testing.assert_array_equal(scaled, np.tile(pixel, (1, height, width)))

    def test_scaling_keeps_the_color_of_transparent_pixels(self):
        for dtype, element_type in (np.uint8, "u8"), (np.uint16, "u16"):
            samples = self.make_samples(4, dtype)
            samples[3, :, :2] = 0
            for name, channels in ("x.png", samples), ("color.png", samples[:3]), ("alpha.png", samples[3:]):
                write_png(self.folder / name, channels)
            for size in (2, 2), (6, 9):
                scaled = self.load_image("x.png", element_type, (4, *size))
                np.testing.assert_array_equal(scaled[:3], self.load_image("color.png", element_type, (3, *size)))
                np.testing.assert_array_equal(scaled[3:], self.load_image("alpha.png", element_type, (1, *size)))

    def test_trns_chunk_keeps_the_color_that_it_marks(self):
        for dtype, color in (np.uint8, [200]), (np.uint8, [200, 7, 90]), (np.uint16, [1001]):
            samples = np.tile(np.array(color, dtype).reshape(-1, 1, 1), (1, 4, 4))
            write_png(self.folder / "x.png", samples, tRNS=struct.pack(f">{len(color)}H", *color))
            self.assertEqual(self.load_image("x.png", "u16", (4, 2, 2))[:, 0, 0].tolist(), (color * 3)[:3] + [0])


class OverflowTest(CopyLayerCase):
    def assert_overflow(self, arguments, message):
        diagnostic, = self.report(*arguments, status=1)["diagnostics"]
        self.assertEqual((diagnostic["severity"], diagnostic["code"]), ("error", "overflow"))
        self.assertIn(message, diagnostic["message"])
        return diagnostic

    def test_input_overflow_names_file_index_and_value(self):
        for element_type, array, value in (("f16", np.float32([[1, 2], [70000.5, 4]]), "70000.5"),
                                           ("bf16", np.float32([[1, 2], [-3.4e38, 4]]), "-3.4e+38"),
                                           ("f32", np.float64([[1, 2], [1e39, 4]]), "1e+39")):
            np.save(self.folder / "x.npy", array)
            self.assert_overflow(["run", ".", "--type", element_type, "--input", "0=x.npy", "--output", "0=y.npy"],
                                 f"x.npy': element [1, 0] is {value}, which overflows {element_type}")
            self.assertFalse((self.folder / "y.npy").exists())

    def test_weights_overflow_is_reported_at_the_weights(self):
        np.savez(self.folder / "model.npz", bias=np.float32([0, 1e5]))
        self.write_layer(extra_elements='<Weights name="bias" file="model.npz#bias"/>')
        for subcommand in "run", "bench":
            diagnostic = self.assert_overflow([subcommand, ".", "--type", "f16"], "#bias': element [1] is 100000")
            self.assertEqual(diagnostic["line"], 3)

    def test_mean_below_zero_overflows_u8(self):
        write_png(self.folder / "x.png", np.uint8([[[200, 3]]]))
        self.write_layer('file="x.png" mean="104"')
        self.assert_overflow(["run", ".", "--type", "u8"],
                             "x.png': after 'mean' is applied, element [0, 0, 0, 1] is -101, which overflows u8")

    def test_kept_case_overflow_fails_verify(self):
        case_directory = self.folder / "tests/layer/case-1"
        case_directory.mkdir(parents=True)
        (case_directory / "case.json").write_text(json.dumps({"version": 1, "type": "f16", "set": {}}))
        for name in "in0.npy", "out0.npy":
            np.save(case_directory / name, np.float32([1, 1e5]))
        (self.folder / "r.py").write_text("def reference(x):\n    return x\n")
        self.write_layer(extra_elements='<Reference source="r.py"/>')
        self.assert_overflow(["verify", ".", "--cases", 1], "in0.npy': element [1] is 100000")
