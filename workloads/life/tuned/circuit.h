/* A rule in the forms that bit-sliced kernels evaluate. */
#ifndef LIFE_TUNED_CIRCUIT_H
#define LIFE_TUNED_CIRCUIT_H

#include "life/problem.h"

enum { LIFE_MAX_SUM_BITS = 11, LIFE_TERM_COUNT = 4, LIFE_TERM_PLANES = 3 };

/* Radius 1. A count is written 2 * pairs + odd, and the next state is
 *     f0(pairs) ^ (odd & f1(pairs)) ^ (alive & f2(pairs)) ^ (odd & alive & f3(pairs)).
 * Bit `pairs` of tables[i] is fi(pairs). */
struct life_tables {
    uint8_t tables[LIFE_TERM_COUNT];
};

/* Functions of a number of pairs from 0 to 4, named by where they are 1. Leaving 4 aside, any
 * function is the exclusive or of two of the first six. */
enum life_plane {
    LIFE_AT_NONE,
    LIFE_AT_ALL,
    LIFE_AT_1_3,
    LIFE_AT_2_3,
    LIFE_AT_3,
    LIFE_AT_0_4,
    LIFE_AT_4,
    LIFE_PLANE_COUNT
};

/* Each term as the exclusive or of two planes, or of three where that is needed to be right at 4.
 */
struct life_picks {
    bool needs_three;
    enum life_plane planes[LIFE_TERM_COUNT][LIFE_TERM_PLANES];
};

/* A number, with each bit spread over a word. */
struct life_threshold {
    uint64_t bits[LIFE_MAX_SUM_BITS];
};

/* Larger radii. From its value at a sum of 0, the next state flips above each threshold. */
struct life_flips {
    uint64_t at_zero;
    int count;
    struct life_threshold above[LIFE_MAX_CELLS_READ];
};

struct life_circuit {
    int radius;
    bool is_usual; /* the default rule of its radius, which has a kernel of its own */
    struct life_tables of_square; /* the count includes the cell */
    struct life_picks of_neighbours;
    struct life_flips flips[2]; /* of dead cells, and of live ones */
};

void life_circuit_build(struct life_circuit *circuit, const struct life_rule *rule);

#endif
