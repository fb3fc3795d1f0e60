/* Between packed lines and a patch's layout. Cell `tile * columns + column` of a line is bit `tile`
 * of vector `column`, so 64 columns at a time are the transpose of 64 stretches of the line. */
#include "life/tuned/simd/level.h"

#include "life/tuned/bits.h"

#include <string.h>

enum { SIDE = LIFE_TILES_ACROSS };

/* Transposes a square of bits in each lane, by swapping ever smaller blocks across the diagonal. */
static void transpose(vector *square)
{
    uint64_t low_halves = UINT32_MAX;
    UNROLLED
    for (int half = SIDE / 2; half > 0; half /= 2) {
        for (int i = 0; i < SIDE; i = (i + half + 1) & ~half) {
            const vector difference = (square[i] >> half ^ square[i + half]) & low_halves;
            square[i] ^= difference << half;
            square[i + half] ^= difference;
        }
        low_halves ^= low_halves << half / 2;
    }
}

static int columns_from(int first, int columns)
{
    return columns - first < SIDE ? columns - first : SIDE;
}

void AT_LEVEL(interleave)(uint64_t *row, int columns, const struct life_lines *lines)
{
    for (int first = 0; first < columns; first += SIDE) {
        const int count = columns_from(first, columns);
        vector square[SIDE];
        for (int lane = 0; lane < LANES; lane++)
            for (int tile = 0; tile < SIDE; tile++)
                square[tile][lane] =
                    life_bits_read(lines->words[lane], tile * columns + first, count);
        transpose(square);
        for (int i = 0; i < count; i++)
            ((vector *)row)[first + i] |= square[i];
    }
}

void AT_LEVEL(deinterleave)(struct life_lines *lines, const uint64_t *row, int columns)
{
    life_lines_clear(lines, LANES, columns);
    for (int first = 0; first < columns; first += SIDE) {
        const int count = columns_from(first, columns);
        vector square[SIDE] = {{0}};
        memcpy(square, (const vector *)row + first, (size_t)count * sizeof(vector));
        transpose(square);
        for (int lane = 0; lane < LANES; lane++)
            for (int tile = 0; tile < SIDE; tile++)
                life_bits_add(lines->words[lane], tile * columns + first, count,
                              square[tile][lane]);
    }
}
