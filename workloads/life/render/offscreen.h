/* An OpenGL context that needs no display, through EGL. */
#ifndef LIFE_RENDER_OFFSCREEN_H
#define LIFE_RENDER_OFFSCREEN_H

#include <speedup/workload.h>

/* Skips if there is no EGL library. Starts no driver. */
bool offscreen_probe(struct speedup_error *error);

/* Makes a context current for the rest of the process, with `gl` loaded and a framebuffer of this
 * size bound. It prefers CUDA's GPU, then any other, then software. Skips if there is none. */
bool offscreen_start(int width, int height, struct speedup_error *error);

#endif
