/* What both CUDA engines share: two grids on the device, a stream, and the ways in and out. */
#ifndef LIFE_CUDA_STORAGE_CUH
#define LIFE_CUDA_STORAGE_CUH

#include "common/cuda_check.cuh"
#include "life/cuda/device_grid.cuh"
#include "life/engine.h"

/* The first member of either engine, so that a pointer to one is a pointer to the other. */
struct life_storage {
    life_device_layout layout;
    int width, height;
    size_t pitch;
    uint8_t *current, *spare;
    void *rule; /* in the engine's own form */
    unsigned long long *population;
    uint8_t *meeting; /* where the blocks of a launch meet; starts as zeros */
    cudaStream_t stream;
};

/* Of both grids. Each is also large enough to stage a life_grid. */
speedup_memory life_storage_memory(const life_problem *problem, size_t pitch);

bool life_storage_open(life_storage *storage, const life_problem *problem,
                       life_device_layout layout, size_t pitch, speedup_error *error);
bool life_storage_set_rule(life_storage *storage, const void *rule, size_t bytes,
                           speedup_error *error);
bool life_storage_add_meeting(life_storage *storage, size_t bytes, speedup_error *error);

/* A start is a kernel that fills the current grid, then `finish_start`. Before that kernel, `stage`
 * copies a grid's words to the spare buffer, and `clear` kills every cell of the current one. */
bool life_storage_stage(life_storage *storage, const life_grid *grid, speedup_error *error);
bool life_storage_clear(life_storage *storage, speedup_error *error);
bool life_storage_finish_start(life_storage *storage, speedup_error *error);

void life_storage_swap(life_storage *storage);

/* Waits for the stream, and reports any launch that failed. */
bool life_storage_wait(life_storage *storage, speedup_error *error);

/* Entries of life_engine. `close` also frees the engine. */
bool life_storage_fetch(void *engine, life_grid *grid, speedup_error *error);
bool life_storage_count(void *engine, uint64_t *population, speedup_error *error);
void life_storage_close(void *engine);

/* The shape of the grid-stride kernels around the evolution. */
constexpr int LIFE_HELPER_THREADS = 256;

inline unsigned life_helper_blocks(size_t items)
{
    constexpr size_t MOST = 1 << 16;
    const size_t blocks = (items + LIFE_HELPER_THREADS - 1) / LIFE_HELPER_THREADS;
    return blocks < MOST ? blocks : MOST;
}

__device__ inline size_t life_first_item()
{
    return size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline size_t life_item_stride()
{
    return size_t{gridDim.x} * blockDim.x;
}

/* Whether a coordinate lies between the dead borders, which a torus has of thickness 0. */
__device__ inline bool life_is_inside(int coordinate, int extent, int border)
{
    return unsigned(coordinate - border) < unsigned(extent - 2 * border);
}

__device__ inline bool life_staged_cell(const uint8_t *staged, int width, int x, size_t y)
{
    const size_t words_per_row = (width + 63) / 64;
    return reinterpret_cast<const uint64_t *>(staged)[y * words_per_row + x / 64] >> x % 64 & 1;
}

#endif
