/* The rows and the weights on the device, in the order of mlp/problem.h: what both CUDA trainers
 * start from. */
#ifndef MLP_CUDA_DEVICE_PROBLEM_CUH
#define MLP_CUDA_DEVICE_PROBLEM_CUH

#include "common/cuda_check.cuh"
#include "mlp/problem.h"

/* The paper's equation 4: a step is the mean gradient's, plus a share of the step before. */
struct descent {
    float momentum;
    float rate_per_row;

    __device__ float next_step(float step, float summed_gradient) const
    {
        return fmaf(momentum, step, -rate_per_row * summed_gradient);
    }
};

struct device_problem {
    const mlp_problem *host;
    float *inputs, *targets;
    float *weights;
    float *steps; /* the last change of each weight */
    descent rule;
};

double device_problem_bytes(const mlp_problem *problem);
bool device_problem_open(device_problem *device, const mlp_problem *problem, speedup_error *error);
/* Uploads the rows, draws the initial weights and clears the steps. */
bool device_problem_load(const device_problem *device, speedup_error *error);
bool device_problem_fetch(const device_problem *device, float *weights, speedup_error *error);
void device_problem_close(device_problem *device);

template <class Item> bool device_allocate(Item **items, size_t count, speedup_error *error)
{
    CUDA_TRY(cudaMalloc(items, count * sizeof(Item)), error);
    return true;
}

/* Waits for all launches, and reports the first that failed. */
bool device_finish(speedup_error *error);

/* A launch of one thread per item, for kernels that stride when there are too many. */
constexpr unsigned SWEEP_THREADS = 256;

static inline unsigned sweep_blocks(size_t items)
{
    const size_t most = 65536, blocks = (items + SWEEP_THREADS - 1) / SWEEP_THREADS;
    return (unsigned)(blocks < most ? blocks : most);
}

static __device__ inline size_t sweep_first()
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ inline size_t sweep_stride()
{
    return (size_t)gridDim.x * blockDim.x;
}

#endif
