/* What a search came to, for each problem and implementation. */
#ifndef ANALYSIS_SEARCH_OUTCOME_H
#define ANALYSIS_SEARCH_OUTCOME_H

#include "analysis/measure.h"

struct search_outcome {
    struct selection tried;       /* in the search, in that order */
    struct selection finalists;   /* in the rounds; never empty */
    const struct summary *winner; /* by the rounds alone; NULL if no finalist has worked */
};

struct searched_problem {
    const struct search_outcome *items; /* one for each implementation */
    size_t count;
    const struct search_outcome *best; /* NULL if none has a winner */
};

struct search_outcomes {
    const struct experiment *experiment;
    struct objective objective;
    struct search_outcome *items; /* of all problems */
    struct searched_problem *problems;
    size_t count, problem_count;
    struct arena arena;
};

/* `searched` has the search's rows, and may be NULL. Free the arena whatever the result. */
bool search_outcomes_find(struct search_outcomes *search, const struct experiment *experiment,
                          const struct samples *searched, struct speedup_error *error);

/* The objective of a case, such that lower is better. Infinite for a failure, and for NULL. */
double search_cost(const struct search_outcomes *search, const struct summary *summary);

/* Whether a finalist other than the winner has worked, and is not shown to be worse. */
bool search_is_tied(const struct search_outcomes *search, const struct search_outcome *outcome,
                    const struct summary *finalist);

/* How many times better than its baseline the winner is, with its interval; NaN without one. */
struct estimate search_gain(const struct search_outcomes *search,
                            const struct search_outcome *outcome);

/* How much a parameter mattered among the cases that were tried. */
struct importance {
    int parameter;
    double share; /* of the variance of the cases' ranks */
};

/* In importance.c: fills `found` for some `parameters`, the largest first. *count is 0 if too few
 * cases have worked to tell. */
bool search_importances(const struct search_outcomes *search, const struct search_outcome *outcome,
                        struct dimensions parameters,
                        struct importance found[SPEEDUP_MAX_PARAMETERS], size_t *count,
                        struct speedup_error *error);

#endif
