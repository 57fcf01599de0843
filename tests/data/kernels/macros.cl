#include "check.h"
#define JOIN(a, b) a##b

// `one` is an index that the compiler cannot know.
kernel void run(global int* verdict, int one)
{
    CHECK(1-NEGATIVE == 4 && YES == 1 && WIDE / 5 == 1000000000 && FROM_FLAG == 7);
    CHECK(TENTH == 0.1f && sizeof(TENTH) == 4 && 1 / WHOLE == 0.5f && TINY == 1e-30f);
    CHECK(ENDLESS < -3e38f && isnan(NO_NUMBER));
    CHECK(sizeof(WORD) == 4 && WORD[one] == '?' && WORD[2] == '\\');
    CHECK(PADS_SIZE == 3 && PADS[one] == -5 && GAINS[one] == 0.5f);
    CHECK(WINDOW_SIZE_X == 3 && WINDOW_SIZE_Y == 2 && WINDOW_SIZE_Z == 1);
    CHECK(SHAPE_BATCH_NUM == 2 && SHAPE_FEATURE_NUM == 3 && SHAPE_SIZE_Y == 4 && SHAPE_SIZE_X == 5);

    CHECK(INPUT0_BATCH_NUM == 2 && INPUT0_FEATURE_NUM == 3 && INPUT0_SIZE_Y == 4 && JOIN(INPUT0, _SIZE_X) == 5);
    CHECK(INPUT0_BATCH_PITCH == 80 && INPUT0_FEATURE_PITCH == 1 && INPUT0_Y_PITCH == 20 && INPUT0_X_PITCH == 4);
    CHECK(INPUT0_PAD_BEFORE_SIZE_X == 0 && INPUT0_PAD_AFTER_FEATURE_NUM == 1 && INPUT0_PAD_AFTER_SIZE_Y == 0);
    CHECK(INPUT0_OFFSET == 0 && INPUT0_LENGTH == 120 && INPUT0_DIMS == 4);
    CHECK(INPUT0_SIZES[0] == 3 && INPUT0_SIZES[one] == 5 && INPUT0_SIZES[7] == 1 && INPUT0_PITCHES[one] == 4);
    CHECK(INPUT0_LAYOUT_BYXF && !INPUT0_LAYOUT_BFYX && INPUT1_LAYOUT_BFYX);
    CHECK(sizeof(INPUT1_TYPE) == 1 && INPUT1_DIMS == 1 && TO_INPUT1_TYPE(one + 1.5f) == 2);
    CHECK(OUTPUT_LENGTH == OUTPUT0_LENGTH && OUTPUT1_DIMS == 0 && OUTPUT1_LENGTH == 1 && sizeof(OUTPUT1_TYPE) == 2);
    CHECK(FILTER_OFM_NUM == 6 && FILTER_IFM_NUM == 3 && FILTER_OFM_PITCH == 6 && FILTER_IFM_PITCH == 2);
#if !defined(FP16_SUPPORTED) || !defined(FP64_SUPPORTED) || INPUT0_SIZE_X != 5
    CHECK(0);
#endif

    int turn = 2, sum = 0;
    LOOP(3, turn, sum += turn);
    CHECK(turn == 5 && sum == 9);
    PASSED;
}
