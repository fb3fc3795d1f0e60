/* The loop over which energy is counted. A runner repeats a case and notes the times here; the
 * driver then looks up what the counters did meanwhile. */
#ifndef RUNNER_METERS_ENERGY_LOOP_H
#define RUNNER_METERS_ENERGY_LOOP_H

#include "machine/meter.h"

/* A loop first runs uncounted, while clocks and power rise and the sensors follow. */
#define ENERGY_SETTLING_SECONDS 1.0
#define ENERGY_RUNS_SECONDS 2.0
#define ENERGY_RESETS_SECONDS 1.0

/* The runs must take this share of the loop's time, or their energy would be a small difference of
 * large amounts. */
#define ENERGY_LEAST_SHARE 0.1

/* The laps of a loop that count. A lap is one run with the set-up before it. */
struct laps {
    struct period period;
    int64_t count;
    double run_seconds; /* how much of the period was spent in runs */
    bool is_settled;
};

struct laps laps_begin(void);

/* After each lap. True while more are needed to count for `wanted_seconds`. */
bool laps_continue(struct laps *laps, double run_seconds, double wanted_seconds);

struct energy_loop {
    struct laps runs;
    struct laps resets; /* what lies between two runs, repeated alone; none if not needed */
};

/* Whether enough time lay between the runs to need its own loop, and not too much to use one. */
bool energy_loop_needs_resets(const struct energy_loop *loop);

/* The mean power during the runs alone, from that over their laps and that in the gaps between
 * them. If the latter is NaN, the gaps are taken to draw what the runs do. */
bool energy_loop_run_watts(const struct energy_loop *loop, double runs_watts, double gap_watts,
                           double *watts, struct speedup_error *error);

/* The longest that both loops take, if no lap is longer than this. */
double energy_loop_longest_seconds(double lap_seconds);

#endif
