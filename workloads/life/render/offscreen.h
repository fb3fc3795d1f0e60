/* An OpenGL context that needs no display, through EGL. */
#ifndef LIFE_RENDER_OFFSCREEN_H
#define LIFE_RENDER_OFFSCREEN_H

#include <speedup/workload.h>

/* Skips if there is no EGL library. Starts no driver. */
bool offscreen_probe(struct speedup_error *error);

/* Makes a context current until offscreen_stop, with `gl` loaded and a framebuffer of this
 * size bound. It prefers CUDA's GPU, then any other, then software. Skips if there is none. */
bool offscreen_start(int width, int height, struct speedup_error *error);

/* The framebuffer as 0xAARRGGBB, from the bottom row up. It must have been cleared to an opaque
 * colour. Fails if the context is lost. */
bool offscreen_read(int width, int height, uint32_t *pixels, struct speedup_error *error);

/* Whether the driver has dropped the context since offscreen_start, as a reset of the GPU does. */
bool offscreen_is_lost(void);

/* Destroys the context, if there is one, and all that was made in it, and closes its display. */
void offscreen_stop(void);

#endif
