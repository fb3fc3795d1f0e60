/* Max-pooling on the GPU, from a CUDA engine's grid straight into an OpenGL buffer. */
#ifndef LIFE_RENDER_INTEROP_H
#define LIFE_RENDER_INTEROP_H

#include "life/render/camera.h"

#include <speedup/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

struct interop;

/* Shares a buffer of the current OpenGL context with CUDA, or skips if that context is not on
 * CUDA's GPU. Call interop_close whenever *interop was set. */
bool interop_open(unsigned buffer, struct interop **interop, struct speedup_error *error);

/* `engine` is an open CUDA engine. Returns when the buffer is OpenGL's again. */
bool interop_pool(struct interop *interop, const void *engine, const struct camera *camera,
                  struct speedup_error *error);

void interop_close(struct interop *interop);

#ifdef __cplusplus
}
#endif

#endif
