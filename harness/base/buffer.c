#include "base/buffer.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

bool buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->failed)
        return false;
    if (buffer->data && extra < buffer->capacity - buffer->length)
        return true;

    char *data = NULL;
    size_t capacity = 0;
    if (extra < SIZE_MAX / 4) {
        capacity = buffer->length + buffer->length / 2 + extra + 64;
        data = realloc(buffer->data, capacity);
    }
    if (!data) {
        buffer->failed = true;
        return false;
    }
    data[buffer->length] = '\0';
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length == 0 || !buffer_reserve(buffer, length))
        return;
    memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_add_char(struct buffer *buffer, char character)
{
    buffer_add_bytes(buffer, &character, 1);
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments)
{
    if (!buffer_reserve(buffer, 0))
        return;
    /* Most texts fit in the room that is left, and are then formatted only once. */
    const size_t room = buffer->capacity - buffer->length;
    va_list copy;
    va_copy(copy, arguments);
    const int length = vsnprintf(buffer->data + buffer->length, room, format, copy);
    va_end(copy);
    if ((size_t)length >= room) {
        buffer->data[buffer->length] = '\0';
        if (!buffer_reserve(buffer, (size_t)length))
            return;
        (void)vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, arguments);
    }
    buffer->length += (size_t)length;
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

bool buffer_check(const struct buffer *buffer, struct speedup_error *error)
{
    return !buffer->failed || FAIL_NO_MEMORY(error);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
