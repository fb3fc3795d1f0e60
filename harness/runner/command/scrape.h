/* Finds a time or a check in what a program printed. */
#ifndef RUNNER_COMMAND_SCRAPE_H
#define RUNNER_COMMAND_SCRAPE_H

#include "runner/capture.h"

#include <regex.h>

struct printed {
    struct buffer lines; /* each ends in a NUL */
    bool has_gap;
};

/* The regex's first group, within its line. */
struct match {
    const char *line, *text;
    size_t length;
    bool is_opened, is_closed; /* the regex also matches what comes just before, and just after */
};

/* `printed` starts zeroed. Call scrape_close whatever the result. */
bool scrape_open(const struct capture *output, struct printed *printed,
                 struct speedup_error *error);
void scrape_close(struct printed *printed);

/* Finds the last line that matches. `key` is for messages. */
bool scrape_find(const struct printed *printed, const regex_t *regex, const char *key,
                 struct match *match, struct speedup_error *error);

/* Whether it spells NaN or infinity. */
bool scrape_is_not_finite(const struct match *match);

/* Refuses a match that is only part of a number, as "1" is of "1,5" and "2.5" is of "2.5e-3".
 * One that is not finite gives NaN. */
bool scrape_number(const struct match *match, const char *key, double *value,
                   struct speedup_error *error);

#endif
