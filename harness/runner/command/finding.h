/* Searches a repetition's output for all the readings that have a regex. */
#ifndef RUNNER_COMMAND_FINDING_H
#define RUNNER_COMMAND_FINDING_H

#include "runner/command/scrape.h"
#include "runner/command/workspace.h"

/* Each array follows the program's readings. Set the first field, and zero the rest. */
struct findings {
    struct workspace *workspace;
    struct scan searches[MOST_READINGS];
    struct pattern patterns[MOST_READINGS], markers[MOST_READINGS];
    struct printed texts[MOST_READINGS];
    const struct printed *sources[MOST_READINGS]; /* readings from one source share its text */
};

/* On failure it sets the cause, and the status if that is a timeout. Call findings_free whatever
 * the result. */
bool findings_search(struct findings *findings, struct measurement *measurement);

/* Fails, with a hint, unless the reading has a match that is short enough. */
bool findings_require(const struct findings *findings, size_t reading, struct speedup_error *error);

/* Whether a line before the one that counts matches too. */
bool findings_have_earlier(const struct findings *findings, size_t reading);

void findings_free(struct findings *findings);

#endif
