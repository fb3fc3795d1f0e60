/* Chooses the next case of one implementation on one problem, given how the earlier ones did. The
 * same seed and the same costs give the same choices, which is how a run resumes. */
#ifndef SEARCH_OPTIMIZER_H
#define SEARCH_OPTIMIZER_H

#include "plan/sampler.h"
#include "search/surrogate.h"

enum { MOST_LEADERS = 4, RANDOM_CHOICES = 10 /* before the model is asked */ };

/* Holds pointers into itself, so it must not be moved. */
struct optimizer {
    struct space space;
    struct sampler sampler;
    struct surrogate surrogate;

    /* The candidates, by their levels: all that `where` allows, or a sample that grows. */
    struct hash_table pool;
    size_t capacity;
    size_t growth; /* candidates added before each choice; 0 if the pool has them all */
    bool *is_taken;
    size_t taken_count, latest;
    float *ratings;
    bool is_rated; /* the ratings take account of the latest choice and cost */

    size_t told_count;
    struct leader {
        size_t candidate;
        double cost;
    } leaders[MOST_LEADERS]; /* the best so far, in order */
    size_t leader_count;
    struct arena arena;
};

/* `opening` counts as the first choice. Call optimizer_free whatever the result. */
bool optimizer_open(struct optimizer *optimizer, const struct design *design,
                    const struct machine *machine, size_t problem, const struct pick *opening,
                    struct speedup_error *error);

/* The latest choice will be tried. At most `evaluations` may be. Until its cost is told, the model
 * believes its own prediction, and so turns to other parts of the space. */
bool optimizer_accept(struct optimizer *optimizer, struct speedup_error *error);

/* The cost of the oldest accepted choice that has none: lower is better, and that of a failure is
 * infinite. */
void optimizer_tell(struct optimizer *optimizer, double cost);

/* A case that has not been chosen before. *is_found is false if none is left. */
bool optimizer_ask(struct optimizer *optimizer, struct pick *pick, bool *is_found,
                   struct speedup_error *error);

void optimizer_free(struct optimizer *optimizer);

#endif
