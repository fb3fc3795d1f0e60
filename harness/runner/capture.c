#include "runner/capture.h"

#include "base/error.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool add_range(struct capture *capture, int descriptor, off_t offset, off_t end)
{
    char chunk[1 << 16];
    for (ssize_t count = 1; offset < end && count > 0; offset += count) {
        const size_t left = (size_t)(end - offset);
        count = pread(descriptor, chunk, left < sizeof chunk ? left : sizeof chunk, offset);
        if (count < 0)
            return false;
        buffer_add_bytes(&capture->kept, chunk, (size_t)count);
    }
    return true;
}

bool capture_file(struct capture *capture, int descriptor, struct speedup_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return FAIL_ERRNO(error, "cannot read the output");
    const off_t kept = 2 * (off_t)CAPTURE_BYTES;
    const off_t dropped = status.st_size > kept ? status.st_size - kept : 0;
    capture->dropped = (uint64_t)dropped;
    return ((add_range(capture, descriptor, 0, CAPTURE_BYTES) &&
             add_range(capture, descriptor, CAPTURE_BYTES + dropped, status.st_size)) ||
            FAIL_ERRNO(error, "cannot read the output")) &&
           buffer_check(&capture->kept, error);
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
