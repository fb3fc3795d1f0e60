/* What fits in a budget, and how long the rest of a run will take, from what each case has cost per
 * unit of work so far. */
#ifndef SCHEDULE_FORECAST_H
#define SCHEDULE_FORECAST_H

#include "plan/plan.h"

/* A smaller `max_seconds` counts as this. Waking a team or launching a kernel takes tens of
 * microseconds, which must not be scaled up. */
#define LEAST_BUDGET_SECONDS 0.005

/* The steps that fit: `total`, or else a count of the form 1, 2, 5, 10, ... and at least 1.
 * Round counts let cases of similar speed check each other's answers. */
int64_t budget_steps(double seconds, double seconds_per_step, int64_t total);

struct pace {
    bool is_known;
    double seconds_per_work;
    double overhead_seconds; /* of a round, outside the timed region */
    int64_t fewest_steps;    /* below which the budget does not cut it */
};

struct forecast {
    const struct plan *plan;
    size_t experiment, problem;     /* the current ones */
    struct pace *paces;             /* one per case of a problem in the current experiment */
    double seconds_done;            /* all the rounds of the problems that have had their first */
    size_t cases_done, total_cases; /* that can run */
};

/* What the current problem takes, with its warm-ups, checks and repetitions. */
double forecast_problem(const struct forecast *forecast);
double forecast_round(const struct forecast *forecast); /* one round of it */
double forecast_warm_ups(const struct forecast *forecast);

struct pace forecast_pace(const struct problem_size *size, double seconds_per_step,
                          double overhead_seconds);

/* Of the current problem and those after it.
 * `elapsed` is the time spent on the current problem. Negative until there is a basis. */
double forecast_seconds_left(const struct forecast *forecast, double elapsed);

#endif
