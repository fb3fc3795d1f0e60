/* Gives a problem its cases: opens its inputs, and decides which this machine can run. */
#ifndef PLAN_PLANNING_H
#define PLAN_PLANNING_H

#include "plan/problem.h"

/* Errors name the config's line. Call problem_free whatever the result. */
bool problem_plan(const struct design *design, const struct machine *machine, size_t index,
                  struct case_source source, struct planned_problem *problem,
                  struct speedup_error *error);

/* Plans a case that `where` allows, in a place that the source left empty or in that of another
 * case. The problem must have one input. */
bool problem_add_case(const struct design *design, const struct machine *machine,
                      struct planned_problem *problem, size_t place, const struct pick *pick,
                      struct speedup_error *error);

#endif
