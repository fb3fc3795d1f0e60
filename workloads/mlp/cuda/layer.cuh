/* One layer of a wide network on the device, and the kernels over all layers' weights. */
#ifndef MLP_CUDA_LAYER_CUH
#define MLP_CUDA_LAYER_CUH

#include "mlp/cuda/device_problem.cuh"
#include "mlp/cuda/matrix.cuh"

enum layer_method { LAYER_BY_PRODUCTS, LAYER_BY_BLAS, LAYER_NARROW, LAYER_FUSED };

struct layer {
    layer_method method;
    int input_count, neuron_count;
    int slice_rows, slices;
    int team_bits; /* 2^this threads add up the slices of a weight */

    matrix outputs, deltas; /* by row of the batch */
    matrix by_input;        /* the weights, and the biases as one more input's */
    matrix by_neuron;       /* the weights again, where a product wants them so */
    matrix parts;           /* of the gradient: by slice, then like `by_input` */
    float *weights;         /* the problem's, at the start and at the end */
    float *steps;           /* like `by_input`, but not padded */

    __host__ __device__ matrix biases() const
    {
        return {by_input.at(input_count, 0), by_input.pitch};
    }
    __host__ __device__ size_t quad_count() const
    {
        return (size_t)(input_count + 1) * (by_input.pitch / QUAD);
    }
};

/* The rows that are on their way through a layer. */
struct layer_batch {
    int rows;
    bool adds;                   /* to the gradient of earlier batches */
    matrix inputs, input_deltas; /* the first layer has no deltas to pass on */
    matrix targets;              /* of the last layer; not padded */
};

__global__ void find_last_deltas(layer last, layer_batch batch);

/* The grid's y is the layer. */
__global__ void spread_weights(const layer *layers);
__global__ void gather_weights(const layer *layers);
__global__ void update_weights(const layer *layers, descent rule);

#endif
