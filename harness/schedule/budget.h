/* How many steps a case runs: all of them, or as many as fit in `max_seconds`, but never so few
 * that their time would not scale to all. */
#ifndef SCHEDULE_BUDGET_H
#define SCHEDULE_BUDGET_H

#include <speedup/workload.h>

/* A smaller `max_seconds` counts as this. Waking a team or launching a kernel takes tens of
 * microseconds, which must not be scaled up. */
#define LEAST_BUDGET_SECONDS 0.005

/* The steps that fit: `total`, or else a count of the form 1, 2, 5, 10, ... and at least 1.
 * Round counts let cases of similar speed check each other's answers. */
int64_t budget_steps(double seconds, double seconds_per_step, int64_t total);

struct budget_run {
    double wall_seconds;  /* what the budget limits */
    double seconds;       /* what is recorded, and scaled */
    int64_t fewest_steps; /* that scale, according to the implementation; 0 if it does not say */
};

struct budget {
    double seconds, timeout; /* 0: none */
    int64_t total;
    bool is_timed;      /* else the case only gives answers, and any count will do */
    bool starts_slowly; /* its first run may be long for reasons that do not recur */

    /* False if the run failed. If `fallback` is above 0, the case can do with that many steps, so a
     * timeout or divergence is not held against it. */
    bool (*run)(void *context, int64_t steps, int64_t fallback, struct budget_run *run);
    void *context;
};

struct budget_choice {
    int64_t steps;
    int64_t fewest_steps; /* that were found to scale; 0 if that did not come up */
};

/* Tries step counts. The last run has the count that is chosen. */
struct budget_choice budget_choose(const struct budget *budget);

#endif
