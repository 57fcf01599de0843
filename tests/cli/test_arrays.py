import json
import struct

import numpy as np

from harness import Case

X = np.arange(24, dtype=np.float32).reshape(2, 3, 4)


def safetensors(**arrays):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, (dtype, array) in arrays.items():
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": [len(data), len(data) + array.nbytes]}
        data += array.tobytes()
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


class Arrays(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "layer.xml").write_text("""<Layer><Input shape="1" rank="any"/><Output dim="in.shape"/>
<Kernel source="k.cl"><Launch call="run(in, out)" global="out.size"/></Kernel></Layer>""")
        (self.folder / "k.cl").write_text(
            "kernel void run(global const float* a, global float* b) { b[get_global_id(0)] = a[get_global_id(0)]; }")

    def loaded(self, name):
        self.call("run", ".", "--type", "f32", "--input", "0=" + name, "--output", "0=y.npy")
        return np.load(self.folder / "y.npy")

    def refusal(self, name):
        found, = self.report("run", ".", "--input", "0=" + name, status=1)["diagnostics"]
        return found["message"]

    def test_every_order_byte_order_and_version_of_npy(self):
        for array, version in (np.asfortranarray(X), (1, 0)), (X.astype(">f8"), (2, 0)), (X.astype("<f2"), (3, 0)):
            with open(self.folder / "données é.NPY", "wb") as file:
                np.lib.format.write_array(file, array, version)
            np.testing.assert_array_equal(self.loaded("données é.NPY"), X)

    def test_npz(self):
        np.savez(self.folder / "one.npz", X)
        np.savez_compressed(self.folder / "two.npz", **{"conv.weight": X, "bias": -X})
        np.testing.assert_array_equal(self.loaded("one.npz"), X)
        np.testing.assert_array_equal(self.loaded("two.npz#conv.weight"), X)
        self.assertIn("conv.weight, bias", self.refusal("two.npz"))
        whole = (self.folder / "one.npz").read_bytes()
        (self.folder / "cut.npz").write_bytes(whole[:-40])
        self.assertIn("not a whole", self.refusal("cut.npz"))
        (self.folder / "bad.npz").write_bytes(whole.replace(X.tobytes(), (X + 1).tobytes()))
        self.assertIn("damaged", self.refusal("bad.npz"))

    def test_safetensors(self):
        whole = safetensors(a=("F32", -X), b=("BF16", (X.view(np.uint32) >> 16).astype(np.uint16)))
        (self.folder / "m.safetensors").write_bytes(whole)
        np.testing.assert_array_equal(self.loaded("m.safetensors#a"), -X)
        np.testing.assert_array_equal(self.loaded("m.safetensors#b"), X)
        (self.folder / "cut.safetensors").write_bytes(whole[:-1])
        self.assertIn("cut short", self.refusal("cut.safetensors#b"))
