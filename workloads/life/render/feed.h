/* Carries an engine's current generation into a canvas's vertex buffer. */
#ifndef LIFE_RENDER_FEED_H
#define LIFE_RENDER_FEED_H

#include "life/engine.h"
#include "life/render/canvas.h"

struct feed_source {
    const struct life_engine *engine;
    void *state; /* of the open engine */
    int threads;
};

struct feed {
    struct feed_source source;
    struct interop *interop; /* NULL: frames are pooled on the host, from `grid` into `tiles` */
    struct life_grid grid;
    uint8_t *tiles;
};

/* Sizes the canvas for the camera's frame. A CUDA engine fills it in place; if OpenGL is on another
 * device, that is a skip unless frames `may_cross_host`. Call feed_close whatever the result. */
bool feed_open(struct feed *feed, struct feed_source source, const struct canvas *canvas,
               const struct camera *camera, bool may_cross_host, struct speedup_error *error);

/* The camera may have moved, but its frame has the size that feed_open saw. */
bool feed_fill(struct feed *feed, const struct camera *camera, struct speedup_error *error);

/* A zeroed feed may be closed too. */
void feed_close(struct feed *feed);

#endif
