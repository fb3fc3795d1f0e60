/* A tiled matrix product on the GPU. Its tiles' sizes are fixed when it is compiled. */
constexpr int THREADS_X = tile_x / work_x, THREADS_Y = tile_y / work_y;
constexpr int THREADS = THREADS_X * THREADS_Y;

/* A thread's sums are a block's width apart, so neighbours read and write neighbouring numbers. */
__global__ void __launch_bounds__(THREADS)
    multiply(const float *__restrict__ a, const float *__restrict__ b, float *product, int n)
{
    __shared__ float a_tile[tile_k][tile_y + 1]; /* padded against bank conflicts */
    __shared__ float b_tile[tile_k][tile_x];
    const int top = blockIdx.y * tile_y, left = blockIdx.x * tile_x;
    const int row = threadIdx.x / THREADS_X, column = threadIdx.x % THREADS_X;
    float sums[work_y][work_x] = {};

    for (int first = 0; first < n; first += tile_k) {
        for (int i = threadIdx.x; i < tile_k * tile_y; i += THREADS)
            a_tile[i % tile_k][i / tile_k] = a[(top + i / tile_k) * n + first + i % tile_k];
        for (int i = threadIdx.x; i < tile_k * tile_x; i += THREADS)
            b_tile[i / tile_x][i % tile_x] = b[(first + i / tile_x) * n + left + i % tile_x];
        __syncthreads();
#pragma unroll 4
        for (int k = 0; k < tile_k; k++)
            for (int y = 0; y < work_y; y++)
                for (int x = 0; x < work_x; x++)
                    sums[y][x] +=
                        a_tile[k][row + y * THREADS_Y] * b_tile[k][column + x * THREADS_X];
        __syncthreads();
    }
    for (int y = 0; y < work_y; y++)
        for (int x = 0; x < work_x; x++)
            product[(top + row + y * THREADS_Y) * n + left + column + x * THREADS_X] = sums[y][x];
}
