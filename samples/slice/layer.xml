<Layer name="Slice" version="1" types="f32,f16,bf16,f64,i8,u8,i16,u16,i32,u32,i64,u64,bool" group="Shapes">
  <Description>Cuts a block out of a tensor, along any number of axes.</Description>

  <Input shape="18,33" rank="any"/>
  <Parameter name="starts" type="ints" value="" legend="First index of each axis"
             help="A negative v means the axis's size + 1 + v. Axes that are left out begin at 0."/>
  <Parameter name="ends" type="ints" value="" legend="Index past the last"
             help="-1 keeps the last element. Axes that are left out are kept to their end."/>
  <Parameter name="steps" type="ints" value="" legend="Steps"
             help="n takes every nth element; a negative n walks down from the last. 1 where left out."/>
  <Parameter name="axes" type="ints" value="" legend="Axes" help="The axes that the other lists refer to; by default 0, 1, 2 …"/>
  <Parameter name="onnx_bounds" type="bool" value="0" legend="ONNX bounds"
             help="A negative v means the axis's size + v, bounds are clamped, and a negative step goes from start down to end."/>
  <Case starts="2,5" ends="-1,25"/>
  <Case inputs="70" starts="3" ends="-2"/>
  <Case inputs="3,6,5,8" starts="0,1,0" ends="-1,99,-2"/>
  <Case inputs="9,40" starts="-4,0" steps="-1,3"/>
  <Case inputs="6,40" steps="2,-1"/>
  <Case inputs="7,3,20" starts="-3,1" ends="-99,-1" steps="-2,1" axes="-1,0" onnx_bounds="1"/>

  <Require test="axes.length <= in.rank">'axes' has more items than the input has axes.</Require>
  <Let name="listed" value="list(axes.length > 0 ? axis(axes, in.rank) : range(in.rank))"/>
  <Require test="max(starts.length, ends.length, steps.length) <= listed.length">A list has more items than there are axes to slice.</Require>
  <!-- For each axis, its 1-based index in the lists, or 0. Digit a of the sum, in base 64, is that of axis a. -->
  <Let name="item" value="list(sum((range(listed.length) + 1) * pow(64, listed)) / pow(64, range(in.rank)) % 64)"/>
  <Require test="sum(item > 0) == listed.length">'axes' lists an axis twice.</Require>
  <Require test="!onnx_bounds || (starts.length == ends.length && steps.length <= starts.length)">
    With 'onnx_bounds', each start needs an end, and each step needs both.
  </Require>
  <Let name="default_end" value="onnx_bounds ? 0x7fffffffffffffff : -1"/>
  <Let name="firsts" value="list(0, starts, repeat(0, in.rank))[item]"/>
  <Let name="lasts" value="list(default_end, ends, repeat(default_end, in.rank))[item]"/>
  <Let name="by" value="list(1, steps, repeat(1, in.rank))[item]"/>
  <Require test="all(by != 0)">A step cannot be 0.</Require>

  <!-- The slice lies in [from, to). An ONNX slice with a negative step includes its start and excludes its end. -->
  <Let name="reversed" value="onnx_bounds * (by < 0)"/>
  <Let name="low_bound" value="reversed ? lasts : firsts"/>
  <Let name="high_bound" value="reversed ? firsts : lasts"/>
  <Let name="low" value="reversed + (low_bound < 0 ? low_bound * (low_bound < 0) + in.shape + !onnx_bounds
                                     : low_bound < in.shape ? low_bound : in.shape - reversed)"/>
  <Let name="high" value="reversed + (high_bound < 0 ? high_bound * (high_bound < 0) + in.shape + !onnx_bounds
                                      : high_bound < in.shape ? high_bound : in.shape - reversed)"/>
  <Require test="onnx_bounds || all(low >= 0)">A start lies before the beginning of its axis.</Require>
  <Require test="onnx_bounds || all(high >= low)">An end lies before its start.</Require>
  <Let name="to" value="onnx_bounds ? (high > 0 ? high : reversed * (in.shape > 0)) : high"/>
  <Let name="from" value="onnx_bounds ? (low < 0 ? 0 : low < to ? low : to) : low"/>
  <Output dim="ceil_div(to - from, abs(by))"/>

  <!-- How the input is walked: see view.h. -->
  <Let name="dims" value="1, filter(out.shape, out.shape > 1)"/>
  <Let name="lengths" value="strides(dims)[:-1]"/>
  <Let name="moves" value="0, filter(in.stride, out.shape > 1) * filter(by, out.shape > 1)"/>
  <Let name="jumps" value="(moves[:-1] - moves[1:] * dims[1:]) * (lengths < out.size)"/>
  <Let name="narrow" value="in.size < 0x7fff0000"/>
  <Let name="divisors" value="narrow ? 0x7fffffffffffffff / lengths : lengths"/>
  <Let name="pack" value="all(filter(lengths, jumps) % (16 / out.itemsize) == 0) ? 16 / out.itemsize : 1"/>

  <Kernel source="../common/copy_view.cl">
    <Define name="PACK" value="pack"/>
    <Define name="NARROW" value="narrow"/>
    <Launch call="copy_view(in, out, out.size, sum(in.stride * (by > 0 ? from : to - 1)),
                            moves[-1], filter(divisors, jumps), filter(jumps, jumps), sum(jumps != 0))"
            global="256 * ceil_div(out.size, 256 * (pack == 1 ? 8 : 4 * pack))" local="256"/>
  </Kernel>
  <Reference source="reference.py"/>
</Layer>
