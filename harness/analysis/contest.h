/* What a search came to, for each problem and implementation. */
#ifndef ANALYSIS_CONTEST_H
#define ANALYSIS_CONTEST_H

#include "analysis/measure.h"

struct contest {
    struct selection tried;       /* in the search, in that order */
    struct selection finalists;   /* in the rounds; never empty */
    const struct summary *winner; /* by the rounds alone; NULL if no finalist has worked */
    size_t problem;               /* the same for the contests of one problem, which are adjacent */
};

struct contests {
    const struct experiment *experiment;
    struct objective objective;
    struct contest *items;
    size_t count;
    struct arena arena;
};

/* `searched` has the search's rows, and may be NULL. Call contests_free whatever the result. */
bool contests_find(struct contests *contests, const struct experiment *experiment,
                   const struct samples *searched, struct speedup_error *error);

static inline int contests_measure(const struct contests *contests)
{
    return contests->objective.metric;
}

/* Of a case's mean: lower is better, and that of a failure is infinite. */
double contests_cost(const struct contests *contests, const struct summary *summary);

/* Whether a finalist other than the winner has worked, and is not shown to be worse. */
bool contest_is_tied(const struct contests *contests, const struct contest *contest,
                     const struct summary *finalist);

/* How many times better than its baseline a case is, with its interval. */
struct estimate contests_gain(const struct contests *contests, const struct summary *summary);

void contests_free(struct contests *contests);

#endif
