/* How many steps a case runs: all of them, or as many as fit in `max_seconds`. */
#ifndef SCHEDULE_BUDGET_H
#define SCHEDULE_BUDGET_H

#include "schedule/trial.h"

/* Sets the case's steps by trying it, up to `total`. Its last run has that many, and so is its
 * warm-up. `seconds` is 0 for no limit. */
void budget_fit(struct trial *trial, struct measured_case *measured, double seconds, int64_t total);

#endif
