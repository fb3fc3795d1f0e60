/* A last layer of few neurons, whose three products are one pass over its inputs. */
#ifndef MLP_CUDA_NARROW_LAYER_CUH
#define MLP_CUDA_NARROW_LAYER_CUH

#include "mlp/cuda/layer.cuh"

bool is_narrow_layer(int inputs, int neurons);
int narrow_slice_rows(int inputs, int neurons, int rows);

/* Given `input_biases`, the inputs are sums that still lack those and their sigmoid. */
cudaError_t queue_narrow_layer(cudaStream_t stream, const layer &last, const layer_batch &batch,
                               matrix input_biases);

#endif
