/* Adds up the timelines of a team into the work and imbalance of each parallel region.
 *
 * Each thread logs its phases in memory of its own, and the primary thread reads the logs in
 * batches. So a barrier moves no more cache lines than it does without us. */
#ifndef INSTRUMENT_OPENMP_TEAM_H
#define INSTRUMENT_OPENMP_TEAM_H

#include "instrument/openmp/timeline.h"

enum { MOST_THREADS = 1024, REGION_BITS = 12, MOST_REGIONS = 1 << REGION_BITS, BATCH = 64 };

/* In nanoseconds. The last four are sums over the team, and the rest of `capacity` is overhead. */
struct region {
    const void *place;
    int64_t calls, duration, before;
    double capacity, work, imbalance, runtime_calls;
};

/* It starts as zeros. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it prevents false sharing */
struct team {
    struct clock clock;

    _Alignas(CACHE_LINE) struct region *region; /* the one that is running */
    int size, largest_size;
    int64_t forked_at, joined_at;

    struct barrier {
        struct region *region;
        int team_size;
        bool is_first; /* of its region */
        int64_t forked_at;
    } batch[BATCH];
    int batch_length;
    unsigned read[MOST_THREADS]; /* of each log */

    int region_count;
    struct region regions[MOST_REGIONS]; /* the last has no place, and pools what does not fit */
    uint16_t region_numbers[2 * MOST_REGIONS]; /* a hash table by place; from 1 */

    struct timeline timelines[MOST_THREADS];
};

/* Forgets all regions. */
void team_reset(struct team *team, int64_t (*read_clock)(void));

void team_fork(struct team *team, const void *place);

/* Each thread calls these two; the primary thread, number 0, calls all the others. */
struct timeline *team_enter(struct team *team, int number, int size);
void team_pass_barrier(struct team *team, struct timeline *timeline);

void team_join(struct team *team);

/* Brings `regions` up to date. */
void team_read_logs(struct team *team);

#endif
