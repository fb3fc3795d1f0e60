/* Everything that a run would do, checked before any of it is done. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "plan/problem.h"
#include "results/merge.h"

struct planned_experiment {
    struct design design;
    struct problem_size *sizes; /* one per problem, of every shard */
    size_t surveyed_count, case_count;
    size_t *left_out; /* combinations, by each condition of `where` */
    int most_nodes;
};

struct plan {
    struct machine machine;
    struct shard shard;
    bool is_for_elsewhere; /* other machines will run it, so this one's memory is no limit */
    bool is_to_be_run;     /* by this process, so its programs must be on this PATH */
    struct arena arena;
    struct planned_experiment **experiments;
    size_t count;
};

/* Plans every problem of a built experiment once, to find whatever would be refused. */
bool plan_survey(struct planned_experiment *planned, const struct machine *machine,
                 struct speedup_error *error);

/* `plan` starts zeroed, but for `shard`, `is_for_elsewhere` and `is_to_be_run`.
 * Call plan_free whatever the result. */
bool plan_build(struct plan *plan, const char *const *paths, size_t count,
                const struct words *overrides, const struct speedup_workload *const *builtins,
                struct speedup_error *error);

void plan_free(struct plan *plan);

#endif
