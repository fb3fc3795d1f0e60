/* Carries out a plan, problem by problem. */
#ifndef SCHEDULE_RUN_H
#define SCHEDULE_RUN_H

#include "schedule/admission.h"

/* Counts of cases, those of a resumed run included. */
struct run_totals {
    size_t measured, skipped, failed;
    size_t skipped_on_gpu; /* by a worker that found it could not use the GPU */
};

/* The folder is locked and admitted. False if results could not be written, or on an interrupt. */
bool run_plan(const struct plan *plan, struct admission *admission, const char *folder,
              struct run_totals *totals, struct speedup_error *error);

/* Tries every case briefly, to tell how long each experiment would take. */
bool run_estimate(const struct plan *plan, double *seconds, struct speedup_error *error);

#endif
