/* cuda/paper: backpropagation as published, with a kernel per layer and phase, a block per row and
 * a thread per neuron. With fewer blocks or threads, each takes several rows or neurons. */
#include "base/error.h"
#include "mlp/cuda/device_problem.cuh"
#include "mlp/network.h"
#include "mlp/trainer.h"

#include <limits.h>
#include <stdlib.h>

namespace
{

constexpr int MAX_THREADS = 1024;
constexpr int SUM_THREADS = 256;

struct layer {
    size_t row_count;
    int input_count, neuron_count;
    const float *inputs;     /* by row */
    float *outputs, *deltas; /* by row */
    float *weights, *steps;  /* by neuron, bias first */

    __host__ __device__ size_t weight_count() const
    {
        return (size_t)neuron_count * (input_count + 1);
    }
    __device__ const float *weights_of(int neuron) const
    {
        return weights + (size_t)neuron * (input_count + 1);
    }
};

struct paper_trainer {
    device_problem problem;
    layer *layers;
    int layer_count;
    float *outputs, *deltas; /* of all layers */
    int requested_threads;   /* 0: a thread per neuron */
    int blocks;
};

__global__ void propagate_forward(layer current)
{
    for (size_t row = blockIdx.x; row < current.row_count; row += gridDim.x) {
        const float *inputs = current.inputs + row * current.input_count;
        for (int neuron = threadIdx.x; neuron < current.neuron_count; neuron += blockDim.x) {
            const float *weights = current.weights_of(neuron);
            float sum = weights[0];
            for (int input = 0; input < current.input_count; input++)
                sum += weights[input + 1] * inputs[input];
            current.outputs[row * current.neuron_count + neuron] = 1 / (1 + expf(-sum));
        }
    }
}

__global__ void find_output_deltas(layer last, const float *targets)
{
    for (size_t row = blockIdx.x; row < last.row_count; row += gridDim.x) {
        for (int neuron = threadIdx.x; neuron < last.neuron_count; neuron += blockDim.x) {
            const size_t index = row * last.neuron_count + neuron;
            const float output = last.outputs[index];
            last.deltas[index] = (output - targets[index]) * output * (1 - output);
        }
    }
}

__global__ void find_hidden_deltas(layer current, layer next)
{
    for (size_t row = blockIdx.x; row < current.row_count; row += gridDim.x) {
        const float *next_deltas = next.deltas + row * next.neuron_count;
        for (int neuron = threadIdx.x; neuron < current.neuron_count; neuron += blockDim.x) {
            float sum = 0;
            for (int reader = 0; reader < next.neuron_count; reader++)
                sum += next.weights_of(reader)[neuron + 1] * next_deltas[reader];
            const size_t index = row * current.neuron_count + neuron;
            const float output = current.outputs[index];
            current.deltas[index] = sum * output * (1 - output);
        }
    }
}

/* A tree in shared memory, so the order is fixed. Only thread 0 gets the sum. */
__device__ double sum_over_block(double term)
{
    __shared__ double sums[SUM_THREADS];
    sums[threadIdx.x] = term;
    for (unsigned half = SUM_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    return sums[threadIdx.x];
}

/* A block per weight sums its gradient over the rows, in double. The shape of this launch is not
 * tunable, so the weights have the same bits whatever the shape of the other launches. */
__global__ void update_weights(layer current, descent rule)
{
    const size_t weight = blockIdx.x;
    const int neuron = (int)(weight / (current.input_count + 1));
    const int input = (int)(weight % (current.input_count + 1)) - 1;
    double sum = 0;
    for (size_t row = threadIdx.x; row < current.row_count; row += SUM_THREADS) {
        const float value = input < 0 ? 1 : current.inputs[row * current.input_count + input];
        sum += value * current.deltas[row * current.neuron_count + neuron];
    }
    sum = sum_over_block(sum);
    if (threadIdx.x == 0) {
        current.steps[weight] = rule.next_step(current.steps[weight], (float)sum);
        current.weights[weight] += current.steps[weight];
    }
}

int threads_for(const paper_trainer *trainer, const layer &current)
{
    return trainer->requested_threads ? trainer->requested_threads
                                      : min(current.neuron_count, MAX_THREADS);
}

void launch_epoch(const paper_trainer *trainer)
{
    const layer *first = trainer->layers, *last = first + trainer->layer_count - 1;
    const int blocks = trainer->blocks;
    for (const layer *each = first; each <= last; each++)
        propagate_forward<<<blocks, threads_for(trainer, *each)>>>(*each);
    find_output_deltas<<<blocks, threads_for(trainer, *last)>>>(*last, trainer->problem.targets);
    for (const layer *next = last; next > first; next--)
        find_hidden_deltas<<<blocks, threads_for(trainer, next[-1])>>>(next[-1], *next);
    for (const layer *each = first; each <= last; each++)
        update_weights<<<each->weight_count(), SUM_THREADS>>>(*each, trainer->problem.rule);
}

size_t output_count(const mlp_problem *problem)
{
    return mlp_network_neurons(&problem->network) * problem->training.count;
}

void describe_layers(paper_trainer *trainer)
{
    const device_problem &problem = trainer->problem;
    const int *widths = problem.host->network.widths;
    size_t outputs_before = 0, weights_before = 0;
    for (int index = 0; index < trainer->layer_count; index++) {
        layer &current = trainer->layers[index];
        current.row_count = problem.host->training.count;
        current.input_count = widths[index];
        current.neuron_count = widths[index + 1];
        current.inputs = index == 0 ? problem.inputs : trainer->layers[index - 1].outputs;
        current.outputs = trainer->outputs + outputs_before;
        current.deltas = trainer->deltas + outputs_before;
        current.weights = problem.weights + weights_before;
        current.steps = problem.steps + weights_before;
        outputs_before += current.row_count * current.neuron_count;
        weights_before += current.weight_count();
    }
}

speedup_memory paper_memory(const mlp_problem *problem, const mlp_tuning *)
{
    return {(double)sizeof(layer) * problem->network.layer_count,
            device_problem_bytes(problem) + 2.0 * sizeof(float) * (double)output_count(problem)};
}

bool paper_open(const mlp_problem *problem, const mlp_tuning *tuning, void **state,
                speedup_error *error)
{
    if (tuning->threads_per_block > MAX_THREADS)
        return SPEEDUP_SKIP(error, "a block has at most %d threads", MAX_THREADS);
    auto *trainer = (paper_trainer *)calloc(1, sizeof(paper_trainer));
    if (!trainer)
        return FAIL_NO_MEMORY(error);
    *state = trainer;
    const int block_per_row = (int)min(problem->training.count, (size_t)INT_MAX);
    trainer->blocks = tuning->blocks ? tuning->blocks : block_per_row;
    trainer->requested_threads = tuning->threads_per_block;
    trainer->layer_count = problem->network.layer_count;
    trainer->layers = (layer *)calloc(trainer->layer_count, sizeof(layer));
    if (!trainer->layers)
        return FAIL_NO_MEMORY(error);
    if (!device_problem_open(&trainer->problem, problem, error) ||
        !device_allocate(&trainer->outputs, output_count(problem), error) ||
        !device_allocate(&trainer->deltas, output_count(problem), error))
        return false;
    describe_layers(trainer);
    return true;
}

bool paper_load(void *state, speedup_error *error)
{
    return device_problem_load(&((paper_trainer *)state)->problem, error);
}

bool paper_train(void *state, int64_t epochs, speedup_error *error)
{
    for (int64_t epoch = 0; epoch < epochs; epoch++) {
        launch_epoch((const paper_trainer *)state);
        CUDA_TRY(cudaGetLastError(), error);
    }
    return device_finish(error);
}

bool paper_fetch(void *state, float *weights, speedup_error *error)
{
    return device_problem_fetch(&((paper_trainer *)state)->problem, weights, error);
}

mlp_shape paper_shape(const void *state)
{
    const auto *trainer = (const paper_trainer *)state;
    int threads = 0;
    for (int index = 0; index < trainer->layer_count; index++)
        threads = max(threads, threads_for(trainer, trainer->layers[index]));
    return {threads, trainer->blocks};
}

void paper_close(void *state)
{
    auto *trainer = (paper_trainer *)state;
    cudaFree(trainer->outputs);
    cudaFree(trainer->deltas);
    device_problem_close(&trainer->problem);
    free(trainer->layers);
    free(trainer);
}

} // namespace

const mlp_trainer mlp_cuda_paper = {paper_memory, paper_open,  paper_load,  paper_train,
                                    paper_fetch,  paper_shape, paper_close, nullptr};
