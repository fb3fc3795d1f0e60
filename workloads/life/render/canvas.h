/* The vertex buffer of a frame, and the shaders that draw it in the current OpenGL context.
 * Its objects last as long as that context. */
#ifndef LIFE_RENDER_CANVAS_H
#define LIFE_RENDER_CANVAS_H

#include "life/render/camera.h"

#include <speedup/workload.h>

struct canvas {
    unsigned vertex_buffer;
    int frame_uniform, covered_uniform;
    const char *renderer; /* as the driver names it */
};

/* After gl_load. */
bool canvas_open(struct canvas *canvas, struct speedup_error *error);

/* Sizes the buffer for this camera's frame. What it held is lost. */
bool canvas_resize(const struct camera *camera, struct speedup_error *error);

/* Starts drawing the buffer, and does not wait. */
bool canvas_draw(const struct canvas *canvas, const struct camera *camera,
                 struct speedup_error *error);

#endif
