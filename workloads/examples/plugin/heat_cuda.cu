/* The CUDA implementation: a thread per point, a launch per iteration. */
#include "heat.h"

#include <cstdlib>

struct device_plates {
    const speedup_case *request;
    size_t size, bytes;
    float *host, *current, *next;
};

__global__ static void relax(const float *from, float *to, size_t size)
{
    const size_t x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    const size_t i = (blockIdx.y + 1) * size + x;
    if (x < size - 1)
        to[i] = 0.25F * (from[i - 1] + from[i + 1] + from[i - size] + from[i + size]);
}

static bool check(cudaError_t status, speedup_error *error)
{
    return status == cudaSuccess || SPEEDUP_FAIL(error, "CUDA: %s", cudaGetErrorString(status));
}

static bool open_plates(const speedup_case *request, void **state, speedup_error *error)
{
    auto *plates = static_cast<device_plates *>(*state = calloc(1, sizeof(device_plates)));
    if (!plates)
        return SPEEDUP_FAIL(error, "out of memory");
    plates->request = request;
    plates->size = request->values[HEAT_SIZE].integer;
    plates->bytes = plates->size * plates->size * sizeof(float);
    return check(cudaMallocHost(&plates->host, plates->bytes), error) &&
           check(cudaMalloc(&plates->current, plates->bytes), error) &&
           check(cudaMalloc(&plates->next, plates->bytes), error);
}

static bool load(void *state, speedup_error *error)
{
    auto *plates = static_cast<device_plates *>(state);
    heat_fill(plates->host, plates->size, plates->request->problem->seed);
    return check(cudaMemcpy(plates->current, plates->host, plates->bytes, cudaMemcpyDefault),
                 error) &&
           check(cudaMemcpy(plates->next, plates->host, plates->bytes, cudaMemcpyDefault), error);
}

static bool run(void *state, int64_t steps, speedup_error *error)
{
    auto *plates = static_cast<device_plates *>(state);
    const unsigned threads = plates->request->values[HEAT_THREADS_PER_BLOCK].integer;
    const unsigned inner = plates->size - 2;
    for (int64_t step = 0; step < steps; step++) {
        relax<<<dim3((inner + threads - 1) / threads, inner), threads>>>(
            plates->current, plates->next, plates->size);
        float *done = plates->next;
        plates->next = plates->current;
        plates->current = done;
    }
    /* The clock stops when this function returns, so the device must have finished. */
    return check(cudaGetLastError(), error) && check(cudaDeviceSynchronize(), error);
}

static bool fetch(void *state, speedup_error *error)
{
    auto *plates = static_cast<device_plates *>(state);
    return check(cudaMemcpy(plates->host, plates->current, plates->bytes, cudaMemcpyDefault),
                 error);
}

static bool describe(void *state, speedup_output *output, speedup_error *)
{
    auto *plates = static_cast<device_plates *>(state);
    heat_describe(plates->host, plates->size, output);
    return true;
}

static void close_plates(void *state)
{
    auto *plates = static_cast<device_plates *>(state);
    cudaFreeHost(plates->host);
    cudaFree(plates->current);
    cudaFree(plates->next);
    free(plates);
}

static const char *const tuning[] = {"threads_per_block", nullptr};

const speedup_implementation heat_cuda = {
    .name = "cuda",
    .tuning = tuning,
    .open = open_plates,
    .load = load,
    .run = run,
    .fetch = fetch,
    .output = describe,
    .close = close_plates,
};
