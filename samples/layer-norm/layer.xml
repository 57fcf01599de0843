<Layer name="LayerNorm" version="1" group="Network layers" types="f32,f16,bf16">
  <Description>Normalises along one axis to a mean of 0 and a variance of 1, then scales and shifts.</Description>

  <Input name="x" file="../landscape/landscape.jpg" shape="1,3,360,640" rank="1.."/>
  <Parameter name="axis" value="-1" legend="Axis to normalise" help="1 normalises each pixel's channels, as ConvNeXt does."/>
  <Parameter name="eps" value="1e-5" legend="Added to the variance"/>
  <Option name="group" type="int" value="128" min="1" tune="64,128,256" legend="Work-items in a group"/>
  <Case inputs="2,70,5,6" axis="1"/>
  <Case inputs="7,96"/>

  <Let name="channels" value="x.shape[axis]"/>
  <Let name="inner" value="product(x.shape[axis(axis, x.rank) + 1:])"/>
  <Let name="along" value="inner == 1"/>
  <Let name="pack" value="(along ? channels : inner) % 4 == 0 ? 4 : 1"/>
  <!-- From here on, sizes count packs. -->
  <Let name="steps" value="along ? channels / pack : channels"/>
  <Let name="stride" value="along ? 1 : inner / pack"/>
  <Let name="lines" value="x.size / pack / max(steps, 1)"/>
  <Let name="held" value="pack == 1 ? 16 : 8"/>
  <Let name="ways" value="min(next_power_of_2(ceil_div(steps, held)), ceil_div(@group, along ? 1 : pack == 1 ? 8 : 4))"/>
  <Weights name="weight" dim="channels" fill="uniform(0.19, 0.21)"/>
  <Weights name="bias" dim="channels" fill="uniform(0.49, 0.51)"/>
  <Output name="y" dim="x.shape"/>

  <Kernel source="layer_norm.cl">
    <Define name="ALONG" value="along"/>
    <Define name="PACK" value="pack"/>
    <Define name="HELD" value="held"/>
    <Define name="LONG" value="steps > ways * held"/>
    <Launch call="layer_norm(x, weights.weight, weights.bias, y, lines, steps, stride, ways, 1.0 / max(channels, 1), eps)"
            global="ceil_div(lines, @group / ways) * @group" local="@group" shared="16 * @group"/>
  </Kernel>
  <Reference source="reference.py"/>
</Layer>
