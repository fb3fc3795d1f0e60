/* The one run that the viewer shows, driven through the workload's tables like any case. */
#ifndef LIFE_VIEW_SIMULATION_H
#define LIFE_VIEW_SIMULATION_H

#include "life/problem.h"
#include "life/view/options.h"

/* Holds pointers into itself, so it must not be moved. */
struct simulation {
    const struct speedup_implementation *implementation;
    struct speedup_problem problem;
    struct speedup_case request;
    const struct life_problem *life;
    void *state;
    int64_t generation;
};

/* Checks the problem, and that this machine can hold it. Computes nothing.
 * Call simulation_close whatever the result. */
bool simulation_plan(struct simulation *simulation, const struct view_options *options,
                     struct speedup_error *error);

/* Goes to generation 0, at first or once more. */
bool simulation_start(struct simulation *simulation, struct speedup_error *error);

bool simulation_advance(struct simulation *simulation, int64_t generations,
                        struct speedup_error *error);

/* The current generation, until the next call. NULL on failure. */
const struct life_grid *simulation_grid(struct simulation *simulation, struct speedup_error *error);

bool simulation_population(struct simulation *simulation, uint64_t *population,
                           struct speedup_error *error);

void simulation_close(struct simulation *simulation);

#endif
