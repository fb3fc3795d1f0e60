/* The mlp workload: full-batch training of a multilayer perceptron. */
#ifndef MLP_WORKLOAD_H
#define MLP_WORKLOAD_H

#include <speedup/workload.h>

extern const struct speedup_workload mlp_workload;

#endif
