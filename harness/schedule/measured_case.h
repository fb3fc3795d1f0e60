/* A case while it is measured, or while it serves to check the others. */
#ifndef SCHEDULE_MEASURED_CASE_H
#define SCHEDULE_MEASURED_CASE_H

#include "plan/problem.h"
#include "results/sample_row.h"
#include "verify/answer_store.h"

struct measured_case;

struct known_answer {
    int64_t steps;
    bool is_reduced;
    struct kept_answer kept;
    double wall_seconds;             /* of the run that first gave it */
    const char *results;             /* the result columns, for messages */
    const struct known_answer *next; /* of the same case */

    struct measured_case *owner;
    struct known_answer *next_on_shelf; /* see witnesses.h */
};

struct measured_case {
    const struct planned_case *planned;
    enum status status;
    const char *reason;

    int64_t steps;           /* of each repetition; -1 until the budget has been applied */
    int64_t fewest_steps;    /* that the budget found to scale; 0 if that did not come up */
    double seconds_per_step; /* of its latest run of the real problem; 0 before that */
    double first_overhead;   /* of its first run, which starts a worker or builds the input */
    double least_overhead;   /* of any of its runs */
    double cutoff_seconds;   /* for each of its runs, in a search; 0 for none */
    const struct known_answer *answers;
    bool cannot_witness;      /* it gives no answer, or failed beyond its own steps */
    unsigned warm_while_lost; /* runner.workers_lost at its latest run */

    const struct measured_case *checker; /* of the deepest comparison; NULL if there was none */
    int64_t checked_steps;
    const struct measured_case
        *witness; /* who agreed at the steps that are timed; NULL if nobody has */

    bool has_changed_answer; /* from the other side's, in `ab`; `reason` says how */

    enum { REUSE_UNTESTED, REUSE_RULED_OUT, REUSE_FOUND } reuse; /* of an earlier run's work */

    const char *energy_reason; /* of its latest sample; may be NULL */

    int64_t repetitions; /* recorded so far */
    double first_started, last_started;
    struct sample_row *held_row; /* a first sample that waits for its answer to be checked */
    bool is_finished; /* it needs no more rows; true from the start if it is not measured */
    const char *log;  /* relative to the experiment's folder; NULL until one is written */
};

static inline const char *measured_name(const struct measured_case *measured)
{
    return measured->planned->implementation->entry->name;
}

/* An answer that the case has given, or NULL. */
static inline const struct known_answer *measured_recall(const struct measured_case *measured,
                                                         int64_t steps, bool is_reduced)
{
    const struct known_answer *known = measured->answers;
    while (known && (known->steps != steps || known->is_reduced != is_reduced))
        known = known->next;
    return known;
}

static inline bool measured_can_witness(const struct measured_case *measured)
{
    return measured->status == STATUS_OK && !measured->cannot_witness;
}

#endif
