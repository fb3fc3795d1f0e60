/* A plug-in's tables are needed to plan its cases, so one build of it must come before the plan. */
#ifndef PLAN_FIRST_BUILD_H
#define PLAN_FIRST_BUILD_H

#include "runner/runner.h"

/* Builds the combinations that `where` allows, in order, until one works, and loads that. */
bool first_build_load(struct runner *runner, struct speedup_error *error);

#endif
