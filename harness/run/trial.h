/* The measuring of one problem: its cases, and every answer that they have given. */
#ifndef RUN_TRIAL_H
#define RUN_TRIAL_H

#include "execute/executor.h"
#include "run/progress.h"

struct known_answer {
    int64_t steps;
    bool is_reduced;
    struct answer answer;
    const char *results; /* the result columns, for messages */
    const struct known_answer *next;
};

/* A case, as it is being measured or as it serves to check the others. */
struct subject {
    const struct planned_case *planned;
    enum status status;
    const char *reason;

    int64_t steps;           /* of each repetition; -1 until the budget has been applied */
    double seconds_per_step; /* of its latest run of the real problem; 0 before that */
    const struct known_answer *answers;
    bool cannot_witness;      /* it timed out or diverged beyond its own steps */
    unsigned warm_while_lost; /* executor.workers_lost at its latest run */

    const struct subject *checker; /* of the deepest comparison; NULL if there was none */
    int64_t checked_steps;
    const struct subject *witness; /* who agreed at the steps that are timed; NULL if nobody has */

    int64_t repetitions; /* recorded so far */
    bool is_finished;    /* it needs no more rows; true from the start if it is not measured */
    const char *log;     /* relative to the experiment's folder; NULL until one is written */
};

static inline const char *subject_name(const struct subject *subject)
{
    return subject->planned->contender->implementation->name;
}

struct trial {
    const struct design *design;
    struct planned_problem *problem; /* its arena holds the rest */
    struct executor *executor;
    struct progress *progress;
    const char *folder; /* the experiment's, for logs; NULL to keep none */

    struct subject *subjects; /* one per planned case */
    struct measurement latest;

    /* Once stopped, by an interrupt or an error in the driver, nothing more runs. So callers go on
     * as if a case had failed, and only the outermost looks here. */
    bool is_stopped;
    struct speedup_error *error;
};

/* Adds the subjects to a trial whose other pointers are set. */
bool trial_open(struct trial *trial);

/* Runs a subject, and holds it to any answer that it gave before for the same steps. NULL if it
 * failed, now or earlier. `activity` is for the progress line. */
const struct known_answer *trial_run(struct trial *trial, struct subject *subject, int64_t steps,
                                     bool is_reduced, const char *activity);

/* A known answer, or NULL. */
const struct known_answer *subject_recall(const struct subject *subject, int64_t steps,
                                          bool is_reduced);

/* Marks `subject` as a mismatch: `given` differs from what `source` gave. */
void trial_reject(struct trial *trial, struct subject *subject, const struct known_answer *given,
                  const struct known_answer *expected, const char *source);

#endif
