kernel void rms_pool(
    global const INPUT0_TYPE* in,
    global OUTPUT_TYPE* out,
    int in_h, int in_w, int out_h, int out_w,
    int stride, float gain)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const long plane = get_global_id(2);
    if (x >= out_w || y >= out_h) return;

    in += (plane * in_h + y * stride) * in_w;
    in += x * stride;
    float sum = 0;
    for (int dy = 0; dy < WINDOW_Y; ++dy)
        for (int dx = 0; dx < WINDOW_X; ++dx) {
            const int i = dy * in_w + dx;
            const float v = INPUT0_LOAD(in, i);
            sum += v * v;
        }

    const float mean = sum / (WINDOW_X * WINDOW_Y);
    const long o = (plane * out_h + y) * out_w + x;
    OUTPUT_STORE(out, o, gain * sqrt(mean));
}
