/* The runner of workloads that fill in speedup/workload.h: plug-ins, and the built-in ones. They
 * run in workers, and each build of a plug-in has its own. */
#ifndef RUNNER_PLUGIN_PLUGIN_H
#define RUNNER_PLUGIN_PLUGIN_H

#include "runner/operations.h"
#include "runner/workload_table.h"

extern const struct runner_operations plugin_operations;

/* task.c: a worker's side. It is a hidden subcommand, whose argument is the workload. */
#define PLUGIN_WORKER_COMMAND "internal-worker"
bool plugin_serve(const struct speedup_workload *workload, struct speedup_error *error);

/* The `detail` of an order. */
struct plugin_detail {
    uint64_t tables; /* the digest that the worker's tables must have, or 0 */
    int cuda_cores;
};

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
