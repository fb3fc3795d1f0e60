/* Plans the methods that keep the weights in registers, for networks with few inputs and outputs:
 * one for a single hidden layer, and one for two. */
#ifndef MLP_CUDA_REGISTER_PLAN_H
#define MLP_CUDA_REGISTER_PLAN_H

#include "mlp/cuda/plan_search.h"

/* Each passes its candidates for one launch shape to consider_plan. */
void offer_register_plans(struct plan_search *search, int threads, int blocks);
void offer_two_layer_plans(struct plan_search *search, int threads, int blocks);

/* Each writes a weight_place for every weight. */
void write_register_tables(const struct register_plan *plan, const struct mlp_network *network,
                           void *tables);
void write_two_layer_tables(const struct register_plan *plan, const struct mlp_network *network,
                            void *tables);

#endif
