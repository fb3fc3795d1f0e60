/* Finds a workload, built in or in a plug-in, and checks its tables before anything trusts them. */
#ifndef RUNNER_PLUGIN_LOADER_H
#define RUNNER_PLUGIN_LOADER_H

#include <speedup/workload.h>

/* `builtins` is NULL-terminated. A plug-in stays loaded until the process ends, because threads
 * that it started may still run its code. */
bool loader_find(const struct speedup_workload *const *builtins, const char *name,
                 struct speedup_workload *workload, struct speedup_error *error);

#endif
