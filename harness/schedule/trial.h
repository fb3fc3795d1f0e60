/* The measuring of one problem: its cases, and every answer that they have given. */
#ifndef SCHEDULE_TRIAL_H
#define SCHEDULE_TRIAL_H

#include "schedule/progress.h"
#include "schedule/witnesses.h"

struct trial {
    const struct design *design;
    struct planned_problem *problem; /* its arena holds the rest */

    struct progress *progress;
    const char *folder; /* the experiment's, for logs; NULL to keep none */

    struct measured_case *cases; /* one per planned case */
    struct witnesses witnesses;
    struct measurement latest;

    /* Once stopped, by an interrupt or an error in the driver, nothing more runs. So callers go on
     * as if a case had failed, and only the outermost looks here. */
    bool is_stopped;
    struct speedup_error *error;
};

/* Adds the cases to a trial whose other pointers are set. */
bool trial_open(struct trial *trial);

/* Runs a case, and holds it to any answer that it gave before for the same steps. NULL if it
 * failed, now or earlier. `activity` is for the progress line. */
const struct known_answer *trial_run(struct trial *trial, struct measured_case *measured,
                                     int64_t steps, bool is_reduced, const char *activity);

/* Marks `measured` as a mismatch: `given` differs from what `source` gave. */
void trial_reject(struct trial *trial, struct measured_case *measured,
                  const struct known_answer *given, const struct known_answer *expected,
                  const char *source);

#endif
