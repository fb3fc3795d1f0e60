/* A problem while it is planned, and the values and CPUs that each of its cases gets. */
#ifndef PLAN_PLANNER_H
#define PLAN_PLANNER_H

#include "plan/problem.h"

struct planner {
    const struct design *design;
    const struct machine *machine;
    struct planned_problem *problem;
    struct space space; /* of the implementation in hand */
    struct speedup_problem opened;
    struct speedup_error *error;
};

/* Of the space's candidate, which has been tried. */
bool planner_describe_case(struct planner *planner, struct planned_case *planned);

#endif
