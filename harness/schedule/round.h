/* One round of one lineup: a sample of each of its cases, in shuffled order. Before the first, the
 * cases are warmed up, fitted to the budget and checked against each other. */
#ifndef SCHEDULE_ROUND_H
#define SCHEDULE_ROUND_H

#include "schedule/lineup.h"
#include "schedule/recording.h"

/* `recordings` has one for each side. With `needs_samples` false, it only writes why skipped cases
 * have none. False if the session has stopped. */
bool round_take(struct lineup *lineup, const struct stop_rule *rule, bool needs_samples,
                struct recording *recordings);

#endif
