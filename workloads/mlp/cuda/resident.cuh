/* The resident path of cuda/tuned: thousands of epochs in one launch. */
#ifndef MLP_CUDA_RESIDENT_CUH
#define MLP_CUDA_RESIDENT_CUH

#include "mlp/cuda/device_problem.cuh"
#include "mlp/cuda/plan.h"

/* A weight's mean gradient in fixed point, above a count of the blocks that have added to it. A
 * block's share of 2^7 to 2^8 is taken for divergence, so that no sum of them can overflow. */
typedef unsigned long long tally;
constexpr int TALLY_COUNT_BITS = 8, TALLY_FRACTION_BITS = 40;
static_assert(RESIDENT_MAX_BLOCKS < 1 << TALLY_COUNT_BITS);
constexpr float LARGEST_SHARE = tally{1} << (63 - 2 * TALLY_COUNT_BITS);

struct resident_arguments {
    resident_plan plan;
    descent rule;
    unsigned epochs;
    float *weights, *steps;
    float *rows;
    uint32_t *tables;
    tally *tallies;                 /* for even and odd epochs */
    float tally_units, tally_worth; /* from a sum over rows to a share, and back from a tally */
    volatile tally *has_overflowed;
    float *shares; /* by block, where the plan has no room for them */
};

typedef void (*resident_kernel)(resident_arguments);

resident_kernel choose_register_kernel(const register_plan *plan);
resident_kernel choose_two_layer_kernel(const register_plan *plan);
resident_kernel choose_tile_kernel(const tile_plan *plan);
resident_kernel choose_held_kernel(const held_plan *plan);

struct resident_launch {
    resident_kernel kernel;
    resident_arguments arguments;
    size_t exchange_bytes; /* from the tallies on; cleared for each launch */
    unsigned most_epochs;  /* of a launch */
};

/* An upper bound for any GPU. */
double resident_bytes(const mlp_problem *problem);
bool resident_open(resident_launch *launch, const resident_plan *plan,
                   const device_problem *problem, speedup_error *error);
/* Follows device_problem_load. */
bool resident_load(resident_launch *launch, const device_problem *problem, speedup_error *error);
bool resident_train(resident_launch *launch, int64_t epochs, speedup_error *error);
void resident_close(resident_launch *launch);

#endif
