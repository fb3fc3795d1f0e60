/* Finds a config's runner, and runs one repetition of a case so that the driver survives its
 * faults. */
#ifndef RUNNER_RUNNER_H
#define RUNNER_RUNNER_H

#include "runner/operations.h"

/* For config_overrides. */
bool runner_has_parameter(struct config *config, const char *name,
                          const struct speedup_workload *const *builtins);

/* The runner lives in the config's arena. If *runner is set, call runner_close whatever the result.
 */
bool runner_open(struct config *config, const struct speedup_workload *const *builtins,
                 struct runner **runner, struct speedup_error *error);

/* Once the plan has given it its lists and machine: as `check` of its operations, with its builds.
 */
bool runner_check(const struct runner *runner, bool will_run, struct buffer *warnings,
                  struct speedup_error *error);

/* A case that fails is a measurement with that status. This is false only when the driver cannot go
 * on, or was interrupted. Before a looped repetition, ask energy_has_counters. */
bool runner_run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error);

/* Adds what the latest repetition printed; nothing if it printed nothing. */
void runner_format_log(const struct runner *runner, struct buffer *log);

/* Ends the runner's processes, and frees what they printed. */
void runner_stop(struct runner *runner);

void runner_close(struct runner *runner);

#endif
