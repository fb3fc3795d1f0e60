/* Plans the method that holds the rows in registers, for one hidden layer and few rows. */
#ifndef MLP_CUDA_HELD_PLAN_H
#define MLP_CUDA_HELD_PLAN_H

#include "mlp/cuda/plan_search.h"

/* Passes its candidates for one launch shape to consider_plan. */
void offer_held_plans(struct plan_search *search, int threads, int blocks);

/* Writes a weight_place for every weight. */
void write_held_tables(const struct held_plan *plan, const struct mlp_network *network,
                       void *tables);

#endif
