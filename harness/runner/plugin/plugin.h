/* The runner of workloads that fill in speedup/workload.h: plug-ins, and the built-in ones. This
 * header joins the driver's parts of the folder; worker.h has the process that runs a workload.
 *
 * There is a worker for each implementation, so that none can damage another's memory, for each
 * build, and for each thread count, since OpenMP reads its settings once, at load. A worker serves
 * many cases, and is replaced after any failure, because one CUDA fault poisons its context. */
#ifndef RUNNER_PLUGIN_PLUGIN_H
#define RUNNER_PLUGIN_PLUGIN_H

#include "runner/operations.h"
#include "runner/workload_table.h"

/* The hidden subcommand that calls worker_serve; its argument is the workload. */
#define WORKER_COMMAND "internal-worker"

extern const struct runner_operations plugin_operations;

/* loader.c: finds a workload among the NULL-terminated `builtins` or in a plug-in, and checks its
 * tables. A plug-in is never unloaded, because threads that it started may still run its code. */
bool loader_find(const struct speedup_workload *const *builtins, const char *name,
                 struct speedup_workload *workload, struct speedup_error *error);

/* tables.c: the rules that a workload's tables must follow. */
bool tables_check(const struct speedup_workload *workload, struct speedup_error *error);

/* Of the names, types and roles in checked tables, in order. */
bool tables_digest(const struct speedup_workload *workload, uint64_t *digest,
                   struct speedup_error *error);

/* built.c: a plug-in that the config builds. Until its first build, the table has the config's
 * parameters, and one implementation that uses those which the build names. */
bool built_infer_table(struct runner *runner, struct workload_table *table,
                       struct speedup_error *error);

/* Copies the plug-in's tables, and adds as tuning parameters those that only the build names, such
 * as a compiler. Each implementation then uses all that the build names. */
bool built_extend_table(struct runner *runner, const struct speedup_workload *plugin,
                        struct workload_table *table, struct speedup_error *error);

#endif
