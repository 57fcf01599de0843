__global__ void swirl(
    const INPUT0_TYPE* in, OUTPUT_TYPE* out,
    int planes, int h, int w,
    float cx, float cy, float radius, float twist)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;

    const float dx = x - cx, dy = y - cy;
    const float near = __saturatef(1 - hypotf(dx, dy) / radius);
    float s, c;
    sincosf(twist * near * near, &s, &c);
    const float u = fminf(fmaxf(cx + c * dx - s * dy, 0), w - 1);
    const float v = fminf(fmaxf(cy + s * dx + c * dy, 0), h - 1);

#include "bilinear.h"
}
