/* The runner of workloads that fill in speedup/workload.h: plug-ins, and the built-in ones.
 *
 * There is a worker for each implementation, so that none can damage another's memory, for each
 * build, and for each thread count, since OpenMP reads its settings once, at load. A worker serves
 * many cases, and is replaced after any failure, because one CUDA fault poisons its context. */
#ifndef RUNNER_PLUGIN_PLUGIN_H
#define RUNNER_PLUGIN_PLUGIN_H

#include "runner/operations.h"

extern const struct runner_operations plugin_operations;

#endif
