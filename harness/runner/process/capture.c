#include "runner/process/capture.h"

#include "base/error.h"
#include "base/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_BYTES_IN_MEMORY = 3 * CAPTURE_BYTES };

void descriptor_close(int *descriptor)
{
    if (*descriptor > 0)
        (void)close(*descriptor);
    *descriptor = 0;
}

static bool write_out(struct capture *capture, const char *bytes, size_t length)
{
    return file_write_all(capture->file, bytes, length) ||
           FAIL_ERRNO(&capture->failure,
                      "cannot keep all of the output in the folder for temporary files, TMPDIR");
}

/* Writes to a file in TMPDIR. The program is not given the file itself: it might not notice a
 * failed write, and opening /dev/stdout would empty it. */
static void spill(struct capture *capture, const char *bytes, size_t length)
{
    if ((capture->file || (file_open_temporary(&capture->file, &capture->failure) &&
                           write_out(capture, capture->kept.data, capture->kept.length))) &&
        write_out(capture, bytes, length))
        return;
    capture_close(capture);
    capture->has_failed = true;
}

static void keep_ends(struct capture *capture, const char *bytes, size_t length)
{
    struct buffer *kept = &capture->kept;
    buffer_add_bytes(kept, bytes, length);
    if (kept->length < MOST_BYTES_IN_MEMORY)
        return;
    memcpy(kept->data + CAPTURE_BYTES, kept->data + kept->length - CAPTURE_BYTES, CAPTURE_BYTES);
    capture->dropped += kept->length - 2 * CAPTURE_BYTES;
    buffer_truncate(kept, 2 * CAPTURE_BYTES);
}

void capture_add(struct capture *capture, const char *bytes, size_t length)
{
    if (capture->keeps_all &&
        (capture->file || capture->kept.length + length >= MOST_BYTES_IN_MEMORY))
        spill(capture, bytes, length);
    if (capture->file)
        capture->only_in_file += length;
    else
        keep_ends(capture, bytes, length);
}

bool capture_splice(struct capture *capture, int pipe)
{
    const ssize_t count =
        capture->file ? splice(pipe, NULL, capture->file, NULL, INT_MAX, SPLICE_F_NONBLOCK) : 0;
    capture->only_in_file += count > 0 ? (uint64_t)count : 0;
    return count > 0;
}

/* The end is only for the log, so what cannot be read counts as left out. */
static void take_end_from_file(struct capture *capture)
{
    struct buffer *kept = &capture->kept;
    const uint64_t total = kept->length + capture->only_in_file;
    buffer_truncate(kept, CAPTURE_BYTES);
    if (buffer_reserve(kept, CAPTURE_BYTES) &&
        pread(capture->file, kept->data + kept->length, CAPTURE_BYTES,
              (off_t)(total - CAPTURE_BYTES)) == CAPTURE_BYTES)
        kept->length += CAPTURE_BYTES;
    kept->data[kept->length] = '\0';
    capture->dropped = total - kept->length;
    capture->only_in_file = 0;
}

bool capture_open(struct capture *capture, int *descriptor, struct speedup_error *error)
{
    if (!capture->file && !capture->has_failed) {
        const int file = memfd_create("output", MFD_CLOEXEC);
        if (file < 0)
            return FAIL_ERRNO(error, "cannot keep the output");
        capture->file = file;
        capture->has_failed = !write_out(capture, capture->kept.data, capture->kept.length);
    }
    if (capture->has_failed)
        *error = capture->failure;
    *descriptor = capture->file;
    return !capture->has_failed && buffer_check(&capture->kept, error);
}

void capture_close(struct capture *capture)
{
    if (capture->only_in_file > 0)
        take_end_from_file(capture);
    descriptor_close(&capture->file);
    capture->keeps_all = capture->has_failed = false;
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
