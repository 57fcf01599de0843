<Layer name="Cast" version="1" types="i32,f32,f16,bf16,f64,i8,u8,i16,u16,u32,i64,u64,bool" group="Element-wise">
  <Description>Converts to another element type. Integers wrap. Floats truncate toward zero and saturate, and NaN gives 0.</Description>

  <Input shape="18,33" rank="any"/>
  <Parameter name="to" value="FLOAT" legend="Type of the result"
             help="A type such as f16, or Caffe2's name or number for one, such as FLOAT16 or 12."/>
  <Parameter name="wrap_integers" type="bool" value="1" legend="Wrap integers"
             help="From an integer to another, keep the low bits, as Caffe2 and ONNX do. With 0, saturate."/>
  <Case to="UINT8"/>
  <Case to="INT8" wrap_integers="0"/>
  <Case to="2"/>
  <Case to="float16"/>
  <Case to="INT64"/>
  <Case to="BOOL"/>

  <Output dim="in.shape" type="to"/>
  <Let name="pack" value="16 / max(in.itemsize, out.itemsize)"/>

  <Kernel source="cast.cl">
    <Define name="PACK" value="pack"/>
    <Define name="TO_BOOL" value="out.type == 'bool'"/>
    <Define name="WRAPS" value="wrap_integers"/>
    <Launch call="cast(in, out, in.size)" global="ceil_div(in.size, pack)" local="256"/>
  </Kernel>
  <Reference source="reference.py"/>
</Layer>
