/* Finds a config's runner, and runs one repetition of a case so that the driver survives its
 * faults. operations.h describes the kinds of runner. */
#ifndef RUNNER_RUNNER_H
#define RUNNER_RUNNER_H

#include "runner/operations.h"

/* The runner lives in the config's arena. If *runner is set, close it whatever the result. */
bool runner_open(struct config *config, const struct speedup_workload *const *builtins,
                 struct runner **runner, struct speedup_error *error);

/* For a runner that `is_provisional`: builds with these values of its parameters. If that works, it
 * takes the real workload from the build, and is provisional no more. */
bool runner_load(struct runner *runner, const struct speedup_value *values, int threads,
                 struct speedup_error *error);

/* Says why no call of runner_load gave a workload. Always false. */
bool runner_fail_to_load(const struct runner *runner, struct speedup_error *error);

/* The parameters that an implementation's build names, `threads` included. */
parameter_set runner_build_parameters(const struct runner *runner, size_t implementation);

/* Adds the code that would be measured, and the sources of the builds. A file may be missing, or
 * come twice. */
bool runner_list_files(const struct runner *runner, struct file_list *files,
                       struct speedup_error *error);

/* Once the plan has set `lists` and `machine`: the operation `check`, and checks of the builds. */
bool runner_check(const struct runner *runner, bool will_run, struct buffer *warnings,
                  struct speedup_error *error);

/* Whether a case of this back end may open a device. */
bool runner_may_use_device(const struct runner *runner, const struct backend *backend);

/* The operation `place`. */
void runner_place(struct runner *runner, const struct repetition *repetition);

/* Gives the worker for a repetition a head start, where that pays. Nothing may be timed until the
 * second call has returned, which sets *seconds to what a start took, if there was one. */
bool runner_start(struct runner *runner, const struct repetition *repetition,
                  struct speedup_error *error);
bool runner_await_start(struct runner *runner, double *seconds, struct speedup_error *error);

/* A case that fails is a measurement with that status. This is false only when the driver cannot go
 * on, or was interrupted. Before a looped repetition, ask energy_is_countable. */
bool runner_run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error);

/* Adds what the latest repetition printed; nothing if it printed nothing. */
void runner_format_log(const struct runner *runner, struct buffer *log);

/* After a wrong answer: the process that gave it runs nothing else. */
void runner_retire(struct runner *runner, const struct repetition *repetition);

/* Ends the runner's processes, and frees what they printed. */
void runner_stop(struct runner *runner);

void runner_close(struct runner *runner);

#endif
