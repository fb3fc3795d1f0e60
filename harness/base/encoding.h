/* Text files as editors and spreadsheets save them. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/buffer.h"

/* Rewrites `text` as UTF-8 with no byte-order mark, no NUL and \n line ends. It may be UTF-8,
 * UTF-16 or Windows-1252, with \n, \r\n or \r line ends. `name` is for messages. */
bool encoding_normalise(struct buffer *text, const char *name, struct speedup_error *error);

/* file_read, then encoding_normalise. */
bool encoding_read_file(const char *path, size_t limit, struct buffer *text,
                        struct speedup_error *error);

/* The length of the UTF-8 sequence at the start of a NUL-terminated text; 0 if it is not valid. */
size_t encoding_sequence_length(const char *text);

#endif
