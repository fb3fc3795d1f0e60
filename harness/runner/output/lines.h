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

#endif
