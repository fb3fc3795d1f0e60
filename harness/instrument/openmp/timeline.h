/* Where the time of one thread of a team goes, from each barrier to the next.
 *
 * The thread says when it changes state. Two clock reads would dwarf a call of 10 ns, so at a call
 * site that is passed often only a random sample of the intervals is timed. */
#ifndef INSTRUMENT_OPENMP_TIMELINE_H
#define INSTRUMENT_OPENMP_TIMELINE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef int64_t nanosecond_clock(void);

enum thread_state {
    STATE_WORK,
    STATE_RUNTIME,
    STATE_TASKWAIT, /* or any other wait for work that not all the team takes part in */
    STATE_BARRIER,
    STATE_COUNT,
};

enum { SAMPLER_BITS = 8, ESTIMATE_COUNT = 64, LOG_LENGTH = 256, CACHE_LINE = 128 };

/* A thread's nanoseconds up to a barrier. It is small because another thread has to fetch it. */
struct phase {
    int64_t arrival;  /* or the end of its last task there; odd in the first phase of a region */
    float work, idle; /* before that */
};

/* Chooses which of the intervals that start at one call site are timed. */
struct sampler {
    int32_t countdown;
    int16_t skipped, period; /* before the next sample, and on average */
    int64_t sampled_at;
};

/* The length of the intervals that were not timed, and what the samples suggest of them. */
struct estimate {
    double untimed, spent[STATE_COUNT];
};

struct timeline {
    _Alignas(CACHE_LINE) enum thread_state state;
    bool is_timed; /* the interval that began at `since` ends at the next change of state */
    bool is_first_phase;
    int weight; /* how many untimed intervals it stands for */
    int64_t since;

    nanosecond_clock *clock;
    double clock_cost;
    int team_size;
    uint32_t random;

    double untimed, spent[STATE_COUNT]; /* in this phase */
    struct estimate *estimate;          /* shared by the phases that start at the same call site */
    struct estimate estimates[ESTIMATE_COUNT];
    struct sampler samplers[1 << SAMPLER_BITS];

    _Alignas(CACHE_LINE) atomic_uint logged;
    _Alignas(CACHE_LINE) struct phase log[LOG_LENGTH]; /* a ring */
};

static inline unsigned hash_address(uintptr_t address, int bits)
{
    return (unsigned)((address * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - bits));
}

/* The thread starts on its part of a region. */
void timeline_start(struct timeline *timeline, nanosecond_clock *clock, int team_size);

void timeline_arrive(struct timeline *timeline);
void timeline_depart(struct timeline *timeline);

/* The slow half of timeline_switch. */
void timeline_time(struct timeline *timeline, enum thread_state state, struct sampler *sampler);

/* `site` is any number that tells this place in the program from others. A thread switches to
 * STATE_BARRIER only to return there from a task. */
static inline void timeline_switch(struct timeline *timeline, enum thread_state state,
                                   uintptr_t site)
{
    struct sampler *sampler = &timeline->samplers[hash_address(site, SAMPLER_BITS)];
    if (state == STATE_BARRIER || timeline->is_timed || sampler->countdown <= 0) {
        timeline_time(timeline, state, sampler);
    } else {
        sampler->countdown--;
        timeline->state = state;
    }
}

static inline double at_most(double value, double limit)
{
    return value < limit ? value : limit;
}

static inline double clamp(double value, double limit)
{
    return value > 0 ? at_most(value, limit) : 0;
}

#endif
