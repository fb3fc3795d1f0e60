/* Launches a layer's matrix products, each in the tiles that suit its size. */
#ifndef MLP_CUDA_PRODUCTS_CUH
#define MLP_CUDA_PRODUCTS_CUH

#include "mlp/cuda/layer_phases.cuh"
#include "mlp/trainer.h"

struct product_queue {
    bool is_tf32;
    mlp_shape requested; /* 0: a block per tile, of the best size */
    mlp_shape largest;   /* launch so far */
    cudaError_t status;  /* the first failure */
};

/* Skips the case if the tuning cannot be met. */
bool product_queue_open(product_queue *queue, const mlp_tuning *tuning, speedup_error *error);

template <class Phase>
void queue_product(product_queue *queue, cudaStream_t stream, const Phase &phase,
                   const product_size &size);

/* Few enough for an accurate sum, and for enough slices to fill a large GPU. */
int gradient_slice_rows(int inputs, int neurons, int rows, bool is_tf32);

#endif
