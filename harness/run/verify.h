/* Checks each case against another implementation before any of its repetitions is timed. */
#ifndef RUN_VERIFY_H
#define RUN_VERIFY_H

#include "run/trial.h"

/* Each unfinished subject has its steps, and is left failed or with its deepest comparison. */
void verify_subjects(struct trial *trial);

#endif
