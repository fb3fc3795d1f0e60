/* A work-group turns a square in local memory, so that it both reads and writes along rows. */
__kernel void transpose(__global const float *matrix, __global float *turned, int n)
{
    __local float square[tile][tile + 1]; /* padded against bank conflicts */
    const long left = get_group_id(0) * tile, top = get_group_id(1) * tile;
    const int x = get_local_id(0);
    for (int y = get_local_id(1); y < tile; y += get_local_size(1))
        if (top + y < n && left + x < n)
            square[y][x] = matrix[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < tile; y += get_local_size(1))
        if (left + y < n && top + x < n)
            turned[(left + y) * n + top + x] = square[x][y];
}
