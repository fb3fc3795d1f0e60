/* Puts the cases that a source gives in their order, and numbers their inputs. */
#ifndef PLAN_LISTING_H
#define PLAN_LISTING_H

#include "plan/planner.h"

/* Makes the problem's arrays, with room for the cases that only check answers. */
bool listing_fill(struct planner *planner, const struct case_source *source);

#endif
