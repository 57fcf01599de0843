<Layer name="BilinearUpsample" version="1" group="Network layers" types="f32,f16,bf16">
  <Description>Enlarges a picture by blending the four nearest pixels, as PyTorch's interpolate does.</Description>

  <Input name="x" file="../landscape/landscape.jpg" shape="1,3,180,320"/>
  <Parameter name="scale_factor" type="floats" value="2.0,2.0" legend="Scale: height, width"/>
  <Parameter name="size" value="0,0" legend="Size: height, width" help="If not 0, it replaces the scale."/>
  <Parameter name="align_corners" type="bool" value="0" legend="Align the corner pixels"/>
  <Parameter name="float32_scale" type="bool" value="0" legend="Scale in float32"
             help="Multiplies the size by the scale in float32, as ONNX Runtime does. PyTorch uses float64."/>
  <Parameter name="single_pixel_at_origin" type="bool" value="0" legend="Sample a single pixel at 0"
             help="An output axis of size 1 samples the first pixel, as with ONNX's pytorch_half_pixel."/>
  <Case inputs="2,3,9,14" scale_factor="1.7,0.6"/>
  <Case inputs="2,3,9,14" size="21,12" align_corners="1"/>
  <Case inputs="1,2,9,600" scale_factor="0.2,0.37333333" float32_scale="1" single_pixel_at_origin="1"/>

  <Require test="scale_factor.length == 2 && size.length == 2">Give the scale and the size as a height and a width.</Require>
  <Require test="min(scale_factor) > 0 && min(size) >= 0">The scale must be above 0, and the size not below it.</Require>
  <Require test="x.h > 0 && x.w > 0">There must be a pixel to blend.</Require>
  <Let name="old" value="x.h, x.w"/>
  <!-- Expressions are float64. Adding half a float32 ulp before truncating rounds as float32 does. -->
  <Let name="scale_ulp" value="float32_scale ? next_power_of_2(int(scale_factor * pow(2, 40)) + 1) / pow(2.0, 64) : 1"/>
  <Let name="scale" value="float32_scale ? int(scale_factor / scale_ulp + 0.5) * scale_ulp : scale_factor"/>
  <Let name="scaled" value="float32_scale ? int(old * scale + next_power_of_2(int(old * scale) + 1) / pow(2.0, 25))
                            : int(old * scale)"/>
  <Let name="new" value="size > 0 ? size : scaled"/>
  <!-- Output pixel i lies at origin + i * step in the input, where `one` is a pixel. -->
  <Let name="one" value="pow(2, 32)"/>
  <Let name="step" value="int(one * (align_corners ? (old - 1.0) / (new > 1 ? new - 1 : 1)
                                     : size > 0 ? float(old) / (new > 0 ? new : 1) : 1 / scale))"/>
  <Let name="origin" value="(step - one) / 2 * !align_corners * (single_pixel_at_origin ? new != 1 : 1)"/>
  <Output name="y" dim="x.n, x.c, new"/>

  <Let name="pack" value="y.w % 4 == 0 ? 4 : 1"/>
  <Let name="lines" value="pack == 4 ? 6 : 12"/>
  <Let name="rows" value="min((lines - 2) * one / max(step[0], 1) + 1, 32)"/>
  <Let name="strips" value="ceil_div(y.h, rows)"/>
  <Let name="items" value="y.n * y.c * strips * y.w / pack"/>

  <Kernel source="upsample.cl">
    <Define name="PACK" value="pack"/>
    <Define name="LINES" value="lines"/>
    <Launch call="enlarge(x, y, items, strips, rows, x.h, x.w, y.h, y.w / pack, origin[0], step[0], origin[1], step[1])"
            global="items" local="128"/>
  </Kernel>
  <Reference source="reference.py"/>
</Layer>
