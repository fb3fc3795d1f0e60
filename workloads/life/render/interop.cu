/* A thread per pixel, in the order of the frame's bits, so a warp's ballot is half a tile. */
#include "life/render/interop.h"

#include "base/error.h"
#include "common/cuda_check.cuh"
#include "life/cuda/device_grid.cuh"

#include <cuda_gl_interop.h>
#include <stdlib.h>

constexpr unsigned TILE_PIXELS = TILE_SIDE * TILE_SIDE;
constexpr unsigned POOL_THREADS = 256;

struct interop {
    cudaStream_t stream;
    cudaGraphicsResource_t resource;
};

__device__ static bool any_alive(const life_device_grid &grid, span columns, span rows)
{
    bool alive = false;
    for (int y = rows.first; y < rows.end && !alive; y++)
        for (int x = columns.first; x < columns.end; x++)
            alive |= life_device_cell(grid, x, y);
    return alive;
}

__global__ static void pool_pixels(life_device_grid grid, camera view, uint32_t *half_tiles)
{
    const unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned tile = pixel / TILE_PIXELS;
    if (tile >= camera_tile_count(&view))
        return;
    const int x = tile % camera_tiles(view.x) * TILE_SIDE + pixel % TILE_SIDE;
    const int y = tile / camera_tiles(view.x) * TILE_SIDE + pixel % TILE_PIXELS / TILE_SIDE;
    const bool is_lit = any_alive(grid, camera_cells(view.x, x), camera_cells(view.y, y));
    const uint32_t half_tile = __ballot_sync(~0U, is_lit);
    if (pixel % warpSize == 0)
        half_tiles[pixel / warpSize] = half_tile;
}

static bool require_shared_device(speedup_error *error)
{
    int ours = 0;
    CUDA_TRY(cudaGetDevice(&ours), error);
    int theirs = 0;
    unsigned count = 0;
    if (cudaGLGetDevices(&count, &theirs, 1, cudaGLDeviceListAll) == cudaSuccess && count > 0 &&
        theirs == ours)
        return true;
    (void)cudaGetLastError(); /* or the engine's next launch would report it */
    return SPEEDUP_SKIP(error, "OpenGL does not run on CUDA's GPU");
}

bool interop_open(unsigned buffer, interop **opened, speedup_error *error)
{
    if (!require_shared_device(error))
        return false;
    interop *self = *opened = static_cast<interop *>(calloc(1, sizeof(interop)));
    if (!self)
        return FAIL_NO_MEMORY(error);
    CUDA_TRY(cudaStreamCreateWithFlags(&self->stream, cudaStreamNonBlocking), error);
    CUDA_TRY(cudaGraphicsGLRegisterBuffer(&self->resource, buffer,
                                          cudaGraphicsRegisterFlagsWriteDiscard),
             error);
    return true;
}

bool interop_pool(interop *self, const void *engine, const camera *view, speedup_error *error)
{
    void *tiles = nullptr;
    size_t bytes = 0;
    CUDA_TRY(cudaGraphicsMapResources(1, &self->resource, self->stream), error);
    CUDA_TRY(cudaGraphicsResourceGetMappedPointer(&tiles, &bytes, self->resource), error);
    const unsigned pixels = camera_tile_count(view) * TILE_PIXELS;
    pool_pixels<<<(pixels + POOL_THREADS - 1) / POOL_THREADS, POOL_THREADS, 0, self->stream>>>(
        life_cuda_current_grid(engine), *view, static_cast<uint32_t *>(tiles));
    CUDA_TRY(cudaGetLastError(), error);
    CUDA_TRY(cudaGraphicsUnmapResources(1, &self->resource, self->stream), error);
    CUDA_TRY(cudaStreamSynchronize(self->stream), error);
    return true;
}

void interop_close(interop *self)
{
    if (self->resource)
        cudaGraphicsUnregisterResource(self->resource);
    if (self->stream)
        cudaStreamDestroy(self->stream);
    free(self);
}
