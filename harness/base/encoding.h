/* Text is UTF-8, with or without a byte-order mark, and with any line ends. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/buffer.h"

/* Refuses any other bytes, drops the mark, and makes every line end \n. `name` is for messages. */
bool encoding_normalise(struct buffer *text, const char *name, struct speedup_error *error);

/* file_read, then encoding_normalise. */
bool encoding_read_file(const char *path, size_t limit, struct buffer *text,
                        struct speedup_error *error);

/* How many bytes come before the first that is NUL or not UTF-8. */
size_t encoding_text_length(const struct buffer *bytes);

/* The length of the UTF-8 sequence at the start of a NUL-terminated text; 0 if it is not valid. */
size_t encoding_sequence_length(const char *text);

#endif
