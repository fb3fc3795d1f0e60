/* The characters of a pattern file, one at a time and in constant memory. Compression, a
 * byte-order mark and the kind of line end are hidden from the reader. */
#ifndef LIFE_PATTERN_SOURCE_H
#define LIFE_PATTERN_SOURCE_H

#include <speedup/workload.h>
#include <zlib.h>

enum { SOURCE_END = -1 };

struct source {
    int current;  /* a byte or SOURCE_END; every line end is '\n' */
    int64_t line; /* of `current`, from 1 */

    const char *path;
    gzFile file;
    int status; /* zlib's */
    unsigned char block[4096];
    int at, filled;
    bool is_after_carriage_return;
    int64_t bytes_read, byte_limit; /* after decompression */
};

/* Moves to the first character. After a success, call source_close. */
bool source_open(struct source *source, const char *path, int64_t byte_limit,
                 struct speedup_error *error);

/* Damage and the byte limit look like the end of the file, until source_close. */
void source_advance(struct source *source);

/* Takes the reader's verdict and returns the final one, with "path:line: " in front of an error. */
bool source_close(struct source *source, bool ok, struct speedup_error *error);

#endif
