/* Runs of bits at any offset in an array of words, lowest bit first. */
#ifndef LIFE_TUNED_BITS_H
#define LIFE_TUNED_BITS_H

#include "life/tuned/kernels.h"

#include <string.h>

/* `count` is from 1 to 64. Neither touches a word that holds none of the run. */
static inline uint64_t life_bits_read(const uint64_t *words, int offset, int count)
{
    const unsigned shift = (unsigned)offset % 64;
    const uint64_t first = words[(unsigned)offset / 64];
    const uint64_t last = words[(unsigned)(offset + count - 1) / 64];
    return (first >> shift | last << 1 << (63 - shift)) & UINT64_MAX >> (64 - count);
}

/* Sets the bits that are set in `run`, which has none past `count`. */
static inline void life_bits_add(uint64_t *words, int offset, int count, uint64_t run)
{
    const unsigned shift = (unsigned)offset % 64;
    words[(unsigned)offset / 64] |= run << shift;
    words[(unsigned)(offset + count - 1) / 64] |= run >> 1 >> (63 - shift);
}

/* Sets the bits that are set in a run of any length. */
void life_bits_merge(uint64_t *restrict to, int to_offset, const uint64_t *restrict from,
                     int from_offset, int count);

/* Sets the bits whose draws, from `first_draw` on, are below the threshold. */
void life_bits_draw(uint64_t *to, int to_offset, const struct life_kernels *kernels,
                    const struct life_chance *chance, uint64_t first_draw, int count);

static inline void life_lines_clear(struct life_lines *lines, int lanes, int columns)
{
    for (int lane = 0; lane < lanes; lane++)
        memset(lines->words[lane], 0, (size_t)columns * sizeof(uint64_t));
}

#endif
