/* Searches all that a program wrote for the matches of its extractors. Output passes through this
 * folder in stages: lines.h, pattern.h, match.h, value.h, and then reduction.h. */
#ifndef RUNNER_OUTPUT_SCAN_H
#define RUNNER_OUTPUT_SCAN_H

#include "runner/output/pattern.h"
#include "runner/output/reduction.h"
#include "runner/placeholder.h"
#include "runner/process/forks.h"

/* The search for one extractor. */
struct scan {
    struct pattern pattern; /* not compiled if there is no regex */
    struct pattern after;   /* if compiled, only lines after the first that it matches count */
    int source;             /* a descriptor, set by the caller; scans that share one share a pass */
    bool has_marker, is_done;
    struct buffer redrawn; /* of a line that is being drawn over, the latest state with a match */
    struct reduction reduction;
};

/* Fills in the placeholders of the regexes and of `equals`, and compiles the regexes. `unset` is as
 * for placeholders_expand_regex. Call scan_close whatever the result. */
bool scan_open(struct scan *scan, const struct extractor *extractor,
               struct placeholders *placeholders, const char *unset, struct arena *arena,
               struct speedup_error *error);
void scan_close(struct scan *scan);

void scans_run(struct scan *scans, size_t count);

/* The same in another process, which `seconds` (0 is no limit) and Ctrl-C can end. They are done if
 * *event is CHILD_ENDED. */
bool scans_run_within(struct scan *scans, size_t count, double seconds, enum child_event *event,
                      struct speedup_error *error);

#endif
