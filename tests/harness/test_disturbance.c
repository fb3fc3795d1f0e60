#include "schedule/disturbance.h"
#include "support/dice.h"
#include "support/unit.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

UNIT_TEST(any_counts_are_read_back_and_a_short_line_is_refused)
{
    const double rate = (double)sysconf(_SC_CLK_TCK);
    for (uint64_t trial = 0; trial < 200; trial++) {
        struct dice dice = {.seed = 5, .stream = trial};
        const int user = roll(&dice, 0, 1 << 30);
        const int system = roll(&dice, 0, 99);
        const int stolen = roll(&dice, 0, 1 << 30);
        char line[128];
        const int before_steal =
            snprintf(line, sizeof line, "cpu  %d 1 %d 77 88 2 3 ", user, system);
        struct cpu_seconds read;
        assert_false(steal_parse(line, &read));
        (void)snprintf(line + before_steal, sizeof line - (size_t)before_steal, "%d%s", stolen,
                       one_in(&dice, 2) ? " 0 0\n" : "\n");
        assert_true(steal_parse(line, &read));
        assert_true(read.worked == (user + system + 6) / rate && read.stolen == stolen / rate);
    }
}

/* Of samples of 20 ms, in counts that are rounded down as Linux does. */
static int count_disturbed(struct steal_spell *disturbance, struct cpu_seconds *total, int samples,
                           double stolen_share)
{
    int count = 0;
    for (int i = 0; i < samples; i++) {
        total->worked += 0.02 * (1 - stolen_share);
        total->stolen += 0.02 * stolen_share;
        count += disturbance_observe(disturbance,
                                     (struct cpu_seconds){floor(100 * total->worked) / 100,
                                                          floor(100 * total->stolen) / 100});
    }
    return count;
}

UNIT_TEST(a_spell_is_noticed_soon_and_ends_soon)
{
    struct steal_spell disturbance = {0};
    struct cpu_seconds total = {1e5, 1e4};
    assert_int_equal(count_disturbed(&disturbance, &total, 5000, 0.03), 0);
    assert_in_range(count_disturbed(&disturbance, &total, 1000, 0.3), 995, 1000);
    assert_in_range(count_disturbed(&disturbance, &total, 1000, 0), 40, 55);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_counts_are_read_back_and_a_short_line_is_refused),
        cmocka_unit_test(a_spell_is_noticed_soon_and_ends_soon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
