/* The process in which a workload runs, so that its faults cannot take the driver with it. */
#ifndef RUNNER_PLUGIN_WORKER_H
#define RUNNER_PLUGIN_WORKER_H

#include <speedup/workload.h>

/* Answers orders on the process's channel until the driver closes it. */
bool worker_serve(const struct speedup_workload *workload, struct speedup_error *error);

#endif
