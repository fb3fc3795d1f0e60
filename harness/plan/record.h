/* Describes a design for its result folder. */
#ifndef PLAN_RECORD_H
#define PLAN_RECORD_H

#include "plan/design.h"
#include "results/snapshot.h"

bool design_record(struct design *design, struct snapshot *snapshot, struct speedup_error *error);

#endif
