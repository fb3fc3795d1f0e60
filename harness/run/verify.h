/* Checks each case against another implementation before any of its repetitions is timed. */
#ifndef RUN_VERIFY_H
#define RUN_VERIFY_H

#include "run/trial.h"

/* Every unfinished subject has its steps. Leaves each a mismatch, or with its deepest comparison.
 */
void verify_subjects(struct trial *trial);

#endif
