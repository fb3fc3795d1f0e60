/* What the files of plan/ share among themselves. */
#ifndef PLAN_PRIVATE_H
#define PLAN_PRIVATE_H

#include "plan/space.h"

struct planned_case;

/* The stages of design_open, in its order. */
bool design_list_parameters(struct design *design, struct speedup_error *error);
bool design_settle_roles(struct design *design, struct speedup_error *error);
bool design_describe_implementations(struct design *design, struct speedup_error *error);
bool design_choose_implementations(struct design *design, struct speedup_error *error);
bool design_count_values(struct design *design, struct speedup_error *error);
bool design_list_values(struct design *design, struct speedup_error *error);
bool design_find_baseline_values(struct design *design, struct speedup_error *error);

/* The parameters that an implementation's table entry lists as its tuning. */
parameter_set design_tuning_of(const struct design *design,
                               const struct speedup_implementation *entry);

/* Blames the parameter that the workload's error names, or else the first that the config sets.
 * Always false. */
bool design_blame(const struct design *design, struct speedup_error *error);

/* Gives a case the values and the CPUs of the space's candidate. */
bool case_describe(struct planned_case *planned, const struct space *space, struct arena *arena,
                   struct speedup_error *error);

/* Once the workload has opened the case's input: records its values, and whether it is skipped. */
bool case_complete(struct planned_case *planned, const struct design *design,
                   const struct machine *machine, const struct speedup_problem *opened,
                   struct arena *arena, struct speedup_error *error);

#endif
