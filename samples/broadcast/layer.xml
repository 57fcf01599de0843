<Layer name="Broadcast" version="1" types="f32,f16,i8,u8,i32,bool" group="Shapes">
  <Description>Stretches a tensor to a larger shape, repeating it along the axes that it lacks or that have size 1.</Description>

  <Input shape="3,1,24" rank="any"/>
  <Parameter name="shape" type="ints" value="2,3,16,24" legend="Shape of the result" help="The input lines up at its end."/>
  <Parameter name="bidirectional" type="bool" value="0" legend="Broadcast the shape too"
             help="As in ONNX's Expand, an axis that is 1 or absent in the shape takes the input's size."/>
  <Case inputs="scalar" shape="5,7"/>
  <Case inputs="9,1" shape="9,37"/>
  <Case inputs="1,3" shape="4,11,3"/>
  <Case inputs="5,1,7,1" shape="5,2,7,3"/>
  <Case inputs="4,5,1" shape="1,6" bidirectional="1"/>

  <Let name="target" value="list(bidirectional ? broadcast(in.shape, shape) : shape)"/>
  <Require test="in.rank <= target.length">The input has more axes than the target shape.</Require>
  <Let name="own" value="repeat(1, target.length - in.rank), in.shape"/>
  <Require test="all(own == 1 || own == target)">Each axis of the input must be 1, or as long as the target's.</Require>
  <Output dim="target"/>

  <!-- How the input is walked: see view.h. -->
  <Let name="dims" value="1, filter(target, target > 1)"/>
  <Let name="lengths" value="strides(dims)[:-1]"/>
  <Let name="moves" value="0, filter(strides(own) * (own != 1), target > 1)"/>
  <Let name="jumps" value="(moves[:-1] - moves[1:] * dims[1:]) * (lengths < out.size)"/>
  <Let name="narrow" value="out.size < 0x7fff0000"/>
  <Let name="divisors" value="narrow ? 0x7fffffffffffffff / lengths : lengths"/>
  <Let name="pack" value="all(filter(lengths, jumps) % (16 / out.itemsize) == 0) ? 16 / out.itemsize : 1"/>

  <Kernel source="../common/copy_view.cl">
    <Define name="PACK" value="pack"/>
    <Define name="NARROW" value="narrow"/>
    <Launch call="copy_view(in, out, out.size, 0,
                            moves[-1], filter(divisors, jumps), filter(jumps, jumps), sum(jumps != 0))"
            global="256 * ceil_div(out.size, 256 * (pack == 1 ? 8 : 4 * pack))" local="256"/>
  </Kernel>
  <Reference source="reference.py"/>
</Layer>
