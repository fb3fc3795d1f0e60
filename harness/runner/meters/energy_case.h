/* What `energy` needs to know of a case: which devices it can reach, and which it says it used. */
#ifndef RUNNER_METERS_ENERGY_CASE_H
#define RUNNER_METERS_ENERGY_CASE_H

#include "runner/operations.h"

/* Before the case runs. */
bool energy_case_describe(struct runner *runner, const struct repetition *repetition,
                          struct energy_case *described, struct speedup_error *error);

/* After it has run: adds the device that it names among its facts, as OpenCL cases do. */
void energy_case_note_device(const struct runner *runner, const struct measurement *measurement,
                             struct energy_case *described);

#endif
