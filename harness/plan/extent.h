/* How large a design is, and whether that is too large. */
#ifndef PLAN_EXTENT_H
#define PLAN_EXTENT_H

#include "plan/design.h"

enum { MAX_COMBINATIONS = 20000000 }; /* that `where` is tried on in a sweep */

/* Of the values of some parameters, before `where`. */
double extent_combinations(const struct design *design, parameter_set set);

/* Counts the problems and each implementation's combinations, from the lengths of the lists. */
bool extent_count(struct design *design, struct speedup_error *error);

#endif
