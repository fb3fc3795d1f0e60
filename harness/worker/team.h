/* The OpenMP team of a worker, whose environment has set its size and places. */
#ifndef WORKER_TEAM_H
#define WORKER_TEAM_H

#include <speedup/workload.h>

/* Starts the threads, so that no timed region pays for that, and counts them. */
int team_start(void);

/* Ends them: an idle thread spins, and would take a CPU from the next case. */
bool team_stop(struct speedup_error *error);

#endif
