/* The workload `life`: two-state cellular automata on a square neighbourhood. */
#ifndef LIFE_WORKLOAD_H
#define LIFE_WORKLOAD_H

#include <speedup/workload.h>

extern const struct speedup_workload life_workload;

#endif
