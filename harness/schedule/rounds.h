/* The order of work on one problem: warm up, verify, then interleave the timed repetitions, so that
 * drift hits baseline and implementations alike. */
#ifndef SCHEDULE_ROUNDS_H
#define SCHEDULE_ROUNDS_H

#include "results/journal.h"
#include "results/samples.h"
#include "schedule/trial.h"

/* Takes over what an earlier run recorded for the trial's cases. */
bool schedule_resume(struct trial *trial, const struct samples *stored);

/* False if the trial was stopped. */
bool schedule_measure(struct trial *trial, struct journal *journal);

#endif
