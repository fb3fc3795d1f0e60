/* How long the rest of a run will take, from what each case has cost per unit of work so far. */
#ifndef SCHEDULE_FORECAST_H
#define SCHEDULE_FORECAST_H

#include "plan/measured.h"
#include "plan/plan.h"

/* How often a case runs before its first sample. `warmups` is for commands; a worker's one warm-up
 * is the last run that fits its budget. */
static inline int64_t warm_up_count(const struct design *design)
{
    return design->runner->operations->has_workers ? 1 : design->config.warmups;
}

/* How often `explain` profiles each case. */
static inline int64_t explain_rounds(const struct config *config)
{
    enum { MOST = 5 };
    return !config->explain ? 0 : config->repeats < MOST ? config->repeats : MOST;
}

struct pace {
    bool is_known;
    double seconds_per_work;
    double overhead_seconds; /* of a round, outside the timed region */
    int64_t fewest_steps;    /* below which the budget does not cut it */
    int cpus;                /* as from case_cpus */
};

struct forecast {
    const struct plan *plan;
    const struct design *design; /* the current one, as is the problem */
    size_t problem;
    bool is_learning;               /* in the problem's first round */
    struct pace *paces;             /* one per case of a problem in the current experiment */
    double seconds_done;            /* all the rounds of the problems that have had their first */
    size_t cases_done, total_cases; /* that can run */
};

struct problem_forecast {
    double total; /* seconds, with its warm-ups, checks and least number of rounds */
    double round, warm_ups;
    double explaining; /* on top of the total */
};

bool forecast_open(struct forecast *forecast, const struct plan *plan, struct arena *arena,
                   struct speedup_error *error);

/* The paces are learnt in a problem's first round, after each run of a case. */
void forecast_start_problem(struct forecast *forecast, size_t experiment,
                            const struct planned_problem *problem);
void forecast_learn(struct forecast *forecast, const struct measured_case *measured);
struct problem_forecast forecast_finish_problem(struct forecast *forecast);

/* Of the current problem, on which `elapsed` has been spent, and of those after it. Negative until
 * some pace is known. */
double forecast_seconds_left(const struct forecast *forecast, double elapsed);

#endif
