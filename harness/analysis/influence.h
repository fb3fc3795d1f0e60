/* Which parameters mattered among the cases that a search tried. */
#ifndef ANALYSIS_INFLUENCE_H
#define ANALYSIS_INFLUENCE_H

#include "analysis/contest.h"

struct influence {
    int dimension;
    double share; /* of the variance of the cases' ranks */
};

struct influences {
    struct influence items[SPEEDUP_MAX_PARAMETERS]; /* the largest first */
    size_t count;                                   /* 0 if too few cases have worked to tell */
};

/* Fits the cases' ranks as a sum of one effect for each of `parameters`. A parameter's share is
 * what the fit loses without it, beyond what chance would give. Unlike the spread of its own means,
 * that is not misled when a search has moved several parameters together. */
bool influences_find(const struct contests *contests, const struct contest *contest,
                     struct dimensions parameters, struct influences *influences,
                     struct speedup_error *error);

#endif
