/* How many steps a case runs: all of them, or as many as fit in `max_seconds`, but never so few
 * that their time would not scale to all. */
#ifndef SCHEDULE_BUDGET_H
#define SCHEDULE_BUDGET_H

#include "schedule/trial.h"

/* Sets the case's steps by trying it, up to `total`. Its last run has that many, and so is its
 * warm-up. `seconds` is 0 for no limit. */
void budget_fit(struct trial *trial, struct measured_case *measured, double seconds, int64_t total);

/* ---- The search itself, which needs no processes --------------------------------------------- */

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

struct budget_choice budget_choose(const struct budget *budget);

#endif
