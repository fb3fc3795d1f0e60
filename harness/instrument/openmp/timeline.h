/* Where the time of one thread of a team goes, from each barrier to the next.
 *
 * The thread says when it changes state. Two clock reads would dwarf a call of 10 ns, so at a call
 * site that is passed often only a random sample of the intervals is timed. */
#ifndef INSTRUMENT_OPENMP_TIMELINE_H
#define INSTRUMENT_OPENMP_TIMELINE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A team's clock, in nanoseconds. Threads leave their readings in `recent`, where one load shows
 * another thread that much time has passed. */
struct clock {
    int64_t (*read)(void);
    _Atomic int64_t recent;
};

enum thread_state {
    STATE_WORK,
    STATE_RUNTIME,
    STATE_TASKWAIT, /* or any other wait for work that not all the team takes part in */
    STATE_BARRIER,
    STATE_COUNT,
};

enum { SAMPLER_BITS = 8, ESTIMATE_COUNT = 64, LOG_LENGTH = 256, CACHE_LINE = 128 };

/* Nanoseconds between the samples of one call site, which then cost it about 0.5%. */
enum { SAMPLE_GAP = 30000 };

/* A thread's nanoseconds up to a barrier. It is small because another thread has to fetch it. */
struct phase {
    int64_t arrival;  /* or the end of its last task there; odd in the first phase of a region */
    float work, idle; /* before that */
    float runtime_calls;
};

/* Chooses which of the intervals that start at one call site are timed. */
struct site_sampler {
    int32_t countdown;
    int16_t skipped, period; /* before the next sample, and on average */
    int64_t sampled_at;
};

/* The length of the intervals that were not timed, and what the samples suggest of them. */
struct untimed_estimate {
    double untimed, spent[STATE_COUNT];
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it prevents false sharing */
struct timeline {
    _Alignas(CACHE_LINE) enum thread_state state;
    bool is_timed; /* the interval that began at `since` ends at the next change of state */
    bool is_first_phase;
    int weight; /* how many untimed intervals it stands for */
    int64_t since;
    int64_t recent; /* the clock's, at the last change of state */

    struct clock *clock;
    double clock_cost;
    int team_size;
    uint32_t random;

    double untimed, spent[STATE_COUNT], runtime_calls; /* in this phase */

    /* Shared by the phases that start at the same call site; 0 before the first call. As an index
     * it stays valid even while a nested team's thread writes here too. */
    int estimate;
    struct untimed_estimate estimates[1 + ESTIMATE_COUNT];
    struct site_sampler samplers[1 << SAMPLER_BITS];

    _Alignas(CACHE_LINE) atomic_uint logged;
    _Alignas(CACHE_LINE) struct phase log[LOG_LENGTH]; /* a ring */
};

static inline unsigned hash_address(uintptr_t address, int bits)
{
    return (unsigned)((address * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - bits));
}

/* The thread starts on its part of a region. */
void timeline_start(struct timeline *timeline, struct clock *clock, int team_size);

void timeline_arrive(struct timeline *timeline);
void timeline_depart(struct timeline *timeline);

/* The slow half of timeline_switch. */
void timeline_time(struct timeline *timeline, enum thread_state state,
                   struct site_sampler *sampler);

/* `site` is any number that tells one place in the program from others. */
static inline struct site_sampler *timeline_sampler(struct timeline *timeline, uintptr_t site)
{
    return &timeline->samplers[hash_address(site, SAMPLER_BITS)];
}

/* Whether the interval that starts here goes untimed, like the one before. If so, it is counted. */
static inline bool timeline_skips(struct timeline *timeline, uintptr_t site)
{
    struct site_sampler *sampler = timeline_sampler(timeline, site);
    if (timeline->is_timed || sampler->countdown <= 0)
        return false;
    sampler->countdown--;
    return true;
}

/* A thread switches to STATE_BARRIER only to return there from a task. */
static inline void timeline_switch(struct timeline *timeline, enum thread_state state,
                                   uintptr_t site)
{
    const int64_t recent = atomic_load_explicit(&timeline->clock->recent, memory_order_relaxed);
    if (state != STATE_BARRIER && recent - timeline->recent < SAMPLE_GAP &&
        timeline_skips(timeline, site)) {
        timeline->state = state;
        timeline->recent = recent;
    } else {
        timeline_time(timeline, state, timeline_sampler(timeline, site));
    }
}

/* Switches, and times the new interval just if the last was timed. A call that ends with this need
 * not be reported at all when timeline_skips it. */
void timeline_follow(struct timeline *timeline, enum thread_state state);

static inline double at_most(double value, double limit)
{
    return value < limit ? value : limit;
}

static inline double clamp(double value, double limit)
{
    return value > 0 ? at_most(value, limit) : 0;
}

#endif
