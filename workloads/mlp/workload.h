/* The mlp workload: full-batch training of a multilayer perceptron. */
#ifndef MLP_WORKLOAD_H
#define MLP_WORKLOAD_H

#include <speedup/workload.h>

/* Places in the parameter table. */
enum {
    MLP_DATASET,
    MLP_HIDDEN,
    MLP_EPOCHS,
    MLP_LEARNING_RATE,
    MLP_MOMENTUM,
    MLP_TARGET,
    MLP_IGNORE,
    MLP_LABELS,
    MLP_HEADER,
    MLP_TASK,
    MLP_THREADS_PER_BLOCK,
    MLP_BLOCKS,
    MLP_PARAMETER_COUNT,
};

/* Places in the column table. */
enum {
    MLP_TRAIN_MSE,
    MLP_TEST_MSE,
    MLP_ACCURACY,
    MLP_ROWS,
    MLP_INPUTS,
    MLP_BLOCKS_USED,
    MLP_THREADS_USED,
    MLP_COLUMN_COUNT,
};

extern const struct speedup_workload mlp_workload;

#endif
