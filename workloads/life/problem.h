/* One Life problem, as every implementation sees it. */
#ifndef LIFE_PROBLEM_H
#define LIFE_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LIFE_MAX_RADIUS = 16,
    LIFE_MAX_CELLS_READ = (2 * LIFE_MAX_RADIUS + 1) * (2 * LIFE_MAX_RADIUS + 1),
    LIFE_MAX_SIDE = 1 << 24,
};

/* Every rule in one form: next[alive][sum] is the cell's next state, where `sum` counts the live
 * cells of the whole (2 radius + 1)^2 square, the cell itself included. Entries that cannot occur
 * (next[1][0], and next[0] of a full square) are 0. */
struct life_rule {
    int radius;
    uint8_t next[2][LIFE_MAX_CELLS_READ + 1];
};

/* The form in which grids are exchanged and compared: cell (x, y) is bit x % 64 of
 * words[y * words_per_row + x / 64], and the bits past `width` are 0. */
struct life_grid {
    int width, height;
    size_t words_per_row; /* ceil(width / 64) */
    uint64_t *words;
};

struct life_problem {
    int width, height;
    bool is_torus; /* else the cells within `radius` of an edge are always dead */
    struct life_rule rule;
    uint64_t seed;
    uint64_t density_threshold; /* a cell starts alive if its draw of stream 0 is below this */
    uint64_t noise_threshold;   /* a dead cell comes alive if its draw of stream g is below this */
};

#endif
