/* What a config says of a program's surroundings: `before`, `stdin` and `exit`. */
#ifndef RUNNER_COMMAND_STAGING_H
#define RUNNER_COMMAND_STAGING_H

#include "base/process.h"
#include "config/config.h"
#include "model/status.h"
#include "runner/command/placeholder.h"

struct staging {
    const struct node *before, *input; /* may be NULL */
    enum status exits[EXIT_STATUS_COUNT];
};

/* Marks the placeholders that they name. */
bool staging_read(const struct config *config, const struct node *implementation,
                  struct placeholders *placeholders, struct staging *staging,
                  struct speedup_error *error);

/* What the end of a finished process means. Unless that is ok, `cause` says how it ended. */
enum status staging_judge_end(const struct staging *staging, const struct process *process,
                              struct speedup_error *cause);

#endif
