#include "../common/map.h"

// NaN stays. Where the bounds cross, the highest wins. An absent bound is the type's lowest or highest finite value.
kernel void clip_between(global const UNIT_TYPE* restrict in, BOUNDS_PARAMETERS, global UNIT_TYPE* restrict out,
                         long count, int has_low, int has_high)
{
    const UNIT_VALUE_TYPE low = has_low ? UNIT_LOAD(BOUNDS_AT(0), 0) : (UNIT_VALUE_TYPE)UNIT_VAL_MIN;
    const UNIT_VALUE_TYPE high = has_high ? UNIT_LOAD(BOUNDS_AT(BOUNDS_COUNT - 1), 0) : (UNIT_VALUE_TYPE)UNIT_VAL_MAX;
#define RAISED(x) (x < low ? low : x)
    MAP(in, out, count, RAISED(x) > high ? high : RAISED(x));
}
