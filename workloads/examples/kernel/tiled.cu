/* A block turns a square in shared memory, so that it both reads and writes along rows. */
__global__ void transpose(const float *matrix, float *turned, int n)
{
    __shared__ float square[tile][tile + 1]; /* padded against bank conflicts */
    const long left = blockIdx.x * tile, top = blockIdx.y * tile;
    const int x = threadIdx.x;
    for (int y = threadIdx.y; y < tile; y += blockDim.y)
        if (top + y < n && left + x < n)
            square[y][x] = matrix[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < tile; y += blockDim.y)
        if (left + y < n && top + x < n)
            turned[(left + y) * n + top + x] = square[x][y];
}
