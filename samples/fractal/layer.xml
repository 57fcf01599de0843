<Layer name="Julia fractal" version="1" types="f32,f16">
  <Description>Squares a number and adds c, over and over, at every pixel. Drag the point on the picture to choose c.</Description>

  <Parameter name="size" value="1280x720"/>
  <Case size="160x90"/>
  <Option name="morph" type="float" value="0" min="-1" max="1" legend="Morph"
          help="Turns c a little way around zero."/>
  <Option name="seed" type="point" value="0.103,0.578" legend="Constant c"/>
  <Option name="zoom" type="float" value="1.1" min="0.5" max="200" scale="log" legend="Zoom"/>
  <Option name="steps" type="int" value="200" min="10" max="1000" legend="Detail"/>
  <Option name="hue" type="float" value="0.5" min="0" max="1" legend="Colour"/>
  <Preset name="Spirals" morph="0" seed="0.103,0.578" zoom="1.1" hue="0.5"/>
  <Preset name="Lightning" morph="0" seed="0.445,0.952" zoom="0.8" hue="0.62"/>
  <Preset name="Sea horses" morph="0" seed="0.3,0.8" zoom="0.95" hue="0.05"/>

  <Let name="cx" value="2 * @seed.x - 1"/>
  <Let name="cy" value="2 * @seed.y - 1"/>
  <Output dim="1, 3, size.y, size.x"/>

  <Kernel source="julia.cl">
    <Launch call="julia(out, out.h, out.w, cx - @morph * cy / 12, cy + @morph * cx / 12, @zoom, @steps, @hue)"
            global="out.w, out.h" local="16, 8"/>
  </Kernel>
</Layer>
