/* The colours of a frame and of a saved image, as 0xRRGGBB. */
#ifndef LIFE_RENDER_PALETTE_H
#define LIFE_RENDER_PALETTE_H

enum { COLOUR_DEAD = 0x101418, COLOUR_ALIVE = 0xf2f5f7, COLOUR_OUTSIDE = 0x39414a };

#endif
