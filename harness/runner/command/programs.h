/* The tables of `workload: command`, read from the config: its implementations are the user's
 * programs. */
#ifndef RUNNER_COMMAND_PROGRAMS_H
#define RUNNER_COMMAND_PROGRAMS_H

#include "config/config.h"
#include "runner/command/pattern.h"

struct program {
    const struct node *run;         /* the arguments */
    const struct node *environment; /* a map, or NULL */
};

struct command {
    struct speedup_workload workload; /* its implementations have names and tuning, no functions */
    struct program *programs;         /* one per implementation */
    const struct pattern *time, *check;    /* NULL if not given */
    bool has_tolerance;                    /* checks are numbers, not text */
    bool is_named[SPEEDUP_MAX_PARAMETERS]; /* by some run or env; `threads` comes last */
    struct pattern compiled[2];
};

/* Everything lives in the config's arena. Call command_free whatever the result. */
bool command_read(struct config *config, struct command *command, struct speedup_error *error);
void command_free(struct command *command);

/* Fails if no implementation's program is there. command_read checks only those given by a path,
 * since the PATH may be another where the cases are run. */
bool command_require_program(const struct config *config, const struct command *command,
                             struct speedup_error *error);

#endif
