/* What a regex's first group took from a line of text. */
#ifndef RUNNER_COMMAND_MATCH_H
#define RUNNER_COMMAND_MATCH_H

#include <stdbool.h>
#include <stddef.h>

enum { LONGEST_MATCH = 4096 };

struct match {
    const char *line, *text; /* the line ends in a NUL, and holds the text */
    size_t length;
    bool is_opened, is_closed; /* the regex also matches what comes just before, and just after */

    /* It even spells that character out, so its author takes it for a separator. */
    bool is_parted_before, is_parted_after;

    /* The line would match, but that the number in the group's place is not finite, has a sign or
     * an exponent, or overflowed its field. This is that number. */
    bool is_stand_in;
};

static inline const char *match_end(const struct match *match)
{
    return match->text + match->length;
}

#endif
