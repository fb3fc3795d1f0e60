/* What the subcommands that measure have in common. */
#ifndef CLI_MEASURING_H
#define CLI_MEASURING_H

#include "cli/subcommand.h"
#include "schedule/run.h"

/* The command as results record it. NULL when memory runs out. */
const char *measuring_command_line(struct arguments *arguments, struct speedup_error *error);

/* Runs the rounds. If they are cut short, it prints the command that carries on, in which `new_out`
 * is the folder if the user named none, else NULL. */
enum exit_status measuring_run(const struct arguments *arguments, struct run_side *sides,
                               size_t count, const char *new_out, bool resumes,
                               struct speedup_error *error);

#endif
