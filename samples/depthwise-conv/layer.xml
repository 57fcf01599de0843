<Layer name="DepthwiseConv" version="1" group="Network layers" types="f32,f16,bf16" flops="2 * y.size * taps">
  <Description>Slides a small filter over each channel on its own, as MobileNet and ConvNeXt do.</Description>

  <Input name="x" file="../landscape/landscape.jpg" shape="1,3,360,640"/>
  <Parameter name="kernel_shape" value="5,5" legend="Filter: height, width"/>
  <Parameter name="strides" value="1,1" legend="Strides: down, across"/>
  <Parameter name="dilations" value="1,1" legend="Dilations: down, across"/>
  <Parameter name="pads" value="0,0,0,0" legend="Padding: top, left, bottom, right"/>
  <Parameter name="auto_pad" choices="NOTSET,SAME_UPPER,SAME_LOWER,VALID" value="NOTSET" legend="Automatic padding"
             help="Replaces 'pads'. SAME gives ceil(size / stride) pixels, with an odd one after (UPPER) or before (LOWER)."/>
  <Parameter name="multiplier" value="1" legend="Filters to a channel"/>
  <Case inputs="2,3,11,16" kernel_shape="3,2" strides="2,1" dilations="1,3" pads="0,1,1,2" multiplier="2"/>
  <Case inputs="1,3,20,24" pads="2,2,2,2"/>
  <Case inputs="1,2,9,12" kernel_shape="4,3" strides="2,2" auto_pad="SAME_LOWER"/>

  <Require test="kernel_shape.length == 2 && strides.length == 2 && dilations.length == 2 && pads.length == 4">
    The filter, strides and dilations take two numbers each, and the padding four.</Require>
  <Require test="min(kernel_shape, strides, dilations, multiplier) > 0 && min(pads) >= 0">
    The padding must be 0 or more, and the other parameters 1 or more.</Require>
  <Let name="taps" value="product(kernel_shape)"/>
  <Require test="taps <= 4096">The filter is unrolled, so it may have at most 4096 weights.</Require>
  <Let name="span" value="(kernel_shape - 1) * dilations + 1"/>
  <Let name="overhang" value="(ceil_div(x.shape[2:], strides) - 1) * strides + span - x.shape[2:]"/>
  <Let name="pad_total" value="auto_pad == 0 ? pads[:2] + pads[2:] : auto_pad == 3 ? list(0, 0) : overhang * (overhang > 0)"/>
  <Let name="pad_before" value="auto_pad == 0 ? pads[:2] : (pad_total + (auto_pad == 2)) / 2"/>
  <Let name="spare" value="x.shape[2:] + pad_total - span"/>
  <Require test="min(spare) >= 0">The filter is larger than the padded input.</Require>
  <Weights name="weight" dim="x.c * multiplier, 1, kernel_shape" fill="uniform(0, 2.0 / taps)"/>
  <Weights name="bias" dim="x.c * multiplier" fill="uniform(-0.05, 0.05)"/>
  <Output name="y" dim="x.n, x.c * multiplier, spare / strides + 1"/>

  <Let name="pack" value="x.w % 4 == 0 && y.w % 4 == 0 ? 4 : 1"/>
  <Let name="rows" value="dilations[0] > 1 || taps > 121 ? 1 : pack == 1 && y.h > 32 ? 16 : 8"/>
  <Let name="items" value="y.n * y.c * ceil_div(y.h, rows) * y.w / pack"/>

  <Kernel source="depthwise.cl">
    <Define name="PACK" value="pack"/>
    <Define name="ROWS" value="rows"/>
    <Define name="FILTER_Y" value="kernel_shape[0]"/>
    <Define name="FILTER_X" value="kernel_shape[1]"/>
    <Define name="STRIDE_Y" value="strides[0]"/>
    <Define name="STRIDE_X" value="strides[1]"/>
    <Define name="DILATION_X" value="dilations[1]"/>
    <Define name="PAD_LEFT" value="pad_before[1]"/>
    <Launch call="depthwise(x, weights.weight, weights.bias, y, items, y.c, multiplier,
                            x.h, x.w / pack, y.h, y.w / pack, pad_before[0], dilations[0])"
            global="items" local="128"/>
  </Kernel>
  <Reference source="reference.py"/>
</Layer>
