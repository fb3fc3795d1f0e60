/* Device memory of the CUDA engines, and the kernels that read a grid in any layout. */
#include "life/cuda/storage.cuh"

#include <stdlib.h>

/* A life_grid's row, counted in words of 32 cells. */
__host__ __device__ static size_t half_words_per_row(int width)
{
    return size_t(width + 63) / 64 * 2;
}

static size_t staged_bytes(int width, int height)
{
    return half_words_per_row(width) * sizeof(uint32_t) * height;
}

static size_t buffer_bytes(int width, int height, size_t pitch)
{
    const size_t staged = staged_bytes(width, height);
    return pitch * height > staged ? pitch * height : staged;
}

__device__ static uint32_t gather_half_word(const life_device_grid &grid, size_t index)
{
    const size_t per_row = half_words_per_row(grid.width);
    const int first = index % per_row * 32, y = index / per_row;
    uint32_t word = 0;
    for (int bit = 0; bit < min(32, grid.width - first); bit++)
        word |= uint32_t{life_device_cell(grid, first + bit, y)} << bit;
    return word;
}

__global__ static void pack_cells(life_device_grid grid, uint32_t *packed, size_t count)
{
    for (size_t index = life_first_item(); index < count; index += life_item_stride())
        packed[index] = gather_half_word(grid, index);
}

__global__ static void count_cells(life_device_grid grid, unsigned long long *population,
                                   size_t count)
{
    unsigned long long alive = 0;
    for (size_t index = life_first_item(); index < count; index += life_item_stride())
        alive += __popc(gather_half_word(grid, index));
    atomicAdd(population, alive);
}

life_device_grid life_cuda_current_grid(const void *engine)
{
    const auto *storage = static_cast<const life_storage *>(engine);
    return {storage->current, storage->pitch, storage->width, storage->height, storage->layout};
}

speedup_memory life_storage_memory(const life_problem *problem, size_t pitch)
{
    return {0, 2.0 * buffer_bytes(problem->width, problem->height, pitch)};
}

bool life_storage_open(life_storage *storage, const life_problem *problem,
                       life_device_layout layout, size_t pitch, speedup_error *error)
{
    storage->layout = layout;
    storage->width = problem->width;
    storage->height = problem->height;
    storage->pitch = pitch;
    const size_t bytes = buffer_bytes(problem->width, problem->height, pitch);
    CUDA_TRY(cudaStreamCreateWithFlags(&storage->stream, cudaStreamNonBlocking), error);
    CUDA_TRY(cudaMalloc(&storage->current, bytes), error);
    CUDA_TRY(cudaMalloc(&storage->spare, bytes), error);
    CUDA_TRY(cudaMalloc(&storage->population, sizeof *storage->population), error);
    return true;
}

static bool copy(life_storage *storage, void *to, const void *from, size_t bytes,
                 speedup_error *error)
{
    CUDA_TRY(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, storage->stream), error);
    return life_storage_wait(storage, error);
}

static bool fill(life_storage *storage, void *to, int byte, size_t bytes, speedup_error *error)
{
    CUDA_TRY(cudaMemsetAsync(to, byte, bytes, storage->stream), error);
    return true;
}

bool life_storage_set_rule(life_storage *storage, const void *rule, size_t bytes,
                           speedup_error *error)
{
    CUDA_TRY(cudaMalloc(&storage->rule, bytes), error);
    return copy(storage, storage->rule, rule, bytes, error);
}

bool life_storage_add_meeting(life_storage *storage, size_t bytes, speedup_error *error)
{
    CUDA_TRY(cudaMalloc(&storage->meeting, bytes), error);
    return fill(storage, storage->meeting, 0, bytes, error);
}

bool life_storage_stage(life_storage *storage, const life_grid *grid, speedup_error *error)
{
    const size_t bytes = staged_bytes(grid->width, grid->height);
    return copy(storage, storage->spare, grid->words, bytes, error);
}

bool life_storage_clear(life_storage *storage, speedup_error *error)
{
    return fill(storage, storage->current, 0, storage->pitch * storage->height, error);
}

bool life_storage_finish_start(life_storage *storage, speedup_error *error)
{
    constexpr int POISON = 0xff;
    return fill(storage, storage->spare, POISON, storage->pitch * storage->height, error) &&
           life_storage_wait(storage, error);
}

void life_storage_swap(life_storage *storage)
{
    uint8_t *const previous = storage->current;
    storage->current = storage->spare;
    storage->spare = previous;
}

bool life_storage_wait(life_storage *storage, speedup_error *error)
{
    CUDA_TRY(cudaGetLastError(), error);
    CUDA_TRY(cudaStreamSynchronize(storage->stream), error);
    return true;
}

bool life_storage_fetch(void *engine, life_grid *grid, speedup_error *error)
{
    auto *storage = static_cast<life_storage *>(engine);
    const size_t count = half_words_per_row(storage->width) * storage->height;
    pack_cells<<<life_helper_blocks(count), LIFE_HELPER_THREADS, 0, storage->stream>>>(
        life_cuda_current_grid(engine), reinterpret_cast<uint32_t *>(storage->spare), count);
    return copy(storage, grid->words, storage->spare, count * sizeof(uint32_t), error);
}

bool life_storage_count(void *engine, uint64_t *population, speedup_error *error)
{
    auto *storage = static_cast<life_storage *>(engine);
    if (!fill(storage, storage->population, 0, sizeof *population, error))
        return false;
    const size_t count = half_words_per_row(storage->width) * storage->height;
    count_cells<<<life_helper_blocks(count), LIFE_HELPER_THREADS, 0, storage->stream>>>(
        life_cuda_current_grid(engine), storage->population, count);
    return copy(storage, population, storage->population, sizeof *population, error);
}

void life_storage_close(void *engine)
{
    auto *storage = static_cast<life_storage *>(engine);
    cudaFree(storage->current);
    cudaFree(storage->spare);
    cudaFree(storage->rule);
    cudaFree(storage->population);
    cudaFree(storage->meeting);
    if (storage->stream)
        cudaStreamDestroy(storage->stream);
    /* A failure was reported when it happened, and must not be blamed on the next engine. */
    cudaGetLastError();
    free(engine);
}
