/* From the records of a run to its profile. */
#include "runner/profile/accounting.h"
#include "support/dice.h"
#include "support/unit.h"

#include <math.h>

/* Records are written with | for a tab. Each process lives from 0 to 10. */
#define PROCESS(cpu, openmp_cpu) "process|host||0|0|10|" #cpu "|" #openmp_cpu "\n"

static struct arena arena;
static struct symbols symbols;
static struct speedup_error error;

static int release(void **state __attribute__((unused)))
{
    arena_free(&arena);
    symbols_free(&symbols);
    symbols = (struct symbols){0};
    return 0;
}

static bool parse(const char *file, struct process_records *process)
{
    char *text = arena_copy(&arena, file, &error);
    ASSERT_OK(text, error);
    for (char *bar = text; (bar = strchr(bar, '|'));)
        *bar = '\t';
    return records_parse(&arena, text, "file", process, &error);
}

/* Of `runs` that took 10 s together. `files` ends with NULL. */
static struct profile settle_runs(int processors, int runs, const char *const *files)
{
    struct process_records processes[4];
    struct profiled_run run = {processes, 0, processors, runs};
    for (; files[run.count]; run.count++)
        ASSERT_OK(parse(files[run.count], &processes[run.count]), error);
    struct profile profile = {.seconds = 10.0 / runs};
    ASSERT_OK(symbols_resolve(&symbols, processes, run.count, &error) &&
                  accounting_settle(&arena, &run, &symbols, &profile, &error),
              error);
    return profile;
}

#define SETTLE(processors, ...) settle_runs(processors, 1, (const char *const[]){__VA_ARGS__, NULL})

static void assert_near(double given, double expected)
{
    REQUIRE(fabs(given - expected) < 1e-9, "%g instead of %g", given, expected);
}

static void assert_spent(struct profile profile, double work, double serial, double imbalance,
                         double overhead)
{
    assert_string_equal(profile.reason, "");
    assert_near(profile.spent[ACTIVITY_WORK], work);
    assert_near(profile.spent[ACTIVITY_SERIAL], serial);
    assert_near(profile.spent[ACTIVITY_IMBALANCE] + profile.spent[ACTIVITY_COMMUNICATION],
                imbalance);
    assert_near(profile.spent[ACTIVITY_OVERHEAD], overhead);
}

static void assert_unseen(struct profile profile, const char *reason)
{
    REQUIRE(profile.reason, "there is no reason");
    ASSERT_CONTAINS(profile.reason, reason);
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        assert_true(isnan(profile.spent[i]));
}

UNIT_TEST(outside_regions_one_processor_works)
{
    const struct profile profile =
        SETTLE(4, "region||/no/solver|16|5|6|3|18|5|1\n" PROCESS(28, 28));
    assert_spent(profile, 18 + 4, 3 * 4, 5, 1);
    assert_int_equal(profile.site_count, 1);
    assert_string_equal(profile.sites->name, "solver+0x10");
    assert_near(profile.sites->calls, 5);
    assert_near(profile.sites->spent[ACTIVITY_SERIAL], 3 * 3);
}

UNIT_TEST(a_small_team_leaves_processors_waiting_and_a_team_of_one_is_serial)
{
    assert_spent(SETTLE(4, "region|||0|1|10|0|20\n" PROCESS(20, 20)), 20, 0, 20, 0);
    assert_spent(SETTLE(4, "region|||0|1|10|0|10\n" PROCESS(10, 10)), 10, 30, 0, 0);
}

UNIT_TEST(programs_that_follow_each_other_add_up_and_so_do_their_sites)
{
    const struct profile profile =
        SETTLE(2, "region||/no/a|16|1|2|0|3|1\nprocess|host||0|0|4|4|4\n",
               "region||/no/a|16|2|5|0|8|2\nprocess|host||0|4|10|10|10\n", PROCESS(0, 0));
    assert_spent(profile, 11 + 3, 3, 3, 0);
    assert_int_equal(profile.site_count, 1);
    assert_near(profile.sites->seconds, 7);
}

UNIT_TEST(several_windows_give_their_mean)
{
    const char *window = "region|||0|3|4|0|6|2\nprocess|host||0|0|5|8|8\n";
    const struct profile profile = settle_runs(2, 2, (const char *const[]){window, window, NULL});
    assert_spent(profile, 6 + 1, 1, 2, 0);
    assert_near(profile.sites->calls, 3);
}

UNIT_TEST(a_rank_holds_up_all_its_threads_and_its_start_is_serial)
{
    const struct profile profile =
        SETTLE(4, "region|||0|1|7|0|14\nrank|||0|0|2|8\n" PROCESS(16, 16),
               "region|||0|1|4|0|8\nmpi|MPI_Recv|/no/a|32|6|3|1\nrank|||0|1|2|8\n" PROCESS(16, 16),
               PROCESS(5, 1) /* the launcher */);
    assert_spent(profile, 14 + 1 + 7 + 1, 1 + 1 + 4 * 2, 2 * 3 + 1, 0);
    assert_string_equal(profile.sites[1].name, "MPI_Recv in a+0x20");
    assert_near(profile.sites[1].calls, 3);
}

UNIT_TEST(what_the_lanes_do_not_describe_is_not_a_zero)
{
    const char *team = "region|||0|1|10|0|20\n" PROCESS(20, 20);
    const char *rank = "rank|||0|0|2|8\n" PROCESS(8, 8);
    assert_unseen(settle_runs(2, 1, (const char *const[]){NULL}), "linked statically");
    assert_unseen(SETTLE(2, PROCESS(20, 10)), "no OpenMP region");
    assert_unseen(SETTLE(2, "region|||0|1|1|0|2\n" PROCESS(20, 11)), "other than OpenMP's");
    assert_unseen(SETTLE(4, team, team), "at the same time");
    assert_unseen(SETTLE(2, "region|||0|1|10|0|40\n" PROCESS(20, 20)), "more threads");
    assert_unseen(SETTLE(2, rank), "some ranks");
    assert_unseen(SETTLE(2, team, "unseen|a reason||0\n" PROCESS(0, 0)), "a reason");
}

UNIT_TEST(one_processor_that_is_not_seen_is_working)
{
    assert_spent(SETTLE(1, PROCESS(3, 3)), 10, 0, 0, 0);
}

UNIT_TEST(a_kernel_has_a_site_for_each_shape)
{
    struct profile profile =
        SETTLE(0, "kernel|step||0|3|2|0|64|256|32\nkernel|step||0|1|4|0|8|256|32\n"
                  "copy|host to device||0|2|1|4096\ngpu|||0|5|1\n" PROCESS(9, 9));
    assert_unseen(profile, "");
    assert_near(profile.kernel_seconds, 5);
    assert_near(profile.copy_seconds, 1);
    assert_int_equal(profile.site_count, 3);
    assert_near(profile.sites[1].blocks, 8);
    assert_near(profile.sites[2].bytes, 4096);

    profile = SETTLE(0, PROCESS(9, 9));
    assert_unseen(profile, "no use of CUDA");
    assert_true(isnan(profile.kernel_seconds));
}

UNIT_TEST(whatever_the_regions_the_shares_add_up)
{
    for (struct dice dice = {.seed = 1}; dice.stream < 200; dice.stream++) {
        const int processors = roll(&dice, 2, 64);
        struct buffer file = {0};
        for (int region = roll(&dice, 1, 5); region > 0; region--) {
            const double seconds = roll(&dice, 1, 200) / 100.0;
            const double covered = seconds * roll(&dice, 1, processors);
            const double work = covered * roll(&dice, 0, 8) / 8;
            buffer_format(&file, "region|||0|1|%.17g|0|%.17g|%.17g|%.17g\n", seconds, work,
                          (covered - work) / 4, (covered - work) * 3 / 4);
        }
        buffer_add(&file, PROCESS(1, 1));
        const struct profile profile = SETTLE(processors, buffer_text(&file));
        double sum = 0;
        for (int i = 0; i < ACTIVITY_COUNT; i++) {
            assert_true(profile.spent[i] >= 0);
            sum += profile.spent[i];
        }
        assert_near(sum, 10.0 * processors);

        /* A process that is killed as it writes leaves no profile that passes for whole. */
        struct process_records cut;
        buffer_truncate(&file, (size_t)roll(&dice, 0, (int)file.length - 1));
        assert_false(parse(buffer_text(&file), &cut));
        buffer_free(&file);
    }
}

UNIT_TEST(damaged_records_are_refused_by_line)
{
    static const char *const damaged[][2] = {
        {PROCESS(1, 1) "regoin|||0\n", "file:2: unknown record 'regoin'"},
        {"region||\n", "file:1: the fourth field"},
        {"region|||0|1|nan\n", "file:1: field 6"},
        {"region|||0|1|2|3|4|5|6|7|8|9|1|2|3|4|5|6|7|8|9\n", "file:1: field"},
    };
    struct process_records process;
    for (size_t i = 0; i < SPEEDUP_COUNT(damaged); i++) {
        assert_false(parse(damaged[i][0], &process));
        ASSERT_CONTAINS(error.message, damaged[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outside_regions_one_processor_works),
        cmocka_unit_test(a_small_team_leaves_processors_waiting_and_a_team_of_one_is_serial),
        cmocka_unit_test(programs_that_follow_each_other_add_up_and_so_do_their_sites),
        cmocka_unit_test(several_windows_give_their_mean),
        cmocka_unit_test(a_rank_holds_up_all_its_threads_and_its_start_is_serial),
        cmocka_unit_test(what_the_lanes_do_not_describe_is_not_a_zero),
        cmocka_unit_test(one_processor_that_is_not_seen_is_working),
        cmocka_unit_test(a_kernel_has_a_site_for_each_shape),
        cmocka_unit_test(whatever_the_regions_the_shares_add_up),
        cmocka_unit_test(damaged_records_are_refused_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
