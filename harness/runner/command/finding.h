/* Searches a repetition's output for all the readings that have a regex. */
#ifndef RUNNER_COMMAND_FINDING_H
#define RUNNER_COMMAND_FINDING_H

#include "runner/command/scrape.h"
#include "runner/command/workspace.h"

/* Each array follows the program's readings. Set the first field, and zero the rest. */
struct findings {
    struct workspace *workspace;
    struct scan *scans;
    struct pattern patterns[MOST_READINGS], markers[MOST_READINGS];
};

/* On failure it sets the cause, and the status if that is a timeout. Call findings_free whatever
 * the result. */
bool findings_search(struct findings *findings, struct measurement *measurement);

/* Gives the match that counts. Fails, with a hint, if there is none or it is too long. */
bool findings_require(const struct findings *findings, size_t reading, struct match *match,
                      struct speedup_error *error);

void findings_free(struct findings *findings);

#endif
