/* The tables of `workload: command`, read from the config: its implementations are the user's
 * programs. */
#ifndef RUNNER_COMMAND_PROGRAMS_H
#define RUNNER_COMMAND_PROGRAMS_H

#include "config/config.h"
#include "runner/command/reading.h"
#include "runner/command/staging.h"

struct program {
    const struct node *run;         /* the arguments */
    const struct node *environment; /* a map, or NULL */
    const struct node *recipe;      /* its build, or NULL */
    struct staging staging;
    struct readings readings;
    bool uses_scratch;
};

struct command {
    struct speedup_workload workload; /* its implementations have names and tuning, no functions */
    struct program *programs;         /* one per implementation */
    bool is_named[SPEEDUP_MAX_PARAMETERS]; /* by some run or env; `threads` comes last */
    struct column outputs[SPEEDUP_MAX_COLUMNS];
    size_t output_count;
};

/* Everything lives in the config's arena. */
bool command_read(struct config *config, struct command *command, struct speedup_error *error);

/* Fails if no implementation's program is there. command_read checks only those given by a path,
 * since the PATH may be another where the cases are run. */
bool command_require_program(const struct config *config, const struct command *command,
                             struct speedup_error *error);

#endif
