/* The union of intervals, against marking every tick. */
#include "support/unit.h"

#include "base/random.h"
#include "instrument/cuda/intervals.h"

#include <math.h>

enum { GAP = 10, MOST = 3 * UNION_CAPACITY, SPAN = GAP * MOST };

static struct interval_union set;
static bool is_busy[2 * SPAN];
static size_t busy_ticks;

static void clear(void)
{
    union_clear(&set);
    memset(is_busy, 0, sizeof is_busy);
    busy_ticks = 0;
}

static void add(size_t start, size_t length)
{
    union_add(&set, (struct interval){start, start + length});
    for (size_t tick = start; tick < start + length; tick++) {
        busy_ticks += !is_busy[tick];
        is_busy[tick] = true;
    }
}

/* Each is out of place by up to `disorder` others. */
static void add_random(uint64_t seed, size_t count, size_t disorder, size_t longest)
{
    struct random random = {seed};
    for (size_t i = 0; i < count; i++) {
        const size_t start = GAP * i + random_below(&random, GAP * disorder);
        add(start, random_below(&random, longest + 1));
    }
}

UNIT_TEST(intervals_in_rough_order_are_exact)
{
    static const size_t trials[][3] = {
        {0, 1, 1},    {1, 1, 9},         {100, 100, 30},        {1000, 10, 5},
        {MOST, 1, 5}, {MOST, 50000, 10}, {MOST, MOST / 2, 100},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(trials); i++) {
        clear();
        add_random(i, trials[i][0], trials[i][1], trials[i][2]);
        assert_int_equal(union_length(&set), busy_ticks);
        assert_true(set.guessed_length == 0);
    }
}

UNIT_TEST(a_late_interval_that_covers_all_is_exact)
{
    clear();
    add_random(1, MOST, 1, 5);
    add(0, SPAN + 100);
    assert_true(fabs(union_length(&set) - (SPAN + 100)) < 1e-3);
}

UNIT_TEST(a_late_stream_is_estimated)
{
    clear();
    add_random(1, MOST, 1, 8);
    add_random(2, MOST, 1, 4);
    assert_true(set.guessed_length > 0);
    assert_true(fabs(union_length(&set) / (double)busy_ticks - 1) < 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_in_rough_order_are_exact),
        cmocka_unit_test(a_late_interval_that_covers_all_is_exact),
        cmocka_unit_test(a_late_stream_is_estimated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
