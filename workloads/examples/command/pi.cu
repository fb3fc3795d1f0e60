/* Integrates 4 / (1 + x^2) from 0 to 1 on the GPU. */
#include <chrono>
#include <cstdio>
#include <cstdlib>

constexpr int BLOCKS = 1024, THREADS = 256;

__device__ double total;

__global__ void integrate(long intervals)
{
    const double width = 1.0 / intervals;
    double sum = 0;
    for (long i = blockIdx.x * THREADS + threadIdx.x; i < intervals; i += BLOCKS * THREADS) {
        const double x = (i + 0.5) * width;
        sum += 4 / (1 + x * x) * width;
    }
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        sum += __shfl_down_sync(~0U, sum, offset);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(&total, sum);
}

static cudaError_t run(long intervals)
{
    integrate<<<BLOCKS, THREADS>>>(intervals);
    const cudaError_t status = cudaGetLastError();
    return status ? status : cudaDeviceSynchronize();
}

int main(int count, char **arguments)
{
    const long intervals = count == 2 ? strtol(arguments[1], nullptr, 10) : 0;
    if (intervals < 1) {
        fprintf(stderr, "usage: %s INTERVALS\n", arguments[0]);
        return 2;
    }

    cudaError_t status = run(0); /* creates the context and loads the kernel, outside the timing */
    const auto start = std::chrono::steady_clock::now();
    status = status ? status : run(intervals);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    double pi = 0;
    status = status ? status : cudaMemcpyFromSymbol(&pi, total, sizeof pi);
    if (status) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    printf("pi %.15f\nelapsed %.9f\n", pi, elapsed.count());
    return 0;
}
