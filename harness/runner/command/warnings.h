/* What is allowed in a command's config, but is probably a mistake. */
#ifndef RUNNER_COMMAND_WARNINGS_H
#define RUNNER_COMMAND_WARNINGS_H

#include "config/value.h"
#include "runner/command/programs.h"

/* Adds a line for each: "warning: file:line: ...". */
void command_add_warnings(const struct command *command, const struct value_list *lists,
                          struct buffer *lines);

#endif
