/* Chooses the next case of one implementation on one problem, given how the earlier ones did. The
 * same seed and the same costs give the same choices, which is how a run resumes. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "plan/sampler.h"
#include "search/surrogate.h"

enum { SEARCH_LEADERS = 4 };

/* Holds pointers into itself, so it must not be moved. */
enum { RANDOM_OPENINGS = 10 }; /* cases that are tried before the model has a say */

struct search {
    struct space space;
    struct sampler sampler;
    struct surrogate surrogate;

    /* The candidates, by their levels: all that `where` allows, or a sample that grows. */
    struct hash_table pool;
    size_t capacity, growth; /* the latter is for each choice; 0 if the pool has them all */
    bool *is_taken;
    size_t taken_count, latest;
    float *ratings;
    bool is_rated; /* since the latest cost */

    size_t told_count;
    struct leader {
        size_t candidate;
        double cost;
    } leaders[SEARCH_LEADERS]; /* the best so far, in order */
    size_t leader_count;
    struct arena arena;
};

/* `opening` counts as the first choice. Call search_free whatever the result. */
bool search_open(struct search *search, const struct design *design, const struct machine *machine,
                 size_t problem, const struct pick *opening, struct speedup_error *error);

/* The cost of the latest choice: lower is better, and that of a failure is infinite. A choice that
 * was not tried needs none. At most `evaluations` may be told. */
bool search_tell(struct search *search, double cost, struct speedup_error *error);

/* A case that has not been chosen before. *is_found is false if none is left. */
bool search_choose(struct search *search, struct pick *pick, bool *is_found,
                   struct speedup_error *error);

void search_free(struct search *search);

#endif
