/* The old side of `ab --since` must not reach today's code, or both sides would run it. These look
 * at every path that it is given, and fail with the first that leads there. */
#ifndef PLAN_ISOLATION_H
#define PLAN_ISOLATION_H

#include "plan/plan.h"
#include "plan/problem.h"
#include "plan/working_tree.h"

/* All problems, the links in the checkout, and the search paths in our environment. */
bool isolation_check_plan(const struct working_tree *tree, const struct plan *plan,
                          struct speedup_error *error);

/* Again after the builds, since today's may have made a program that was not there before. */
bool isolation_check_problem(const struct working_tree *tree, const struct design *design,
                             const struct planned_problem *problem, struct speedup_error *error);

#endif
