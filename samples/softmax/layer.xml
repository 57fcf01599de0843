<Layer name="Softmax" version="1" group="Network layers" types="f32,f16,bf16">
  <Description>Turns each row of scores into probabilities. A team of work-items holds a row in registers.</Description>

  <Input name="scores" shape="36,64" rank="1.."/>
  <Parameter name="axis" value="-1" legend="Axis that sums to 1"/>
  <Option name="temperature" type="float" value="1" min="0.1" max="10" scale="log" legend="Temperature"/>
  <Option name="group" type="int" value="128" min="1" tune="64,128,256" legend="Work-items in a group"/>
  <Preset name="Standard" temperature="1"/>
  <Preset name="Soft" temperature="1.5"/>
  <Case inputs="5,300,12" axis="1" temperature="1.5"/>

  <Let name="length" value="scores.shape[axis]"/>
  <Let name="inner" value="product(scores.shape[axis(axis, scores.rank) + 1:])"/>
  <Let name="along" value="inner == 1"/>
  <Let name="pack" value="(along ? length : inner) % 4 == 0 ? 4 : 1"/>
  <!-- From here on, sizes count packs. A row that one team cannot hold is cut into pieces. -->
  <Let name="steps" value="along ? length / pack : length"/>
  <Let name="stride" value="along ? 1 : inner / pack"/>
  <Let name="held" value="along && steps <= 32 ? 4 : pack == 1 ? 16 : 8"/>
  <Let name="ways" value="min(next_power_of_2(ceil_div(steps, held)), ceil_div(@group, along ? 1 : 8))"/>
  <Let name="pieces" value="ceil_div(steps, ways * held)"/>
  <Let name="lines" value="scores.size / pack / max(steps, 1) * pieces"/>
  <Let name="items" value="ceil_div(lines, @group / ways) * @group"/>
  <Scratch name="notes" dim="pieces > 1 ? lines : 0, 2, along ? 1 : pack" type="f32"/>
  <Output name="chances" dim="scores.shape"/>

  <Kernel source="softmax.cl">
    <Define name="ALONG" value="along"/>
    <Define name="PACK" value="pack"/>
    <Define name="HELD" value="held"/>
    <Launch if="pieces > 1" call="weigh_pieces(scores, notes, lines, steps, stride, ways, pieces, 1 / @temperature)"
            global="items" local="@group" shared="16 * @group"/>
    <Launch call="softmax(scores, notes, chances, lines, steps, stride, ways, pieces, 1 / @temperature)"
            global="items" local="@group" shared="16 * @group"/>
  </Kernel>
  <Reference source="reference.py"/>
</Layer>
