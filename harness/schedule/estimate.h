/* How long a plan would take, from trying every case briefly. */
#ifndef SCHEDULE_ESTIMATE_H
#define SCHEDULE_ESTIMATE_H

#include "plan/plan.h"

/* Fills in a time for each experiment's builds, warm-ups and least number of rounds, and one for
 * the whole run, which `duration` may stretch. */
bool run_estimate(const struct plan *plan, double *seconds, double *total,
                  struct speedup_error *error);

#endif
