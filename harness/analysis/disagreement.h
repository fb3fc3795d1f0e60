/* Whether the folders of a comparison give the same answers. */
#ifndef ANALYSIS_DISAGREEMENT_H
#define ANALYSIS_DISAGREEMENT_H

#include "analysis/comparison.h"

enum disagreement_kind {
    DISAGREE_IN_COLUMN, /* a result column differs beyond its tolerance */
    DISAGREE_IN_RUN,    /* `ab` found the whole answers to differ; the reason of `other` says how */
    DISAGREE_MAYBE,     /* whole files that are not identical, and that the folders do not keep */
};

struct disagreement {
    enum disagreement_kind kind;
    const struct summary *first, *other; /* from different folders */
    int column;                          /* the dimension of the result, or COLUMN_NONE */
};

struct disagreements {
    struct disagreement *items; /* in the comparison's arena */
    size_t count;
    size_t certain; /* how many are not DISAGREE_MAYBE */
};

/* At most one for each problem and step count. */
bool disagreements_find(struct comparison *comparison, struct disagreements *found,
                        struct speedup_error *error);

#endif
