/* Drives the mlp workload as the harness does. */
#ifndef TESTS_MLP_DRIVE_H
#define TESTS_MLP_DRIVE_H

#include "mlp/parameters.h"
#include "mlp/workload.h"

/* A named data set with the default parameters, not yet opened. */
struct speedup_problem named_problem(const char *dataset);

/* One repetition of the named implementation. The output's answer is gone on return. */
bool run_repetition(const char *name, const struct speedup_problem *problem, int threads,
                    struct speedup_output *output, struct speedup_error *error);

#endif
