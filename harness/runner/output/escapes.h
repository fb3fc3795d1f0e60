/* Finds a terminal's control sequences (ECMA-48) in a stream of bytes: colours, titles, links and
 * moves of the cursor. */
#ifndef RUNNER_OUTPUT_ESCAPES_H
#define RUNNER_OUTPUT_ESCAPES_H

#include <stdbool.h>

enum { ESCAPE = 0x1b, NOT_SHOWN = -1 };

/* A zeroed one is outside any sequence. */
struct escapes {
    enum { IN_TEXT, AFTER_ESCAPE, IN_SHORT_SEQUENCE, IN_CONTROL_SEQUENCE, IN_STRING } state;
    int parameter; /* the first digits of a control sequence */
};

/* Whether the byte starts or continues a sequence. None goes on beyond its line. */
static inline bool escapes_include(const struct escapes *escapes, char byte)
{
    return escapes->state != IN_TEXT || byte == ESCAPE;
}

/* Takes such a byte, and returns NOT_SHOWN or what stands for it: a space for a move to the right,
 * a newline for one down, and a carriage return for one back. */
int escapes_take(struct escapes *escapes, char byte);

#endif
