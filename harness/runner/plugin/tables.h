/* The rules that a workload's tables must follow. */
#ifndef RUNNER_PLUGIN_TABLES_H
#define RUNNER_PLUGIN_TABLES_H

#include <speedup/workload.h>

bool tables_check(const struct speedup_workload *workload, struct speedup_error *error);

/* Of the names, types and roles in checked tables, in order. */
bool tables_digest(const struct speedup_workload *workload, uint64_t *digest,
                   struct speedup_error *error);

#endif
