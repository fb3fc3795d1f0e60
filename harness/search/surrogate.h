/* A Gaussian process that predicts which candidate is most worth trying. It models the normal
 * scores of the costs' ranks, so neither their scale nor a few wild ones matter, and its constants
 * need no fitting. A candidate is a point of the unit cube. */
#ifndef SEARCH_SURROGATE_H
#define SEARCH_SURROGATE_H

#include "base/arena.h"

struct observation;

/* With K = L L' the covariance of the observed candidates, each observation holds a row of L, and
 * its row of L^-1 K(observed, all). A new observation or candidate only adds to these. */
struct surrogate {
    size_t dimensions, capacity;
    size_t count;     /* of candidates */
    size_t projected; /* the first so many are in every observation's row */
    float *positions; /* a row of `capacity` for each dimension */
    float *variances, *means;
    struct observation *observations;
    size_t observation_count;
    size_t known_count; /* the first so many have a cost */
    struct arena arena;
};

/* Call surrogate_free whatever the result. */
bool surrogate_open(struct surrogate *surrogate, size_t dimensions, size_t most_candidates,
                    size_t most_observations, struct speedup_error *error);

/* Candidates are numbered from 0, in the order of these calls. */
void surrogate_add(struct surrogate *surrogate, const float *position);

/* Adds an observation, whose cost comes later. */
bool surrogate_observe(struct surrogate *surrogate, size_t candidate, struct speedup_error *error);

/* Gives the oldest observation without a cost its own, and returns its candidate. Lower costs are
 * better; that of a failure is infinite. */
size_t surrogate_learn(struct surrogate *surrogate, double cost);

/* Fills in each candidate's expected improvement on the best so far. Needs a cost. */
void surrogate_rate(struct surrogate *surrogate, float *improvements);

void surrogate_free(struct surrogate *surrogate);

#endif
