/* Carries out a plan as a series of rounds. A round takes one sample of every case of every
 * experiment, in new processes, so each case's samples are spread over the whole run. */
#ifndef SCHEDULE_RUN_H
#define SCHEDULE_RUN_H

#include "schedule/admission.h"
#include "schedule/working_tree.h"

/* Counts of cases, those of a resumed run included. */
struct run_totals {
    size_t measured, skipped, failed;
    size_t skipped_on_device[MAX_DEVICE_KINDS]; /* by a worker that could not use its device */
    double shortest_span; /* of the samples of a case that has several; NaN if none has */
};

/* A plan, with its folder locked and admitted. */
struct run_side {
    const char *name; /* for messages; NULL in a run of one side */
    const struct plan *plan;
    struct admission *admission;
    const char *folder;
    const struct working_tree *forbidden; /* whose code its cases must not use; or NULL */

    /* Filled in. */
    struct run_totals totals;
    bool is_refused; /* by a runner, or because a build is of the forbidden tree */
};

/* Two sides are measured in adjacent pairs. False if results could not be written, or on an
 * interrupt. */
bool run_rounds(struct run_side *sides, size_t count, struct speedup_error *error);

#endif
