/* A user's table in the problem's cache, ready to train on, so that a run parses it only once. */
#ifndef MLP_CACHED_H
#define MLP_CACHED_H

#include "mlp/dataset.h"

/* Fills in an empty dataset, and the problem's note and warning. False if it is not there. */
bool mlp_cached_get(struct speedup_problem *problem, struct mlp_dataset *dataset);

/* Before the dataset is thinned, or any of the problem's values filled in. */
void mlp_cached_put(const struct speedup_problem *problem, const struct mlp_dataset *dataset);

#endif
