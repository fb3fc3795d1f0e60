/* Which cells each pixel of a frame shows. In fixed point, so that the CPU and the GPU agree.
 *
 * A frame is a bit per pixel, in tiles of 8 x 8 that run row by row from the top left. Pixel (x, y)
 * of a tile is bit x of its byte y, and each tile is one vertex. */
#ifndef LIFE_RENDER_CAMERA_H
#define LIFE_RENDER_CAMERA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define CAMERA_INLINE __host__ __device__ inline
#else
#define CAMERA_INLINE static inline
#endif

enum { CAMERA_FRACTION_BITS = 24, TILE_SIDE = 8, TILE_BYTES = 8 };

struct camera_axis {
    int pixels, cells;
    int64_t origin; /* where the first pixel starts */
    int64_t step;   /* the length of a pixel */
};

struct camera {
    struct camera_axis x, y;
};

struct span {
    int first, end; /* empty if first >= end */
};

/* The cells whose centres lie in a pixel; or, where cells are the larger, the one under the pixel's
 * centre. Empty beyond the grid. */
CAMERA_INLINE struct span camera_cells(struct camera_axis axis, int pixel)
{
    const int64_t cell = INT64_C(1) << CAMERA_FRACTION_BITS;
    const int64_t start = axis.origin + pixel * axis.step;
    const int64_t first =
        (start + (axis.step < cell ? axis.step : cell) / 2) >> CAMERA_FRACTION_BITS;
    const int64_t end =
        axis.step < cell ? first + 1 : (start + axis.step + cell / 2) >> CAMERA_FRACTION_BITS;
    const struct span cells = {first < 0 ? 0 : (int)first,
                               end > axis.cells ? axis.cells : (int)end};
    return cells;
}

CAMERA_INLINE int camera_tiles(struct camera_axis axis)
{
    return (axis.pixels + TILE_SIDE - 1) / TILE_SIDE;
}

CAMERA_INLINE size_t camera_tile_count(const struct camera *camera)
{
    return (size_t)camera_tiles(camera->x) * (size_t)camera_tiles(camera->y);
}

/* Centres a whole grid in a frame, as large as it fits. */
struct camera camera_fit(int frame_width, int frame_height, int grid_width, int grid_height);

/* Magnifies around a point of the frame, within limits. */
void camera_zoom(struct camera *camera, double factor, double x, double y);

/* Drags the grid by so many pixels. Some of it stays under the frame's centre. */
void camera_pan(struct camera *camera, double right, double down);

/* The pixels that show part of the grid. */
struct span camera_covered(struct camera_axis axis);

#endif
