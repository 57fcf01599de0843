kernel void julia(
    global OUTPUT_TYPE* out, int h, int w,
    float cx, float cy, float zoom, int steps, float hue)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;

    float2 z = (float2)(2 * x - w, 2 * y - h) / (h * zoom);
    int n = 0;
    for (; n < steps && dot(z, z) < 256; ++n)
        z = (float2)(z.x * z.x - z.y * z.y + cx,
                     2 * z.x * z.y + cy);

    // A fractional count hides the bands between steps.
    const float escape = log2(log2(fmax(dot(z, z), 2.0f)));
    const float t = sqrt(fmax(n + 1 - escape, 0.0f) / 200);
    const float3 phase = (float3)(0.0f, 0.1f, 0.2f) + hue;
    float3 rgb = 0.5f + 0.5f * cos(2 * M_PI_F * (phase + 1.3f * t));
    rgb *= n < steps ? fmin(3.5f * t, 1.0f) : 0.0f;

    const int i = y * w + x;
    OUTPUT_STORE(out, i, rgb.x);
    OUTPUT_STORE(out, i + h * w, rgb.y);
    OUTPUT_STORE(out, i + 2 * h * w, rgb.z);
}
