/* The process in which a workload runs, so that its faults cannot take the driver with it. */
#ifndef WORKER_WORKER_H
#define WORKER_WORKER_H

#include <speedup/workload.h>

/* Answers requests on the process's channel until the driver closes it. */
bool worker_serve(const struct speedup_workload *workload, struct speedup_error *error);

#endif
