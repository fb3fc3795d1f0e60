#include "results/journal.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool journal_read(const char *path, const struct schema *schema, struct samples *samples,
                  struct speedup_error *error)
{
    struct buffer header = {0};
    struct buffer text = {0};
    sample_header_format(schema, &header);
    bool ok = buffer_check(&header, error) && file_read(path, SAMPLES_MAX_BYTES, &text, error);

    /* Rows are appended in our order of columns, which a spreadsheet may have changed. */
    const size_t common = text.length < header.length ? text.length : header.length;
    if (ok && strncmp(buffer_text(&text), buffer_text(&header), common) != 0)
        ok = SPEEDUP_FAIL(error, "%s:1: the header is not as the run wrote it", path);
    if (ok && text.length > header.length) {
        while (text.data[text.length - 1] != '\n')
            buffer_truncate(&text, text.length - 1);
        ok = samples_parse(&text, path, schema, samples, error);
    }
    buffer_free(&text);
    buffer_free(&header);
    return ok;
}

bool journal_read_lines(const char *path, struct buffer *text, struct speedup_error *error)
{
    if (!file_read(path, SAMPLES_MAX_BYTES, text, error))
        return false;
    const char *last_end = strrchr(buffer_text(text), '\n');
    buffer_truncate(text, last_end ? (size_t)(last_end - text->data) + 1 : 0);
    return true;
}

static bool drop_torn_row(struct journal *journal)
{
    journal->length = lseek(journal->descriptor, 0, SEEK_END);
    for (char last = 0; journal->length > 0; journal->length--) {
        if (pread(journal->descriptor, &last, 1, journal->length - 1) != 1)
            return false;
        if (last == '\n')
            break;
    }
    return journal->length >= 0 && ftruncate(journal->descriptor, journal->length) == 0;
}

bool journal_append_lines(struct journal *journal, struct buffer *line, struct speedup_error *error)
{
    bool ok = buffer_check(line, error);
    if (ok && !file_write_all(journal->descriptor, line->data, line->length)) {
        ok = FAIL_ERRNO(error, "cannot write %s", journal->path);
        if (ftruncate(journal->descriptor, journal->length) != 0)
            error_append(error, "; its last row is incomplete");
    }
    journal->length += ok ? (off_t)line->length : 0;
    buffer_free(line);
    return ok;
}

bool journal_open(const char *path, const struct schema *schema, struct journal *journal,
                  struct speedup_error *error)
{
    *journal = (struct journal){path, open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), 0};
    if (journal->descriptor < 0 || !drop_torn_row(journal))
        return FAIL_ERRNO(error, "cannot write %s", path);
    struct buffer header = {0};
    if (journal->length == 0)
        sample_header_format(schema, &header);
    return journal_append_lines(journal, &header, error);
}

bool journal_append(struct journal *journal, const struct schema *schema,
                    const struct sample_row *row, struct speedup_error *error)
{
    struct buffer line = {0};
    sample_row_format(schema, row, &line);
    return journal_append_lines(journal, &line, error);
}

bool journal_sync(struct journal *journal, struct speedup_error *error)
{
    return fdatasync(journal->descriptor) == 0 || errno == EINVAL ||
           FAIL_ERRNO(error, "cannot write %s", journal->path);
}

void journal_close(struct journal *journal)
{
    if (journal->descriptor >= 0)
        (void)close(journal->descriptor);
    journal->descriptor = -1;
}
