/* How threads take the bands through their rounds. */
#ifndef LIFE_TUNED_TEAM_H
#define LIFE_TUNED_TEAM_H

#include "life/tuned/balance.h"
#include "life/tuned/band.h"

/* How often the bands of an elastic layout are balanced: after a stretch of at least so many
 * generations and so much time. The first stretch is a quarter of those generations. */
struct life_pace {
    int64_t (*clock)(void);
    int generations;
    int64_t nanoseconds;
};

struct life_progress {
    int64_t generation;
    int64_t round; /* the one that a band posts on reaching that generation */
};

struct life_team {
    struct life_scheme scheme;
    struct life_band *bands;
    struct life_progress progress;

    /* Of an elastic layout. */
    struct life_pace pace;
    struct life_share *shares;
    uint64_t *store;
    int64_t stretch_start, stretch_end; /* generations */
};

void life_team_load(struct life_team *team, const struct life_grid *grid);
void life_team_evolve(struct life_team *team, int64_t generations);

#endif
