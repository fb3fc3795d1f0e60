/* Compares any engine with serial/paper, cell by cell, on seeded random problems: sizes, rules,
 * radii, boundaries, noise, and generations split over several calls. */
#ifndef TESTS_LIFE_PROPERTY_H
#define TESTS_LIFE_PROPERTY_H

#include "life/engine.h"

struct property_test {
    const struct life_engine *engine;
    struct life_tuning tuning;
    uint64_t seed;
    int trials;
    int min_radius, max_radius;
    int max_width, max_height; /* raised where the radius needs more */
    int max_generations;
};

/* False at the first difference, with the problem and the cell in `error`. */
bool property_check(const struct property_test *test, struct speedup_error *error);

/* One comparison: `generations` in one call, and again in uneven parts after a restart. */
bool property_check_problem(const struct life_engine *engine, struct life_tuning tuning,
                            const struct life_problem *problem, int generations,
                            struct speedup_error *error);

#endif
