/* Whether problems have reached their `precision`. The samples so far are read back and analysed as
 * a report would, so that the run stops on the very intervals that it will show. */
#ifndef SCHEDULE_PRECISION_H
#define SCHEDULE_PRECISION_H

#include "results/provenance.h"
#include "schedule/lineup.h"

/* One side's result folder, its description, and the experiment's name in it. */
struct stored_side {
    const char *out;
    const struct provenance *machine;
    const char *name; /* NULL if this side lacks the experiment */
};

/* Takes a look for each lineup that wants one. `sides` has MOST_SIDES. */
bool precision_look(struct lineups *lineups, const struct stop_rule *rule,
                    const struct stored_side *sides, struct speedup_error *error);

#endif
