<Layer name="RMS pool" version="1" types="f32,f16,bf16">
  <Description>Shrinks a picture and keeps its energy: each pixel is the root mean square of a window.</Description>

  <Input file="../landscape/landscape.jpg" shape="1,3,540,960"/>
  <Parameter name="window" value="5x5"/>
  <Parameter name="stride" value="4"/>
  <Option name="gain" type="float" value="1" min="0" max="4" legend="Brightness"/>

  <Require test="in.h >= window.y && in.w >= window.x">The window is larger than the input.</Require>
  <Let name="rows" value="(in.h - window.y) / stride + 1"/>
  <Let name="columns" value="(in.w - window.x) / stride + 1"/>
  <Output dim="in.n, in.c, rows, columns"/>

  <Kernel source="rms_pool.cl">
    <Define name="WINDOW_X" value="window.x"/>
    <Define name="WINDOW_Y" value="window.y"/>
    <Launch call="rms_pool(in, out, in.h, in.w, out.h, out.w, stride, @gain)"
            global="out.w, out.h, out.n * out.c" local="16, 8, 1"/>
  </Kernel>
  <Reference source="reference.py"/>
</Layer>
