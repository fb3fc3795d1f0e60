/* Max-pooling on the CPU: a pixel is lit if any of its cells is alive. */
#ifndef LIFE_RENDER_POOL_H
#define LIFE_RENDER_POOL_H

#include "life/problem.h"
#include "life/render/camera.h"

#include <speedup/workload.h>

/* Overwrites every tile of the camera's frame, on so many OpenMP threads. */
bool pool_grid(const struct life_grid *grid, const struct camera *camera, int threads,
               uint8_t *tiles, struct speedup_error *error);

#endif
