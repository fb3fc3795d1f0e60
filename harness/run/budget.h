/* How many steps a case runs: all of them, or as many as fit in `max_seconds`. */
#ifndef RUN_BUDGET_H
#define RUN_BUDGET_H

#include "run/trial.h"

/* The steps that fit: `total`, or else a count of the form 1, 2, 5, 10, ... and at least 1.
 * Round counts let cases of similar speed check each other's answers. */
int64_t budget_steps(double seconds, double seconds_per_step, int64_t total);

/* Sets the subject's steps by trying it, up to `total`. Its last run has that many, and so is its
 * warm-up. `seconds` is 0 for no limit. */
void budget_fit(struct trial *trial, struct subject *subject, double seconds, int64_t total);

#endif
