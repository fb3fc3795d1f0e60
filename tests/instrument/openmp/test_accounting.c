/* A team's accounts, from scripted events. Each thread has its own time, in nanoseconds, which the
 * clock gives while that thread acts. */
#include "support/unit.h"

#include "instrument/openmp/team.h"

#include <math.h>

enum { MOST = 4, US = 1000, MS = 1000 * US };

static struct team team;
static int size;
static int64_t times[MOST], *now;
static int64_t read_cost;
static char places[MOST_REGIONS + 100];

static int64_t read_clock(void)
{
    return *now += read_cost;
}

static struct timeline *on(int thread)
{
    now = &times[thread];
    return &team.timelines[thread];
}

static int start(void **state)
{
    (void)state;
    memset(&team, 0, sizeof team);
    times[0] = MS;
    read_cost = 0;
    (void)on(0);
    team_reset(&team, read_clock);
    return 0;
}

/* All threads but the first start `delay` late. */
static void fork_late(int place, int threads, int64_t delay)
{
    (void)on(0);
    team_fork(&team, &places[place]);
    size = threads;
    for (int thread = size - 1; thread >= 0; thread--) {
        times[thread] = times[0] + (thread > 0 ? delay : 0);
        const bool is_new = !on(thread)->clock;
        struct timeline *timeline = team_enter(&team, thread, size);
        if (is_new) /* it was seeded by its address */
            timeline->random = (uint32_t)thread + 1;
    }
}

static void fork_team(int place, int threads)
{
    fork_late(place, threads, 0);
}

/* A call that spends `length` in `state`, as a wrapper reports it. */
static void call(int thread, enum thread_state state, int64_t length)
{
    struct timeline *timeline = on(thread);
    const enum thread_state before = timeline->state;
    const uintptr_t site = 16 * ((uintptr_t)state + 1);
    timeline_switch(timeline, state, site);
    times[thread] += length;
    timeline_switch(timeline, before, site + 1);
}

static void arrive(int thread)
{
    if (on(thread)->state != STATE_BARRIER)
        timeline_arrive(on(thread));
}

/* The barrier opens `latency` after the last thread has come. */
static void gather(int64_t latency)
{
    int64_t last = 0;
    for (int thread = 0; thread < size; thread++) {
        arrive(thread);
        last = times[thread] > last ? times[thread] : last;
    }
    for (int thread = 0; thread < size; thread++)
        times[thread] = last + latency;
}

static void barrier(int64_t latency)
{
    gather(latency);
    for (int thread = size - 1; thread >= 0; thread--)
        team_pass_barrier(&team, on(thread));
}

static void join(int64_t latency)
{
    gather(latency);
    (void)on(0);
    team_join(&team);
}

/* In microseconds. */
static void check_within(int number, double work, double imbalance, double overhead, double margin)
{
    team_read_logs(&team);
    const struct region *region = &team.regions[number];
    const double got[] = {region->work / US, region->imbalance / US,
                          (region->capacity - region->work - region->imbalance) / US};
    REQUIRE(fabs(got[0] - work) <= margin && fabs(got[1] - imbalance) <= margin &&
                fabs(got[2] - overhead) <= margin,
            "work, imbalance and overhead are %.3f, %.3f and %.3f instead of %g, %g and %g", got[0],
            got[1], got[2], work, imbalance, overhead);
}

static void check(int number, double work, double imbalance, double overhead)
{
    check_within(number, work, imbalance, overhead, 1e-6);
}

/* ---- Exact accounts -------------------------------------------------------------------------- */

UNIT_TEST(waiting_for_the_slowest_is_imbalance)
{
    for (int i = 0; i < 2; i++) {
        times[0] += 70 * US;
        fork_team(0, 3);
        times[0] += 100 * US;
        times[1] += 400 * US;
        times[2] += 200 * US;
        join(10 * US);
    }
    check(0, 2 * 700, 2 * 500, 2 * 30);
    assert_int_equal(team.region_count, 1);
    assert_int_equal(team.regions->calls, 2);
    assert_int_equal(team.regions->duration, 2 * 410 * US);
    assert_int_equal(team.regions->before, 2 * 70 * US);
}

static void take_turns(int phases)
{
    fork_team(0, 2);
    for (int i = 0; i < phases; i++) {
        times[i % 2] += 300 * US;
        times[1 - i % 2] += 100 * US;
        barrier(2 * US);
    }
    join(0);
    check(0, phases * 400, phases * 200, phases * 4);
}

UNIT_TEST(the_slow_thread_may_change_at_each_barrier)
{
    take_turns(4);
}

UNIT_TEST(a_region_may_have_more_barriers_than_a_log)
{
    take_turns(3 * LOG_LENGTH + BATCH / 2);
}

/* Thread 0 also waits at the end, but only because the lock held thread 1 up. */
UNIT_TEST(waiting_for_a_lock_is_overhead)
{
    fork_team(0, 2);
    call(1, STATE_RUNTIME, 200 * US);
    times[0] += 200 * US;
    times[1] += 200 * US;
    join(0);
    check(0, 400, 0, 400);
}

UNIT_TEST(a_late_start_is_overhead)
{
    fork_late(0, 2, 50 * US);
    times[0] += 100 * US;
    times[1] += 300 * US;
    join(0);
    check(0, 400, 200, 100);
}

UNIT_TEST(tasks_at_a_barrier_are_work)
{
    fork_team(0, 2);
    times[0] += 100 * US;
    arrive(0);
    call(0, STATE_WORK, 100 * US);
    arrive(1);
    times[1] += 100 * US; /* until there are tasks */
    call(1, STATE_WORK, 200 * US);
    times[1] += 2 * US; /* to take the next */
    call(1, STATE_WORK, 200 * US);
    join(0);
    check(0, 600, 400, 4);
}

UNIT_TEST(a_long_taskwait_is_imbalance)
{
    fork_team(0, 2);
    arrive(1);
    call(1, STATE_WORK, 500 * US);
    times[0] += 100 * US;
    call(0, STATE_TASKWAIT, 400 * US);
    join(0);
    check(0, 600, 400, 0);
}

UNIT_TEST(a_lone_thread_needs_no_last_barrier)
{
    fork_team(0, 1);
    times[0] += 100 * US;
    team_join(&team);
    check(0, 100, 0, 0);
}

/* Thread N works for N + 1 times 100 microseconds. */
static void run_staircase(int place, int threads)
{
    fork_team(place, threads);
    for (int thread = 0; thread < threads; thread++)
        times[thread] += (thread + 1) * 100 * US;
    join(0);
}

UNIT_TEST(teams_may_differ_in_size)
{
    for (int i = 0; i < LOG_LENGTH; i++)
        for (int threads = 1; threads <= MOST; threads++)
            run_staircase(threads, threads);
    for (int n = 1; n <= MOST; n++)
        check(n - 1, LOG_LENGTH * 50 * n * (n + 1), LOG_LENGTH * 50 * n * (n - 1), 0);
}

UNIT_TEST(regions_beyond_the_table_are_pooled)
{
    const int pooled = (int)sizeof places - (MOST_REGIONS - 1);
    for (int round = 0; round < 2; round++)
        for (int place = 0; place < (int)sizeof places; place++)
            run_staircase(place, 2);
    assert_int_equal(team.region_count, MOST_REGIONS);
    for (int i = 0; i < MOST_REGIONS - 1; i++) {
        assert_ptr_equal(team.regions[i].place, &places[i]);
        check(i, 600, 200, 0);
    }
    assert_null(team.regions[MOST_REGIONS - 1].place);
    assert_int_equal(team.regions[MOST_REGIONS - 1].calls, 2 * pooled);
    check(MOST_REGIONS - 1, pooled * 600, pooled * 200, 0);
}

UNIT_TEST(a_reset_forgets_what_was_not_read_yet)
{
    run_staircase(0, 3);
    team_reset(&team, read_clock);
    run_staircase(1, 2);
    assert_int_equal(team.region_count, 1);
    check(0, 300, 100, 0);
}

/* The primary thread leaves the barrier before the other has logged anything. It may happen at any
 * point of a batch. */
UNIT_TEST(a_cancelled_region_does_not_disturb_the_next)
{
    for (int earlier = 0; earlier < BATCH; earlier++) {
        (void)start(NULL);
        for (int i = 0; i < earlier; i++)
            run_staircase(0, 1);
        fork_team(0, 2);
        arrive(0);
        team_pass_barrier(&team, on(0));
        times[1] += 900 * US;
        join(US);
        for (int i = 0; i < BATCH; i++)
            run_staircase(1, 2);
        check(1, BATCH * 300, BATCH * 100, 0);
    }
}

/* ---- Sampled accounts ------------------------------------------------------------------------ */

/* A call for a chunk, as its wrapper reports it. */
static void dispatch(int thread, enum thread_state state, int64_t length)
{
    struct timeline *timeline = on(thread);
    const bool is_reported = !timeline_skips(timeline, 1);
    if (is_reported)
        timeline_switch(timeline, state, 1);
    times[thread] += length;
    if (is_reported)
        timeline_follow(timeline, STATE_WORK);
}

/* Of each 200 nanoseconds on average, `inside` are in the runtime. Every eighth call and piece of
 * work are longer, which samples at fixed steps would always or never hit. */
static void check_frequent(void (*report)(int, enum thread_state, int64_t), int inside)
{
    enum { CALLS = 40000, REGIONS = 10 };
    (void)start(NULL);
    read_cost = 20;
    for (int region = 0; region < REGIONS; region++) {
        fork_team(0, 2);
        for (int i = 0; i < CALLS; i++)
            for (int thread = 0; thread < size; thread++) {
                report(thread, STATE_RUNTIME, inside * (i % 8 == 0 ? 9 : 1) / 2);
                times[thread] += (200 - inside) * (i % 8 == 3 ? 9 : 1) / 2;
            }
        join(0);
    }
    const double total = 2.0 * REGIONS * CALLS * 200 / US;
    check_within(0, total * (200 - inside) / 200, 0, total * inside / 200, 0.05 * total);
    assert_true(team.regions->capacity / US < 1.02 * total); /* the clock is seldom read */
    assert_true(fabs(team.regions->runtime_calls / (2.0 * REGIONS * CALLS) - 1) < 0.01);
}

UNIT_TEST(frequent_calls_are_sampled)
{
    for (int inside = 20; inside < 200; inside += 80)
        check_frequent(call, inside);
}

UNIT_TEST(frequent_chunks_are_sampled)
{
    for (int inside = 20; inside < 200; inside += 80)
        check_frequent(dispatch, inside);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(waiting_for_the_slowest_is_imbalance, start),
        cmocka_unit_test_setup(the_slow_thread_may_change_at_each_barrier, start),
        cmocka_unit_test_setup(a_region_may_have_more_barriers_than_a_log, start),
        cmocka_unit_test_setup(waiting_for_a_lock_is_overhead, start),
        cmocka_unit_test_setup(a_late_start_is_overhead, start),
        cmocka_unit_test_setup(tasks_at_a_barrier_are_work, start),
        cmocka_unit_test_setup(a_long_taskwait_is_imbalance, start),
        cmocka_unit_test_setup(a_lone_thread_needs_no_last_barrier, start),
        cmocka_unit_test_setup(teams_may_differ_in_size, start),
        cmocka_unit_test_setup(regions_beyond_the_table_are_pooled, start),
        cmocka_unit_test_setup(a_reset_forgets_what_was_not_read_yet, start),
        cmocka_unit_test(a_cancelled_region_does_not_disturb_the_next),
        cmocka_unit_test(frequent_calls_are_sampled),
        cmocka_unit_test(frequent_chunks_are_sampled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
