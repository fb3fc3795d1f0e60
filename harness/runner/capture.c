#include "runner/capture.h"

#include <inttypes.h>
#include <string.h>

void capture_add(struct capture *capture, const char *bytes, size_t length)
{
    struct buffer *kept = &capture->kept;
    buffer_add_bytes(kept, bytes, length);
    if (kept->length < 3 * CAPTURE_BYTES)
        return;
    memcpy(kept->data + CAPTURE_BYTES, kept->data + kept->length - CAPTURE_BYTES, CAPTURE_BYTES);
    capture->dropped += kept->length - 2 * CAPTURE_BYTES;
    buffer_truncate(kept, 2 * CAPTURE_BYTES);
}

void capture_excerpt(const struct capture *capture, size_t limit, struct buffer *text)
{
    const struct buffer *kept = &capture->kept;
    if (kept->length <= 2 * limit) {
        buffer_add_bytes(text, kept->data, kept->length);
        return;
    }
    buffer_add_bytes(text, kept->data, limit);
    buffer_format(text, "\n[%" PRIu64 " bytes left out]\n",
                  capture->dropped + kept->length - 2 * limit);
    buffer_add_bytes(text, kept->data + kept->length - limit, limit);
}

void capture_clear(struct capture *capture)
{
    buffer_truncate(&capture->kept, 0);
    capture->dropped = 0;
}
