// The end of both kernels: writes the input at (u, v) to the output at (x, y), in every plane.
const int left = (int)u, right = min(left + 1, w - 1);
const int top = (int)v * w, bottom = min((int)v + 1, h - 1) * w;
const float across = u - left, down = v - (int)v;
for (int plane = 0; plane < planes; ++plane, in += h * w, out += h * w) {
    const float upper = INPUT0_LOAD(in, top + left) * (1 - across) + INPUT0_LOAD(in, top + right) * across;
    const float lower = INPUT0_LOAD(in, bottom + left) * (1 - across) + INPUT0_LOAD(in, bottom + right) * across;
    OUTPUT_STORE(out, y * w + x, upper * (1 - down) + lower * down);
}
