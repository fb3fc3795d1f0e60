/* A network of up to two hidden layers and 64 values across, all of whose products are one kernel.
 */
#ifndef MLP_CUDA_FUSED_NETWORK_CUH
#define MLP_CUDA_FUSED_NETWORK_CUH

#include "mlp/cuda/layer.cuh"
#include "mlp/trainer.h"

/* A block leaves so many slices of a hidden layer's gradient, and one of the last layer's. */
constexpr int FUSED_HALVES = 2;

bool can_fuse(const mlp_network *network, int shared_words);
int fused_slice_rows(int rows);
/* A rough count. */
double fused_cycles(const mlp_network *network, int rows, bool is_tf32);

/* `batch` has the first layer's inputs and the last one's targets. */
cudaError_t queue_fused_network(cudaStream_t stream, const layer *layers, int layer_count,
                                const layer_batch &batch, bool is_tf32, mlp_shape *shape);

#endif
