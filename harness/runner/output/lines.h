/* The lines of a program's output without a terminal's control sequences, in bounded memory. */
#ifndef RUNNER_OUTPUT_LINES_H
#define RUNNER_OUTPUT_LINES_H

#include <speedup/workload.h>

/* A longer line comes in pieces that overlap by twice the margin. */
enum { LINE_PIECE_BYTES = 4 << 20, LINE_MARGIN_BYTES = 64 << 10 };

struct line {
    const char *text; /* ends in a NUL */
    size_t length;
    size_t own_start, own_end; /* what starts outside these belongs to another piece */
    bool is_redrawn;           /* a carriage return ends it, so the next is drawn over it */
};

/* Returns whether to go on. */
typedef bool line_visitor(void *context, const struct line *line);

/* Reads a file from its start. A NUL ends a line too. An empty one is visited only after one that
 * is redrawn. */
bool lines_read(int descriptor, line_visitor *visit, void *context, struct speedup_error *error);

/* escapes.c: finds a terminal's control sequences (ECMA-48) in a stream of bytes: colours, titles,
 * links and moves of the cursor. */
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
