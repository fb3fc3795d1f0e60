/* Keeps the start and the end of a stream of any length. A zeroed capture is empty. */
#ifndef RUNNER_PROCESS_CAPTURE_H
#define RUNNER_PROCESS_CAPTURE_H

#include "base/buffer.h"

enum { CAPTURE_BYTES = 4 << 20 }; /* at least this much is kept at each end */

struct capture {
    struct buffer kept; /* the start, directly followed by the end */
    uint64_t dropped;   /* bytes left out after the first CAPTURE_BYTES */

    /* If this is set, a stream that outgrows the memory goes whole to a file in TMPDIR. */
    bool keeps_all;
    int file;              /* or 0 */
    uint64_t only_in_file; /* the bytes after `kept`, until capture_close */
    bool has_failed;
    struct speedup_error failure;
};

void capture_add(struct capture *capture, const char *bytes, size_t length);

/* Once there is a file, moves what a pipe holds straight into it, so that the program waits less.
 * False if nothing was moved, for whatever reason. */
bool capture_splice(struct capture *capture, int pipe);

/* A file with all that is kept, which lasts until capture_close. Fails if the capture `keeps_all`,
 * but could not. */
bool capture_open(struct capture *capture, int *descriptor, struct speedup_error *error);

/* Closes the file, and keeps only the start and the end. */
void capture_close(struct capture *capture);

/* Adds at most `limit` bytes from each end to `text`, saying how many lie between. */
void capture_excerpt(const struct capture *capture, size_t limit, struct buffer *text);

void capture_clear(struct capture *capture);

/* Closes a descriptor unless it is 0 or -1, which both stand for none, and sets it to 0. */
void descriptor_close(int *descriptor);

#endif
