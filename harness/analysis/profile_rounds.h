/* The profiles that a case's losses rest on, matched by round, and their means. */
#ifndef ANALYSIS_PROFILE_ROUNDS_H
#define ANALYSIS_PROFILE_ROUNDS_H

#include "analysis/losses.h"

/* The case itself, its reference alone, and copies of its reference side by side. */
enum side { SIDE_CASE, SIDE_ALONE, SIDE_COPIES, SIDE_COUNT };

struct profile_round {
    const struct profile *of[SIDE_COUNT]; /* NULL if that side has no time in this round */
    double scale[SIDE_COUNT];             /* to the steps and the work of the case */
};

/* Every round has the case, and if any has the reference alone, all do. */
struct profile_rounds {
    struct profile_round *items;
    size_t count;
    const char *reasons[SIDE_COUNT]; /* the first that a profile of the side gives, or NULL */
    bool is_disturbed;
};

bool profile_rounds_match(const struct loss_sources *sources, struct arena *arena,
                          struct profile_rounds *rounds, struct speedup_error *error);

/* A side's scaled times, over all rounds but `left_out`, which may be NULL. NaN if it has none. */
struct profile profile_rounds_mean(const struct profile_rounds *rounds, enum side side,
                                   const struct profile_round *left_out);

/* Sets the sites of `losses`. */
bool profile_rounds_list_sites(const struct profile_rounds *rounds, int processors,
                               struct arena *arena, struct losses *losses,
                               struct speedup_error *error);

#endif
