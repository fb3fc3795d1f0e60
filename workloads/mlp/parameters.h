/* The workload's parameters and columns, and their places in a table of values. */
#ifndef MLP_PARAMETERS_H
#define MLP_PARAMETERS_H

#include <speedup/workload.h>

enum mlp_parameter {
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
    MLP_DEVICE,
    MLP_MATMUL,
    MLP_PARAMETER_COUNT,
};

enum mlp_column {
    MLP_TRAIN_MSE,
    MLP_TEST_MSE,
    MLP_ACCURACY,
    MLP_ROWS,
    MLP_INPUTS,
    MLP_BLOCKS_USED,
    MLP_THREADS_USED,
    MLP_DEVICE_NAME,
    MLP_DEVICE_TYPE,
    MLP_COLUMN_COUNT,
};

extern const struct speedup_parameter mlp_parameters[MLP_PARAMETER_COUNT];
extern const struct speedup_column mlp_columns[MLP_COLUMN_COUNT];

#endif
