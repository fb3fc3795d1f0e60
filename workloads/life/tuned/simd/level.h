/* What the files of one instruction-set level share. Their names end in the level's suffix. */
#ifndef LIFE_SIMD_LEVEL_H
#define LIFE_SIMD_LEVEL_H

#include "life/tuned/kernels.h"
#include "life/tuned/simd/vector.h"

#define JOIN_NAME(name, suffix) life_##name##_##suffix
#define EXPAND_NAME(name, suffix) JOIN_NAME(name, suffix)
#define AT_LEVEL(name) EXPAND_NAME(name, ISA_SUFFIX)

/* One generation of a patch, row after row. Row i of the result goes to row i - drift. */
struct sweep {
    vector *first_row;
    ptrdiff_t stride; /* negative when the sweep runs upwards: the rules are symmetric */
    int rows;
    const struct life_span *x;
};

void AT_LEVEL(sweep_conway)(const struct sweep *sweep);
void AT_LEVEL(sweep_any_rule)(const struct sweep *sweep, const struct life_circuit *circuit);
void AT_LEVEL(sweep_running_sums)(const struct sweep *sweep, const struct life_circuit *circuit);

void AT_LEVEL(interleave)(uint64_t *row, int columns, const struct life_lines *lines);
void AT_LEVEL(deinterleave)(struct life_lines *lines, const uint64_t *row, int columns);
void AT_LEVEL(draw)(const struct life_chance *chance, uint64_t first_block, uint64_t *words,
                    int count);

/* A sweep clears the dead border of each row just before it first reads it. */
INLINE void clear_wall(vector *row, const struct life_place *wall, int count)
{
    for (int i = 0; i < count; i++)
        row[wall[i].vector] &= ~(UINT64_C(1) << wall[i].tile);
}

#endif
