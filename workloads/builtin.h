/* The workloads that are linked into the program. */
#ifndef WORKLOADS_BUILTIN_H
#define WORKLOADS_BUILTIN_H

#include <speedup/workload.h>

/* NULL-terminated. */
extern const struct speedup_workload *const builtin_workloads[];

#endif
