/* Joins a config to its workload, and refuses what does not fit. */
#ifndef PLAN_DRAFTING_H
#define PLAN_DRAFTING_H

#include "plan/design.h"

/* Builds the rest from `design->config`. Call design_free whatever the result. */
bool design_build(struct design *design, const struct speedup_workload *const *builtins,
                  struct speedup_error *error);

#endif
