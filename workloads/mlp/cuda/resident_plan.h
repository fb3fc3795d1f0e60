/* Chooses the plan of a resident launch. Planning is plain C, so it is tested without a GPU. */
#ifndef MLP_CUDA_RESIDENT_PLAN_H
#define MLP_CUDA_RESIDENT_PLAN_H

#include "mlp/cuda/plan.h"
#include "mlp/trainer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Asks the GPU in use; the only function here that needs one. */
bool read_gpu_limits(struct gpu_limits *gpu, struct speedup_error *error);

/* False if the network does not fit, or not with the threads and blocks asked for. */
bool plan_resident(const struct mlp_problem *problem, const struct mlp_tuning *tuning,
                   const struct gpu_limits *gpu, struct resident_plan *plan);

/* Fills the epoch.table_words words with which shared memory starts. */
void write_resident_tables(const struct resident_plan *plan, const struct mlp_network *network,
                           void *tables);

#ifdef __cplusplus
}
#endif

#endif
