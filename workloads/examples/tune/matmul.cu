/* A tiled matrix product on the GPU. Its tiles' sizes are fixed when it is compiled. */
#include "matmul.h"

#include <chrono>

constexpr int THREADS_X = TILE_X / WORK_X, THREADS_Y = TILE_Y / WORK_Y;
constexpr int THREADS = THREADS_X * THREADS_Y;
constexpr int LAUNCHES = 20; /* one alone is too brief to time */

/* A thread's sums are a block's width apart, so neighbours read and write neighbouring numbers. */
__global__ void __launch_bounds__(THREADS)
    multiply(const float *__restrict__ a, const float *__restrict__ b, float *product, int n)
{
    __shared__ float a_tile[TILE_K][TILE_Y + 1]; /* padded against bank conflicts */
    __shared__ float b_tile[TILE_K][TILE_X];
    const int top = blockIdx.y * TILE_Y, left = blockIdx.x * TILE_X;
    const int row = threadIdx.x / THREADS_X, column = threadIdx.x % THREADS_X;
    float sums[WORK_Y][WORK_X] = {};

    for (int first = 0; first < n; first += TILE_K) {
        for (int i = threadIdx.x; i < TILE_K * TILE_Y; i += THREADS)
            a_tile[i % TILE_K][i / TILE_K] = a[(top + i / TILE_K) * n + first + i % TILE_K];
        for (int i = threadIdx.x; i < TILE_K * TILE_X; i += THREADS)
            b_tile[i / TILE_X][i % TILE_X] = b[(first + i / TILE_X) * n + left + i % TILE_X];
        __syncthreads();
#pragma unroll 4
        for (int k = 0; k < TILE_K; k++)
            for (int y = 0; y < WORK_Y; y++)
                for (int x = 0; x < WORK_X; x++)
                    sums[y][x] +=
                        a_tile[k][row + y * THREADS_Y] * b_tile[k][column + x * THREADS_X];
        __syncthreads();
    }
    for (int y = 0; y < WORK_Y; y++)
        for (int x = 0; x < WORK_X; x++)
            product[(top + row + y * THREADS_Y) * n + left + column + x * THREADS_X] = sums[y][x];
}

static void require(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
}

static void run(float *matrices, size_t n, int launches)
{
    for (int i = 0; i < launches; i++) {
        multiply<<<dim3(n / TILE_X, n / TILE_Y), THREADS>>>(matrices, matrices + n * n,
                                                            matrices + 2 * n * n, n);
        require(cudaGetLastError());
    }
    require(cudaDeviceSynchronize());
}

int main(int count, char **arguments)
{
    const size_t n = read_order(count, arguments);
    if (n == 0)
        return 2;
    const size_t bytes = n * n * sizeof(float);
    float *matrices = make_matrices(n);
    float *on_gpu = nullptr;
    require(matrices ? cudaMalloc(&on_gpu, 3 * bytes) : cudaErrorMemoryAllocation);
    require(cudaMemcpy(on_gpu, matrices, 3 * bytes, cudaMemcpyHostToDevice));

    run(on_gpu, n, 1); /* loads the kernel, outside the timing */
    const auto start = std::chrono::steady_clock::now();
    run(on_gpu, n, LAUNCHES);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    require(cudaMemcpy(matrices, on_gpu + 2 * n * n, bytes, cudaMemcpyDeviceToHost));
    print_result(matrices, n, elapsed.count() / LAUNCHES);
    require(cudaFree(on_gpu));
    free(matrices);
    return 0;
}
