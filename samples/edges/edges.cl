#define AT(x, y) INPUT0_LOAD(in, (y) * w + (x))

// The length of the gradient in one channel.
static float sobel(global const INPUT0_TYPE* in,
                   int x, int y, int h, int w)
{
    const int l = max(x - 1, 0), r = min(x + 1, w - 1);
    const int t = max(y - 1, 0), b = min(y + 1, h - 1);
    const float dx = AT(r, t) - AT(l, t)
              + 2 * (AT(r, y) - AT(l, y))
                  + (AT(r, b) - AT(l, b));
    const float dy = AT(l, b) - AT(l, t)
              + 2 * (AT(x, b) - AT(x, t))
                  + (AT(r, b) - AT(r, t));
    return sqrt(dx * dx + dy * dy) / 4;
}

static float paint(int style, float edge, float line,
                   float photo, float ink)
{
    if (style == 0) return fmin(edge, 1.0f) + photo / 8;
    const float paper = style == 1 ? 0.97f : photo;
    return paper * (1 - line) + ink * line;
}

kernel void edges(
    global const INPUT0_TYPE* in,
    global OUTPUT_TYPE* out,
    int h, int w, float strength, int style,
    float ink_r, float ink_g, float ink_b)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    const long plane = (long)h * w, i = y * w + x;
    in += get_global_id(2) * 3 * plane;
    out += get_global_id(2) * 3 * plane;

    const float r = strength * sobel(in, x, y, h, w);
    const float g = strength * sobel(in + plane, x, y, h, w);
    const float b = strength * sobel(in + 2 * plane, x, y, h, w);
    const float line = fmin((r + g + b) / 3, 1.0f);

#define PAINT(c, edge, ink) OUTPUT_STORE(out, c * plane + i, \
    paint(style, edge, line, INPUT0_LOAD(in, c * plane + i), ink))
    PAINT(0, r, ink_r);
    PAINT(1, g, ink_g);
    PAINT(2, b, ink_b);
}
