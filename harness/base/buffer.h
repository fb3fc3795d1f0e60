/* A growing string. A failed allocation is remembered, so a writer checks once, at the end.
 * A zeroed buffer is ready for use. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <speedup/workload.h>

struct buffer {
    char *data; /* ends in a NUL that `length` does not count; NULL until the first write */
    size_t length, capacity;
    bool failed;
};

void buffer_add(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char character);
void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length);
SPEEDUP_PRINTF(2) void buffer_format(struct buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vformat(struct buffer *buffer, const char *format,
                                                          va_list arguments);

/* Makes room for `extra` bytes after `length`, plus the NUL. */
bool buffer_reserve(struct buffer *buffer, size_t extra);

/* False, with `error` set, if any write was lost. */
bool buffer_check(const struct buffer *buffer, struct speedup_error *error);

/* Never NULL. */
const char *buffer_text(const struct buffer *buffer);

void buffer_truncate(struct buffer *buffer, size_t length);
void buffer_free(struct buffer *buffer);

#endif
