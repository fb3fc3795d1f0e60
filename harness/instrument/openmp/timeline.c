#include "instrument/openmp/timeline.h"

#include <string.h>

/* Times are in nanoseconds. */
enum {
    LONGEST_PERIOD = 1024,
    ESTIMATE_MEMORY = 4000000, /* of untimed intervals: enough for a hundred samples */
    QUEUE_TURN = 2000,         /* what a thread may need to take a task from a busy queue */
};

/* ---- Sampling -------------------------------------------------------------------------------- */

static struct untimed_estimate *estimate_of(struct timeline *timeline)
{
    return &timeline->estimates[timeline->estimate];
}

/* The cost of a read varies with the CPU's frequency, so it is followed as a moving average. */
static int64_t read_and_calibrate(struct timeline *timeline)
{
    const int64_t first = timeline->clock->read();
    const int64_t second = timeline->clock->read();
    const double cost = at_most((double)(second - first), 2 * timeline->clock_cost + 20);
    timeline->clock_cost += (cost - timeline->clock_cost) / 32;
    return timeline->clock->read();
}

/* The period at most doubles, so a short burst of calls cannot hide the slow ones after it. The
 * skip is random, so it cannot fall in step with the program. */
static void plan_next_sample(struct timeline *timeline, struct site_sampler *sampler, int64_t now)
{
    const double calls_per_gap =
        (sampler->skipped + 1.0) * SAMPLE_GAP / (double)(now - sampler->sampled_at + 1);
    sampler->period =
        (int16_t)clamp(calls_per_gap, at_most(2 * sampler->period + 1, LONGEST_PERIOD));
    timeline->random = timeline->random * 1664525 + 1013904223;
    sampler->skipped = (int16_t)((int)(timeline->random >> 16) * 2 * sampler->period >> 16);
    sampler->countdown = sampler->skipped;
    sampler->sampled_at = now;
}

/* Samples seldom catch a rare long interval, such as the wait of a thread that starves at a lock.
 * The other threads' readings of the clock show those. */
static void share_clock(struct timeline *timeline, int64_t now)
{
    const int64_t recent = atomic_load_explicit(&timeline->clock->recent, memory_order_relaxed);
    const int64_t began = timeline->recent > timeline->since ? timeline->recent : timeline->since;
    if (!timeline->is_timed && recent - began > SAMPLE_GAP)
        estimate_of(timeline)->spent[timeline->state] += (double)(recent - began - SAMPLE_GAP);
    timeline->recent = recent;
    if (now - recent > SAMPLE_GAP / 2)
        atomic_store_explicit(&timeline->clock->recent, now, memory_order_relaxed);
}

static void end_interval(struct timeline *timeline, int64_t now)
{
    const double length = (double)(now - timeline->since) - timeline->clock_cost;
    timeline->since = now;
    if (!timeline->is_timed) {
        timeline->untimed += length;
        return;
    }
    enum thread_state state = timeline->state;
    if (state >= STATE_TASKWAIT)
        state = length < QUEUE_TURN * timeline->team_size ? STATE_RUNTIME : STATE_TASKWAIT;
    timeline->spent[state] += length;
    if (timeline->weight > 0)
        estimate_of(timeline)->spent[state] +=
            timeline->weight * (state == STATE_WORK ? at_most(length, SAMPLE_GAP) : length);
    timeline->weight = 0;
}

/* The samples give two upper bounds on the time that was not work. Those of the runtime give one,
 * since a timed atomic neither overlaps with the work around it nor keeps its cache line. Those of
 * the work give the other, since they miss its rare long stretches. */
static void divide_untimed(struct timeline *timeline, struct untimed_estimate *estimate)
{
    estimate->untimed += timeline->untimed;
    const double sampled = estimate->spent[STATE_RUNTIME] + estimate->spent[STATE_TASKWAIT];
    const double bound = at_most(sampled, estimate->untimed - estimate->spent[STATE_WORK]);
    const double lost = timeline->untimed * clamp(bound / estimate->untimed, 1);
    timeline->spent[STATE_WORK] += timeline->untimed - lost;
    if (lost > 0)
        timeline->spent[STATE_TASKWAIT] +=
            lost * clamp(estimate->spent[STATE_TASKWAIT] / sampled, 1);
    timeline->untimed = 0;

    const double kept = at_most(ESTIMATE_MEMORY / estimate->untimed, 1);
    estimate->untimed *= kept;
    for (int state = 0; state < STATE_COUNT; state++)
        estimate->spent[state] *= kept;
}

/* ---- Phases ---------------------------------------------------------------------------------- */

static void log_phase(struct timeline *timeline)
{
    if (timeline->untimed > 0)
        divide_untimed(timeline, estimate_of(timeline));
    const unsigned logged = atomic_load_explicit(&timeline->logged, memory_order_relaxed);
    timeline->log[(logged - 1) % LOG_LENGTH] = (struct phase){
        .arrival = (timeline->since & ~INT64_C(1)) | timeline->is_first_phase,
        .work = (float)timeline->spent[STATE_WORK],
        .idle = (float)timeline->spent[STATE_TASKWAIT],
        .runtime_calls = (float)timeline->runtime_calls,
    };
}

/* A barrier's intervals are always timed, since any of them may be the long last one. */
void timeline_time(struct timeline *timeline, enum thread_state state, struct site_sampler *sampler)
{
    const int64_t now = timeline->clock->read();
    const bool is_at_barrier = state == STATE_BARRIER || timeline->state == STATE_BARRIER;
    if (!is_at_barrier)
        share_clock(timeline, now);
    end_interval(timeline, now);
    timeline->state = state;
    timeline->is_timed = is_at_barrier || sampler->countdown <= 0;
    if (state == STATE_BARRIER)
        log_phase(timeline);
    if (is_at_barrier)
        return;
    if (!timeline->estimate)
        timeline->estimate = 1 + (int)(sampler - timeline->samplers) % ESTIMATE_COUNT;
    if (sampler->countdown-- > 0)
        return;
    timeline->weight = sampler->skipped;
    timeline->runtime_calls += state == STATE_RUNTIME ? sampler->skipped + 1 : 0;
    plan_next_sample(timeline, sampler, now);
    if (timeline->weight > 0)
        timeline->since = read_and_calibrate(timeline);
}

void timeline_follow(struct timeline *timeline, enum thread_state state)
{
    const int weight = timeline->weight;
    if (timeline->is_timed)
        end_interval(timeline, timeline->clock->read());
    timeline->state = state;
    timeline->weight = weight;
    if (!timeline->is_timed) /* calls go unreported now, so silence is no sign of a long interval */
        timeline->recent = INT64_MAX;
    if (weight > 0)
        timeline->since = timeline->clock->read();
}

static void start_phase(struct timeline *timeline, bool is_first)
{
    memset(timeline->spent, 0, sizeof timeline->spent);
    timeline->untimed = timeline->runtime_calls = 0;
    timeline->estimate = 0;
    timeline->is_first_phase = is_first;
    timeline->state = STATE_WORK;
    timeline->is_timed = true;
    timeline->weight = 0;
    timeline->since = timeline->clock->read();
}

void timeline_start(struct timeline *timeline, struct clock *clock, int team_size)
{
    if (!timeline->clock) {
        timeline->clock = clock;
        timeline->random = hash_address((uintptr_t)timeline, 32);
        for (int i = 0; i < 100; i++)
            (void)read_and_calibrate(timeline);
    }
    timeline->team_size = team_size;
    start_phase(timeline, true);
}

/* The barrier itself makes the entry visible to the thread that reads it. */
void timeline_arrive(struct timeline *timeline)
{
    const unsigned logged = atomic_load_explicit(&timeline->logged, memory_order_relaxed);
    atomic_store_explicit(&timeline->logged, logged + 1, memory_order_relaxed);
    timeline_time(timeline, STATE_BARRIER, timeline->samplers);
}

void timeline_depart(struct timeline *timeline)
{
    start_phase(timeline, false);
}
