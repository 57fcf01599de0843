#pragma once

#include <string_view>

namespace ls {

inline constexpr std::string_view scaleLayer = R"xml(<Layer name="Scale" types="f32,f16">
  <Input shape="1,3,6,8" fill="0.25"/>
  <Parameter name="stride" value="2"/>
  <Option name="gain" value="1" min="0" max="4" legend="Brightness"/>
  <Let name="rows" value="(in.h - 1) / stride + 1"/>
  <Output dim="in.shape"/>
  <Kernel source="kernel.cl">
    <Launch call="scale(in, out, out.size, @gain)" global="out.size" local="32"/>
  </Kernel>
</Layer>
)xml";

inline constexpr std::string_view scaleKernel =
    R"(kernel void scale(global const INPUT0_TYPE* in, global OUTPUT_TYPE* out, int n, float gain) {
    const int i = get_global_id(0);
    if (i >= n) return;
    OUTPUT_STORE(out, i, gain * INPUT0_LOAD(in, i));
}
)";

} // namespace ls
