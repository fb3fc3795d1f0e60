/* A layer's three products by cuBLAS, and the kernels for what it cannot fuse into them. */
#ifndef MLP_CUDA_BLAS_LAYER_CUH
#define MLP_CUDA_BLAS_LAYER_CUH

#include "mlp/cuda/blas.h"
#include "mlp/cuda/layer.cuh"

/* Whether it gains more than the separate passes for the sigmoid and its slope cost. */
bool blas_is_faster(int inputs, int neurons, int rows, bool is_tf32);
constexpr int BLAS_SLICE_ROWS = 4096;

struct blas_queue {
    blas library;
    cudaStream_t stream;
    float *ones; /* one for each row of a batch */

    bool prepare(void *workspace, int rows, speedup_error *error) const;
    bool find_sums(const layer &current, const layer_batch &batch, speedup_error *error) const;
    bool activate(const layer &current, const layer_batch &batch, speedup_error *error) const;
    bool find_gradient(const layer &current, const layer_batch &batch, speedup_error *error) const;
    bool pass_back(const layer &current, const layer_batch &batch, speedup_error *error) const;
};

#endif
