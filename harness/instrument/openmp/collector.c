/* Decides which regions are measured, and writes their records. */
#include "instrument/instrument.h"
#include "instrument/openmp/cpu_time.h"
#include "instrument/openmp/events.h"
#include "instrument/openmp/ompt.h"
#include "instrument/openmp/team.h"

_Thread_local struct openmp_thread openmp_thread;

static struct team team;

/* Every thread reads the first, so the second, which changes often, has its own cache line. */
static struct {
    _Alignas(CACHE_LINE) _Atomic(const char *) unseen;
    _Alignas(CACHE_LINE) atomic_bool is_team_taken;
} shared;

static const char several_teams[] = "several threads start parallel regions at once";

/* The fence keeps the program's next instructions from running in the shadow of the read. */
static int64_t read_clock(void)
{
    const int64_t now = instrument_nanoseconds();
#if defined(__x86_64__)
    __builtin_ia32_lfence();
#elif defined(__aarch64__)
    __asm__ volatile("isb" ::: "memory");
#endif
    return now;
}

void openmp_give_up(const char *reason)
{
    const char *none = NULL;
    (void)atomic_compare_exchange_strong(&shared.unseen, &none, reason);
}

static bool is_measuring(void)
{
    return instrument_is_on() && !atomic_load_explicit(&shared.unseen, memory_order_relaxed);
}

static bool take_team(const char *reason_if_taken)
{
    const bool was_taken = atomic_exchange(&shared.is_team_taken, true);
    if (was_taken)
        openmp_give_up(reason_if_taken);
    return !was_taken;
}

static void release_team(void)
{
    atomic_store_explicit(&shared.is_team_taken, false, memory_order_release);
}

/* ---- Events ---------------------------------------------------------------------------------- */

bool openmp_is_in_region(void)
{
    return openmp_thread.depth > 0;
}

bool openmp_fork(const void *place)
{
    if (openmp_thread.depth++ > 0) {
        (void)openmp_switch(STATE_RUNTIME, (uintptr_t)openmp_fork);
        return false;
    }
    openmp_thread.has_forked_team = is_measuring() && take_team(several_teams);
    if (openmp_thread.has_forked_team)
        team_fork(&team, place);
    return openmp_thread.has_forked_team;
}

void openmp_join(void)
{
    if (--openmp_thread.depth > 0) {
        (void)openmp_switch(STATE_WORK, (uintptr_t)openmp_join);
    } else if (openmp_thread.has_forked_team) {
        team_join(&team);
        openmp_thread.timeline = NULL;
        openmp_thread.has_forked_team = false;
        release_team();
    }
}

/* A worker cannot tell cheaply whose team it is in. If it is not the measured one, we give up, so
 * no harm comes of its writing on another thread's timeline. */
void openmp_enter(int number, int team_size)
{
    cpu_time_add_thread();
    if (number > 0)
        openmp_thread.depth = 1;
    if (openmp_thread.depth > 1) {
        if (team_size > 1)
            openmp_give_up("nested parallel regions start threads of their own");
        (void)openmp_switch(STATE_WORK, (uintptr_t)openmp_enter);
        return;
    }
    if (team_size > MOST_THREADS)
        openmp_give_up("a parallel region has more than 1024 threads");
    const bool is_member = is_measuring() && (number > 0 || openmp_thread.has_forked_team);
    openmp_thread.timeline = is_member ? team_enter(&team, number, team_size) : NULL;
}

/* The barriers of a nested region are not the team's. */
void openmp_arrive(void)
{
    if (openmp_thread.timeline && openmp_thread.depth == 1)
        timeline_arrive(openmp_thread.timeline);
    else
        (void)openmp_switch(STATE_RUNTIME, (uintptr_t)openmp_arrive);
}

void openmp_depart(void)
{
    if (openmp_thread.timeline && openmp_thread.depth == 1)
        team_pass_barrier(&team, openmp_thread.timeline);
    else
        (void)openmp_switch(STATE_WORK, (uintptr_t)openmp_depart);
}

/* ---- The window ------------------------------------------------------------------------------ */

static void begin(void)
{
    cpu_time_reset();
    atomic_store(&shared.unseen, NULL);
    if (take_team(several_teams)) {
        team_reset(&team, read_clock);
        release_team();
    }
}

static void write_region(const struct region *region)
{
    const double work = clamp(region->work, region->capacity);
    const double imbalance = clamp(region->imbalance, region->capacity - work);
    instrument_write(RECORD_REGION, NULL, region->place,
                     (struct record_numbers){{
                         [REGION_CALLS] = (double)region->calls,
                         [REGION_SECONDS] = 1e-9 * (double)region->duration,
                         [REGION_SECONDS_BEFORE] = 1e-9 * (double)region->before,
                         [REGION_WORK] = 1e-9 * work,
                         [REGION_IMBALANCE] = 1e-9 * imbalance,
                         [REGION_OVERHEAD] = 1e-9 * (region->capacity - work - imbalance),
                         [REGION_RUNTIME_CALLS] = region->runtime_calls,
                     }});
}

static void end(void)
{
    const bool has_team = take_team("the program ended inside a parallel region");
    const char *unseen = atomic_load(&shared.unseen);
    if (!unseen && team.region_count == 0)
        unseen = ompt_obstacle();
    if (unseen) {
        instrument_write(RECORD_UNSEEN, unseen, NULL, (struct record_numbers){{0}});
    } else {
        team_read_logs(&team);
        for (int i = 0; i < team.region_count; i++)
            write_region(&team.regions[i]);
    }
    if (has_team)
        release_team();
}

const struct collector openmp_collector = {begin, end};
