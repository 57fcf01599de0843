kernel void swirl(
    global const INPUT0_TYPE* in, global OUTPUT_TYPE* out,
    int planes, int h, int w,
    float cx, float cy, float radius, float twist)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;

    const float dx = x - cx, dy = y - cy;
    const float near = fmax(1 - sqrt(dx * dx + dy * dy) / radius, 0.0f);
    const float s = sin(twist * near * near);
    const float c = cos(twist * near * near);
    const float u = clamp(cx + c * dx - s * dy, 0.0f, w - 1.0f);
    const float v = clamp(cy + s * dx + c * dy, 0.0f, h - 1.0f);

#include "bilinear.h"
}
