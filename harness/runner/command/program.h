/* The user's programs, which are the implementations of `workload: command`. */
#ifndef RUNNER_COMMAND_PROGRAM_H
#define RUNNER_COMMAND_PROGRAM_H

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

#endif
