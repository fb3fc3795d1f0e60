/* The start and the end of a stream of any length. A zeroed capture is empty. */
#ifndef RUNNER_CAPTURE_H
#define RUNNER_CAPTURE_H

#include "base/buffer.h"

enum { CAPTURE_BYTES = 4 << 20 }; /* at least this much is kept at each end */

struct capture {
    struct buffer kept; /* the start, directly followed by the end */
    uint64_t dropped;   /* bytes left out after the first CAPTURE_BYTES */
};

void capture_add(struct capture *capture, const char *bytes, size_t length);

/* Fills an empty capture from a regular file, without reading what would be left out. */
bool capture_file(struct capture *capture, int descriptor, struct speedup_error *error);

/* Adds at most `limit` bytes from each end to `text`, saying how many lie between. */
void capture_excerpt(const struct capture *capture, size_t limit, struct buffer *text);

void capture_clear(struct capture *capture);

#endif
