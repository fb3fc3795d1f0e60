/* Plans the tile method, for any network that fits in shared memory with a few rows. */
#ifndef MLP_CUDA_TILE_PLAN_H
#define MLP_CUDA_TILE_PLAN_H

#include "mlp/cuda/plan_search.h"

/* Passes its candidates for one launch shape to consider_plan. */
void offer_tile_plans(struct plan_search *search, int threads, int blocks);

/* Writes a weight_place for every weight, and the tables of layers and patches. */
void write_tile_tables(const struct tile_plan *plan, const struct mlp_network *network,
                       void *tables);

#endif
