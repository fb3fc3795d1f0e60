/* From the workload's parameters to a problem that is ready to train. */
#ifndef MLP_SETUP_H
#define MLP_SETUP_H

#include "mlp/dataset.h"
#include "mlp/network.h"

/* The `data` of a speedup_problem. */
struct mlp_setup {
    struct mlp_problem problem;
    struct mlp_dataset dataset;
    int widths[MLP_MAX_LAYERS + 1];
};

bool mlp_open_problem(struct speedup_problem *problem, struct speedup_error *error);
void mlp_close_problem(struct speedup_problem *problem);

#endif
