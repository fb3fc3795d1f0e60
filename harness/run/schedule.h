/* The order of work on one problem: warm up, verify, then interleave the timed repetitions, so that
 * drift hits baseline and contenders alike. */
#ifndef RUN_SCHEDULE_H
#define RUN_SCHEDULE_H

#include "results/samples.h"
#include "run/trial.h"
#include "store/journal.h"

/* Takes over what an earlier run recorded for the trial's cases. */
bool schedule_resume(struct trial *trial, const struct samples *stored);

/* False if the trial was stopped. */
bool schedule_measure(struct trial *trial, struct journal *journal);

#endif
