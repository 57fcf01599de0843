<Layer name="ClipRangesGatherSigridHashV2" version="1" types="i64,i32" group="Fused">
  <Description>For each feature in turn, shortens its ranges, gathers their ids and hashes them, all in one pass.</Description>

  <Input name="ids" shape="60"/>
  <Input name="ranges" shape="6,3,2" type="i32,i64" fill="integers(0, min(ids.size / 2 + 1, 40))"/>
  <Parameter name="max_lengths" type="ints" value="4,9,2" legend="Longest range of each"/>
  <Parameter name="salts" type="ints" value="0,17,5" legend="Salt of each"/>
  <Parameter name="max_values" type="ints" value="100,1000,50" legend="Buckets of each"/>
  <Parameter name="hash_into_int32" type="bool" value="false" legend="Give i32"/>
  <Case inputs="90; 150,2,2" max_lengths="30,0" salts="-5,1" max_values="2000000000,1" hash_into_int32="true"/>

  <Let name="features" value="same(max_lengths.length, salts.length, max_values.length)"/>
  <Require test="features > 0">There must be a feature.</Require>
  <Require test="ranges.shape[2] == 2">The last axis of 'ranges' must hold a start and a length.</Require>
  <Require test="ranges.c == features">Each list needs one item for each feature of 'ranges'.</Require>
  <Require test="all(max_lengths >= 0)">A longest range cannot be negative.</Require>
  <Require test="all(max_values > 0)">Each of 'max_values' must be positive.</Require>
  <Require test="!hash_into_int32 || max(max_values) <= 0x80000000">An i32 cannot number so many buckets.</Require>
  <Let name="count" value="features * ranges.n"/>
  <Require test="count < 0x7fffffff">There are more ranges than an i32 can number.</Require>
  <Let name="size" value="ids.size"/>
  <Require test="size <= 0x100000000">There are more ids than a u32 can number.</Require>
  <Error name="negative">A range holds the negative number {}.</Error>
  <Error name="outside">A range ends at {}, past the {size} ids.</Error>
  <Error name="too_many">The ranges hold {} ids, more than an i32 can count.</Error>
  <Count name="length"/>
  <Output name="values" dim="length" type="hash_into_int32 ? 'i32' : 'i64'"/>
  <Output name="lengths" dim="count" type="i32"/>

  <Fuses source="../slice/layer.xml" each="features" inputs="ranges" starts="0, i" ends="-1, i + 1"
         steps="list()" axes="list()" onnx_bounds="0"/>
  <Fuses source="../clip-ranges/layer.xml" each="features" outputs="clipped" max_length="max_lengths[i]"/>
  <Fuses source="../gather-ranges/layer.xml" each="features" inputs="ids, clipped" outputs="gathered, totals"/>
  <Fuses source="../sigrid-hash/layer.xml" each="features"
         salt="salts[i]" maxValue="max_values[i]" hashIntoInt32="hash_into_int32"/>
  <Fuses source="../concat/layer.xml" outputs="values" axis="0"/>
  <Fuses source="../concat/layer.xml" inputs="totals" outputs="lengths" axis="0"/>

  <!-- ranges.h explains the launches. -->
  <Count name="edges"/>
  <Scratch name="blocks" dim="count / 256 + 1" type="i64"/>
  <Scratch name="within" dim="count + 1" type="u32"/>
  <Scratch name="offsets" dim="count" type="u32"/>
  <Scratch name="shifts" dim="count + 1" type="u32"/>
  <Scratch name="tile_ranges" dim="edges" type="u32"/>
  <Let name="tiles" value="min(max(size, 16 * count) / 256 + 1, 0x40000)"/>

  <Kernel source="../common/hash_ranges.cl">
    <Launch call="measure(ranges, count, ranges.n, ranges.c, range(features), max_lengths, size, within, shifts, blocks,
                          negative, outside)" global="count + 1" local="256"/>
    <Launch call="total(blocks, blocks.size, length, edges, too_many)" global="256" local="256"/>
    <Launch call="index(blocks, within, count, offsets, shifts, lengths, count, 1, tile_ranges, edges)"
            global="max(count, tiles)" local="256"/>
    <Launch call="copy(ids, values, length, offsets, shifts, tile_ranges, 0x7fffffffffffffff / max(ranges.n, 1),
                       salts, max_values, list(0x7fffffffffffffff / max_values))" global="32 * tiles" local="256"/>
  </Kernel>
  <Reference source="../clip-ranges-gather-sigrid-hash/reference.py"/>
</Layer>
