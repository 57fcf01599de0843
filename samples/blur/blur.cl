// The blur grows with the distance from the focus.
static float sigma_at(int y, int h, float sigma,
                      float band, float focus)
{
    if (band == 0) return sigma;
    const float away = fabs((y + 0.5f) / h - focus);
    return sigma * clamp(4 * (away - band / 2), 0.0f, 1.0f);
}

// A weighted mean of the cells around `at` in a line of
// `length` cells. Each weight follows from the last by
// two products, which saves an exp for every tap. Less
// TAIL, the weights fade to zero at three sigmas.
#define TAIL 0.011109f
#define BLUR(LOAD, line, at, length, step)              \
    const float s = sigma_at(y, h, sigma, band, focus); \
    const float q = exp(-0.5f / fmax(s * s, 1e-3f));    \
    float total = 1 - TAIL;                             \
    float sum = total * LOAD(line, at * step);          \
    float weight = 1, ratio = q;                        \
    for (int d = 1; d <= 3 * s; ++d) {                  \
        const int a = max(at - d, 0) * step;            \
        const int b = min(at + d, length - 1) * step;   \
        weight *= ratio;                                \
        ratio *= q * q;                                 \
        sum += (weight - TAIL) *                        \
               (LOAD(line, a) + LOAD(line, b));         \
        total += 2 * (weight - TAIL);                   \
    }

#define FLOAT_LOAD(p, i) (p)[i]

kernel void blur_rows(
    global const INPUT0_TYPE* in, global float* out,
    int h, int w, float sigma, float band, float focus)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    const long row = (get_global_id(2) * h + y) * w;
    BLUR(INPUT0_LOAD, in + row, x, w, 1)
    out[row + x] = sum / total;
}

kernel void blur_columns(
    global const float* in, global OUTPUT_TYPE* out,
    int h, int w, float sigma, float band, float focus)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    const long column = get_global_id(2) * h * w + x;
    BLUR(FLOAT_LOAD, in + column, y, h, w)
    OUTPUT_STORE(out, column + y * w, sum / total);
}
