/* Allocates, fills and reads back the device's copy of a problem. */
#include "mlp/cuda/device_problem.cuh"

#include <curand_kernel.h>

static __global__ void draw_weights(float *weights, size_t count, uint64_t seed)
{
    for (size_t weight = sweep_first(); weight < count; weight += sweep_stride()) {
        curandStatePhilox4_32_10_t stream;
        curand_init(seed, 0, weight, &stream);
        weights[weight] = (float)((curand(&stream) / 2147483648.0 - 1) * 1.2);
    }
}

static size_t input_count(const mlp_problem *problem)
{
    return problem->training.count * problem->network.widths[0];
}

static size_t target_count(const mlp_problem *problem)
{
    return problem->training.count * problem->network.widths[problem->network.layer_count];
}

static bool upload(float *device, const float *host, size_t count, speedup_error *error)
{
    CUDA_TRY(cudaMemcpy(device, host, count * sizeof *host, cudaMemcpyHostToDevice), error);
    return true;
}

double device_problem_bytes(const mlp_problem *problem)
{
    return sizeof(float) * ((double)input_count(problem) + (double)target_count(problem) +
                            2.0 * (double)problem->network.weight_count);
}

bool device_problem_open(device_problem *device, const mlp_problem *problem, speedup_error *error)
{
    device->host = problem;
    device->rule.momentum = problem->momentum;
    device->rule.rate_per_row = (float)(problem->learning_rate / (double)problem->training.count);
    return device_allocate(&device->inputs, input_count(problem), error) &&
           device_allocate(&device->targets, target_count(problem), error) &&
           device_allocate(&device->weights, problem->network.weight_count, error) &&
           device_allocate(&device->steps, problem->network.weight_count, error);
}

bool device_problem_load(const device_problem *device, speedup_error *error)
{
    const mlp_problem *problem = device->host;
    if (!upload(device->inputs, problem->training.inputs, input_count(problem), error) ||
        !upload(device->targets, problem->training.targets, target_count(problem), error))
        return false;
    const size_t count = problem->network.weight_count;
    CUDA_TRY(cudaMemset(device->steps, 0, count * sizeof(float)), error);
    draw_weights<<<sweep_blocks(count), SWEEP_THREADS>>>(device->weights, count, problem->seed);
    return device_finish(error);
}

bool device_problem_fetch(const device_problem *device, float *weights, speedup_error *error)
{
    const size_t bytes = device->host->network.weight_count * sizeof *weights;
    CUDA_TRY(cudaMemcpy(weights, device->weights, bytes, cudaMemcpyDeviceToHost), error);
    return true;
}

void device_problem_close(device_problem *device)
{
    cudaFree(device->inputs);
    cudaFree(device->targets);
    cudaFree(device->weights);
    cudaFree(device->steps);
}

bool device_finish(speedup_error *error)
{
    CUDA_TRY(cudaGetLastError(), error);
    CUDA_TRY(cudaDeviceSynchronize(), error);
    return true;
}
