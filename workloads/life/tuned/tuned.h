/* serial/tuned and openmp/tuned: a bit per cell, in patches that stay in cache for several
 * generations. They are one engine, with one thread or with a team. */
#ifndef LIFE_TUNED_TUNED_H
#define LIFE_TUNED_TUNED_H

#include "life/engine.h"
#include "life/tuned/team.h"

/* The engine's `open`, with the choices that it would make given. */
bool life_tuned_open_as(const struct life_problem *problem, const struct life_kernels *kernels,
                        struct life_layout layout, struct life_pace pace, void **engine,
                        struct speedup_error *error);

#endif
