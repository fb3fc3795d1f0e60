/* Checks each case against another implementation before any of its repetitions is timed. */
#ifndef SCHEDULE_VERIFY_H
#define SCHEDULE_VERIFY_H

#include "schedule/trial.h"

/* Each unfinished case has its steps, and is left failed or with its deepest comparison. */
void verify_cases(struct trial *trial);

/* Only the first check, against the reference. */
void verify_case(struct trial *trial, struct measured_case *measured);

/* Holds a case of `ab` to the whole answer of the other side's, within that side's tolerance. One
 * that differs is still measured, and flagged. False until both have an answer to the same steps.
 */
bool verify_unchanged(struct trial *old_trial, const struct measured_case *old, struct trial *trial,
                      struct measured_case *measured);

#endif
