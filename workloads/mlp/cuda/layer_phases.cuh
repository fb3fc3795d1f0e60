/* A layer's three products, as Phases of product.cuh. */
#ifndef MLP_CUDA_LAYER_PHASES_CUH
#define MLP_CUDA_LAYER_PHASES_CUH

#include "mlp/cuda/layer.cuh"
#include "mlp/cuda/sigmoid.cuh"

/* Rows by neurons, over the inputs. */
struct forward_phase {
    static constexpr bool LEFT_RUNS_ALONG_K = true, SUMS_RIGHT = false;
    matrix left, right; /* the inputs; the weights by input */
    matrix biases, neurons;

    static forward_phase of(const layer &current, const layer_batch &batch)
    {
        return {batch.inputs, current.by_input, current.biases(), current.outputs};
    }

    __device__ float4 finish(int, int neuron, float4 sums) const
    {
        const float4 bias = biases.quad(0, neuron);
        return {sigmoid(sums.x + bias.x), sigmoid(sums.y + bias.y), sigmoid(sums.z + bias.z),
                sigmoid(sums.w + bias.w)};
    }
    __device__ void store(int row, int neuron, int, float4 outputs) const
    {
        neurons.quad(row, neuron) = outputs;
    }
};

/* Rows by inputs, over the neurons. */
struct backward_phase {
    static constexpr bool LEFT_RUNS_ALONG_K = true, SUMS_RIGHT = false;
    matrix left, right; /* the deltas; the weights by neuron */
    matrix inputs, input_deltas;

    static backward_phase of(const layer &current, const layer_batch &batch)
    {
        return {current.deltas, current.by_neuron, batch.inputs, batch.input_deltas};
    }

    __device__ float4 finish(int row, int input, float4 sums) const
    {
        const float4 values = inputs.quad(row, input);
        return {sums.x * slope_at(values.x), sums.y * slope_at(values.y),
                sums.z * slope_at(values.z), sums.w * slope_at(values.w)};
    }
    __device__ void store(int row, int input, int, float4 deltas) const
    {
        input_deltas.quad(row, input) = deltas;
    }
};

/* Inputs by neurons, over the rows. The biases' gradient follows as one more input's. */
struct gradient_phase {
    static constexpr bool LEFT_RUNS_ALONG_K = false, SUMS_RIGHT = true;
    matrix left, right; /* the inputs; the deltas */
    matrix parts;       /* by slice, then by input */
    int input_count;
    bool adds;

    static __host__ __device__ gradient_phase of(const layer &current, const layer_batch &batch)
    {
        return {batch.inputs, current.deltas, current.parts, current.input_count, batch.adds};
    }

    __device__ float4 finish(int, int, float4 sums) const
    {
        return sums;
    }
    __device__ void store(int input, int neuron, int slice, float4 sums) const
    {
        float4 &part = parts.quad(slice * (input_count + 1) + input, neuron);
        const float4 earlier = adds ? part : float4{};
        part = {earlier.x + sums.x, earlier.y + sums.y, earlier.z + sums.z, earlier.w + sums.w};
    }
    __device__ void store_sum(int neuron, int slice, float sum) const
    {
        float &part = *parts.at(slice * (input_count + 1) + input_count, neuron);
        part = adds ? part + sum : sum;
    }
};

#endif
