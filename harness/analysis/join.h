/* Which experiments of several sides correspond, and how their cases must be spelt to get the same
 * case_key. `ab` calls this to choose the pairs that it measures, and a comparison to find them. */
#ifndef ANALYSIS_JOIN_H
#define ANALYSIS_JOIN_H

#include "base/number.h"
#include "config/config.h"

struct join_entry {
    const char *name, *workload;
    size_t side;

    /* Set by the join. */
    size_t group;
    size_t group_sides; /* in a group's first entry, 1 + the last side that has joined; else 0 */
};

/* An experiment joins the group with its name and workload or, failing that, the only group of its
 * workload that its side has not joined. `entries` are in order of side. Numbers the groups from 0,
 * and returns how many there are. */
size_t join_experiments(struct join_entry *entries, size_t count);

/* A command's 1.0 is stored as 1 among numbers, but as 1.0 among words. Returns a parameter's cell
 * as the side with the schema `other` would store it: either `cell`, or the text in `scratch`. */
const char *join_spelling(const struct config *config, const struct column *parameter,
                          const char *cell, const struct schema *other,
                          struct number_text *scratch);

#endif
