/* A case during a run: what the scheduler, verification and a search know about it. */
#ifndef PLAN_MEASURED_CASE_H
#define PLAN_MEASURED_CASE_H

#include "plan/problem.h"

struct measured_case {
    const struct planned_case *planned;
    struct measured_problem *problem;
    struct measured_case *partner; /* the same case on the other side of `ab`, or NULL */
    enum status status;
    bool is_finished; /* it needs no more rows; a case that only checks others never does */
    const char *reason;
    const char *log; /* relative to the experiment's folder; NULL until one is written */

    /* What a run of it costs. An overhead is the time outside the timed region. */
    int64_t steps;           /* of each sample; -1 until the budget has been applied */
    int64_t fewest_steps;    /* whose time the budget found to scale; 0 if it did not ask */
    double seconds_per_step; /* of its latest run of the full-size problem; 0 before that */
    double first_overhead;   /* of its first run, which starts a worker or builds the input */
    double least_overhead;   /* of any of its runs */
    double cutoff_seconds;   /* a search stops its runs after this long; 0 for never */

    /* Kept by verify/. A checker is another case that gave the same answer. */
    const struct known_answer *answers;        /* the newest first */
    const struct measured_case *checker;       /* at the most steps, or NULL */
    int64_t checked_steps;                     /* those steps */
    const struct measured_case *timed_checker; /* at the steps that are timed, or NULL */
    bool cannot_check;       /* it gives no answer, or failed when it ran beyond its own steps */
    bool is_compared;        /* with its partner */
    bool has_changed_answer; /* from its partner's; `reason` says how */

    /* Kept by schedule/. */
    enum { REUSE_UNTESTED, REUSE_RULED_OUT, REUSE_FOUND } reuse; /* of an earlier run's work */
    unsigned workers_lost; /* the runner's count at its latest run; a new worker is cold */
    int64_t repetitions;   /* recorded so far */
    double first_started, last_started;
    struct sample_row *held_row; /* a sample that waits for a check before it is written */
};

static inline const char *measured_name(const struct measured_case *measured)
{
    return measured->planned->implementation->entry->name;
}

/* Whether it works and still gets samples. It may be NULL. */
static inline bool measured_is_active(const struct measured_case *measured)
{
    return measured && measured->status == STATUS_OK && !measured->is_finished;
}

#endif
