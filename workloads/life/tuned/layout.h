/* How a grid is cut into patches, how many threads share them, and how often they exchange margins.
 * A band is a row of patches, and a strip a column of them. The dead border belongs to none. */
#ifndef LIFE_TUNED_LAYOUT_H
#define LIFE_TUNED_LAYOUT_H

#include "life/tuned/patch.h"

struct life_layout {
    int threads;
    int bands, strips;
    int round; /* generations from one exchange to the next */
    int lanes;
};

/* Uses fewer threads than allowed where more would be slower. */
struct life_layout life_layout_choose(const struct life_problem *problem, int lanes, int threads);

/* The longest round whose margins are no wider than the patches that they are copied from. */
int life_layout_longest_round(const struct life_problem *problem, const struct life_layout *layout);

struct life_span life_layout_strip(const struct life_problem *problem,
                                   const struct life_layout *layout, int strip);
/* A band as it starts, and one that has the live rows from `first` up to `end`. */
struct life_span life_layout_band(const struct life_problem *problem,
                                  const struct life_layout *layout, int band);
struct life_span life_layout_rows(const struct life_problem *problem,
                                  const struct life_layout *layout, int first, int end);

/* With one band for each thread, the bands grow and shrink with the speeds of their threads. That
 * takes three times the memory, so it is kept to bands of a few patches. */
static inline bool life_layout_is_elastic(const struct life_layout *layout)
{
    return layout->threads > 1 && layout->bands == layout->threads && layout->strips <= 4;
}

/* The most that any band ever owns. */
int life_layout_most_rows(const struct life_problem *problem, const struct life_layout *layout);

#endif
