/* A layer's three products, as Phases of product.cuh. */
#ifndef MLP_CUDA_LAYER_PHASES_CUH
#define MLP_CUDA_LAYER_PHASES_CUH

#include "mlp/cuda/layer.cuh"

/* result(m, n) = sum over k of left(m, k) * right(k, n) */
struct product {
    operand left, right;
    product_size size;
};

/* Rows by neurons, over the inputs. */
struct forward_phase {
    static constexpr bool LEFT_RUNS_ALONG_K = true, RIGHT_RUNS_ALONG_K = false, SUMS_RIGHT = false;
    matrix biases;
    operand_writer neurons;

    static product product_of(const layer &current, const layer_batch &batch)
    {
        const int terms = current.input_count;
        return {batch.inputs, current.factor, {batch.rows, current.neuron_count, terms, terms, 1}};
    }

    /* Outputs that no product takes stay floats. */
    static __device__ forward_phase of(const layer &current, const layer_batch &,
                                       number_format format)
    {
        const operand &outputs = current.outputs;
        return {current.biases(),
                {outputs.known_as(outputs.format == FLOATS ? FLOATS : format), [] { return 1; }}};
    }

    __device__ float4 finish(int, int neuron, float4 sums) const
    {
        sums = sums + biases.quad(0, neuron);
        return {sigmoid(sums.x), sigmoid(sums.y), sigmoid(sums.z), sigmoid(sums.w)};
    }
    __device__ void store(int row, int neuron, int, float4 outputs)
    {
        neurons.put(row, neuron, outputs);
    }
};

/* Rows by inputs, over the neurons. */
struct backward_phase {
    static constexpr bool LEFT_RUNS_ALONG_K = true, RIGHT_RUNS_ALONG_K = true, SUMS_RIGHT = false;
    operand_reader inputs;
    operand_writer input_deltas;

    static product product_of(const layer &current, const layer_batch &batch)
    {
        const int terms = current.neuron_count;
        const operand turned = {current.by_neuron, FLOATS, nullptr};
        return {current.deltas,
                current.factor.format == FLOATS ? turned : current.factor,
                {batch.rows, current.input_count, terms, terms, 1}};
    }

    static __device__ backward_phase of(const layer &current, const layer_batch &batch,
                                        number_format format)
    {
        return {{batch.inputs.known_as(format)},
                {batch.input_deltas.known_as(format),
                 [&] { return current.passed_bound(current.deltas.range->largest); }}};
    }

    __device__ float4 finish(int row, int input, float4 sums) const
    {
        const float4 values = inputs.get(row, input);
        return {sums.x * slope_at(values.x), sums.y * slope_at(values.y),
                sums.z * slope_at(values.z), sums.w * slope_at(values.w)};
    }
    __device__ void store(int row, int input, int, float4 deltas)
    {
        input_deltas.put(row, input, deltas);
    }
};

/* Inputs by neurons, over the rows. The biases' gradient follows as one more input's. */
struct gradient_phase {
    static constexpr bool LEFT_RUNS_ALONG_K = false, RIGHT_RUNS_ALONG_K = false, SUMS_RIGHT = true;
    matrix parts; /* by slice, then by input */
    int input_count;
    bool adds;

    static product product_of(const layer &current, const layer_batch &batch)
    {
        return {batch.inputs,
                current.deltas,
                {current.input_count, current.neuron_count, batch.rows, current.slice_rows,
                 current.slices}};
    }

    static __device__ gradient_phase of(const layer &current, const layer_batch &batch,
                                        number_format)
    {
        return {current.parts, current.input_count, batch.adds};
    }

    __device__ float4 finish(int, int, float4 sums) const
    {
        return sums;
    }
    __device__ void store(int input, int neuron, int slice, float4 sums) const
    {
        float4 &part = parts.quad(slice * (input_count + 1) + input, neuron);
        part = adds ? part + sums : sums;
    }
    __device__ void store_sum(int neuron, int slice, float sum) const
    {
        float &part = *parts.at(slice * (input_count + 1) + input_count, neuron);
        part = adds ? part + sum : sum;
    }
};

#endif
