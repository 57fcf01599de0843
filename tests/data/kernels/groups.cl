#include "check.h"

int neighbour(local const int* cells, int lane) { return cells[(lane + 1) % 64]; }

// 96 x 4 work-items in groups of 32 x 2.
kernel void share(global int* verdict, global int* totals, local int* given)
{
    local int declared[64], count;
    local int* alias = declared;
    const int lane = get_local_id(1) * 32 + get_local_id(0);
    CHECK(get_work_dim() == 2 && get_global_size(0) == 96 && get_num_groups(0) == 3 && get_num_groups(2) == 1);
    CHECK(get_local_size(1) == 2 && get_global_id(1) == get_group_id(1) * 2 + get_local_id(1));

    if (lane == 0) count = 0;
    alias[lane] = lane;
    given[lane] = 2 * lane;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    CHECK(count == 64 && declared[63 - lane] == 63 - lane && neighbour(given, lane) == (lane + 1) % 64 * 2);

    atomic_add(totals, 2);
    atomic_sub(totals + 1, 1);
    atomic_max(totals + 2, lane);
    atomic_min(totals + 3, -lane);
    atomic_or((volatile global uint*)totals + 4, 1u << lane % 8);
    atomic_dec(totals + 5);
    if (atomic_cmpxchg(totals + 6, 0, 9) == 0) atomic_inc(totals + 7);
}

// Launched twice, so each launch must see its own sizes.
kernel void sizes(global int* verdict, int across, int down)
{
    CHECK(get_global_size(0) == across && get_global_size(1) == down && get_global_id(0) < across);
    CHECK(get_num_groups(0) * get_local_size(0) == across);
}

kernel void finish(global int* verdict, global const int* totals)
{
    CHECK(totals[0] == 768 && totals[1] == -384 && totals[2] == 63 && totals[3] == -63);
    CHECK(totals[4] == 255 && totals[5] == -384 && totals[6] == 9 && totals[7] == 1);
    PASSED;
}
