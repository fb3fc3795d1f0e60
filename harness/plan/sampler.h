/* Finds combinations that `where` allows, in a space too large to go through. The work is counted
 * in tries, never in time, so a seed gives the same cases on any machine. */
#ifndef PLAN_SAMPLER_H
#define PLAN_SAMPLER_H

#include "base/random.h"
#include "plan/space.h"

/* A space up to this size is gone through in order, so no case of it is missed. */
enum { MOST_COMBINATIONS_LISTED = 400000 };

struct sampler {
    struct space *space;
    struct random random;
    long tries_left;
};

/* The same for a seed, a problem and an implementation. `stream` tells its uses apart. */
struct sampler sampler_start(struct space *space, uint64_t stream);

/* Each sets *is_found, and the pick if that is true. They give up when no tries are left. */
bool sampler_draw(struct sampler *sampler, struct pick *pick, bool *is_found,
                  struct speedup_error *error);

/* Changes one value of the pick, or a few, and those others that `where` then calls for. */
bool sampler_vary(struct sampler *sampler, struct pick *pick, bool *is_found,
                  struct speedup_error *error);

/* A search's first case: the first that a sweep would have, with the baseline's values if it is the
 * baseline's implementation. Any other will do where that is too far to seek. */
bool sampler_opening(struct space *space, struct pick *pick, bool *is_found,
                     struct speedup_error *error);

#endif
