/* The general path of cuda/tuned, for wide networks. */
#ifndef MLP_CUDA_LAYERED_CUH
#define MLP_CUDA_LAYERED_CUH

#include "mlp/cuda/blas_layer.cuh"
#include "mlp/trainer.h"

struct layered_launch {
    float *scratch;
    matrix rows;
    layer *layers; /* on the device */
    dim3 sweep;    /* the grid of a kernel over all weights */
    cudaStream_t stream;
    blas_queue blas;
    cudaGraph_t graph; /* of one epoch */
    cudaGraphExec_t epoch;
    mlp_shape shape; /* of the largest product */
};

double layered_bytes(const mlp_problem *problem, const mlp_tuning *tuning);
/* `is_fused` is for a network that can_fuse. */
bool layered_open(layered_launch *launch, const device_problem *problem, const mlp_tuning *tuning,
                  bool is_fused, speedup_error *error);
bool layered_load(const layered_launch *launch, const device_problem *problem,
                  speedup_error *error);
bool layered_train(const layered_launch *launch, int64_t epochs, speedup_error *error);
/* Precedes device_problem_fetch. */
bool layered_gather(const layered_launch *launch, speedup_error *error);
void layered_close(layered_launch *launch);

#endif
