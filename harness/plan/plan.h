/* Everything that a run would do, checked before any of it is done. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "plan/problem.h"
#include "results/merge.h"

enum plan_purpose {
    PLAN_TO_SHOW,
    PLAN_TO_RUN,    /* by this process, so its programs must be on this PATH */
    PLAN_TO_SUBMIT, /* other machines will run it, so this one's memory and devices do not count */
};

struct plan {
    struct machine machine;
    struct shard shard;
    enum plan_purpose purpose;
    struct arena arena;
    struct design **designs; /* one for each experiment */
    size_t count;
};

/* Plans every problem of a design once, to find whatever would be refused. */
bool plan_survey(struct design *design, const struct machine *machine, struct speedup_error *error);

/* Compiles the first case of each kernel, so that arguments which do not fit their function are
 * refused before anything is written. */
bool plan_try_compiling(const struct design *design, const struct machine *machine,
                        struct speedup_error *error);

struct plan_request {
    enum plan_purpose purpose;
    struct words paths;
    const struct words *overrides; /* these may be NULL: as given to --set, and to --shard */
    const char *shard;
    const char *extended; /* the result folder whose values are carried over */
    const char *text;     /* of the only config, if that is no file */
};

/* Plans every experiment in the files. Call plan_free whatever the result. */
bool plan_build(struct plan *plan, const struct plan_request *request,
                const struct speedup_workload *const *builtins, struct speedup_error *error);

/* order.c: a shard takes every Nth problem, so each must keep its number as a study grows. This
 * puts first, and in their order, the problems that `text` lists, and adds the others to it. */
bool plan_keep_order(struct design *design, struct buffer *text, struct speedup_error *error);

void plan_free(struct plan *plan);

#endif
