/* Finds every match of some patterns in all that a program wrote. */
#ifndef RUNNER_COMMAND_SCRAPE_H
#define RUNNER_COMMAND_SCRAPE_H

#include "runner/child.h"
#include "runner/command/pattern.h"
#include "runner/command/tally.h"

/* Set the first three fields and those of the tally, and zero the rest. */
struct scan {
    const struct pattern *pattern; /* NULL finds nothing */
    const struct pattern *after;   /* NULL, or only lines after the first that it matches count */
    int source;                    /* a descriptor; scans that share one are done in one pass */
    bool has_marker;
    bool is_done;
    struct buffer redrawn; /* the latest state with a match of a line that is being drawn over */
    struct match_tally tally;
};

void scrape(struct scan *scans, size_t count);

/* The same in another process, which `seconds` (0 is no limit) and Ctrl-C can end. They are done if
 * *event is CHILD_ENDED. */
bool scrape_within(struct scan *scans, size_t count, double seconds, enum child_event *event,
                   struct speedup_error *error);

#endif
