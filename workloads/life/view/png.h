/* A grid as a PNG image with a pixel per cell. */
#ifndef LIFE_VIEW_PNG_H
#define LIFE_VIEW_PNG_H

#include "base/buffer.h"
#include "life/problem.h"

void png_write(const struct life_grid *grid, struct buffer *file);

#endif
