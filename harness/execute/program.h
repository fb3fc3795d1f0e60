/* One run of a user's program, for `workload: command`. */
#ifndef EXECUTE_PROGRAM_H
#define EXECUTE_PROGRAM_H

#include "execute/executor.h"

bool program_run(struct executor *executor, const struct job *job, struct measurement *measurement,
                 enum child_event *event, struct speedup_error *error);

#endif
