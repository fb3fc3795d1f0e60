/* Checks each case against another implementation before any of its repetitions is timed. */
#ifndef SCHEDULE_VERIFY_H
#define SCHEDULE_VERIFY_H

#include "schedule/trial.h"

/* Each unfinished case has its steps, and is left failed or with its deepest comparison. */
void verify_cases(struct trial *trial);

/* Only the first check, against the reference. */
void verify_case(struct trial *trial, struct measured_case *measured);

#endif
