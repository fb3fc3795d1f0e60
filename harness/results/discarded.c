#include "results/discarded.h"

#include "base/file.h"
#include "results/journal.h"
#include "results/ownership.h"

#include <string.h>

/* Sets `rows` to what follows the header in `text`; "" if nothing does. */
static bool read_rows(const char *folder, struct buffer *text, const char **rows,
                      struct speedup_error *error)
{
    buffer_truncate(text, 0);
    if (ownership_has_discarded(folder) &&
        !journal_read_lines(path_in(folder, RESULTS_DISCARDED_FILE).text, text, error))
        return false;
    const char *header_end = strchr(buffer_text(text), '\n');
    *rows = header_end ? header_end + 1 : "";
    return true;
}

bool discarded_count(const char *folder, size_t *count, struct speedup_error *error)
{
    struct buffer text = {0};
    const char *rows = "";
    const bool ok = read_rows(folder, &text, &rows, error);
    for (*count = 0; *rows; rows++)
        *count += *rows == '\n';
    buffer_free(&text);
    return ok;
}

/* `text` is room for the source's file. */
static bool add_source(struct buffer *merged, const char *source, struct buffer *text,
                       struct speedup_error *error)
{
    const char *rows = "";
    if (!read_rows(source, text, &rows, error))
        return false;
    if (!*rows)
        return true;
    if (merged->length > 0 && strncmp(merged->data, text->data, (size_t)(rows - text->data)) != 0)
        return SPEEDUP_FAIL(error,
                            "%s/" RESULTS_DISCARDED_FILE
                            ":1: the header differs from that of an earlier shard",
                            source);
    buffer_add(merged, merged->length > 0 ? rows : text->data);
    return buffer_check(merged, error);
}

bool discarded_merge(const char *const *sources, size_t count, const char *target,
                     struct speedup_error *error)
{
    struct buffer merged = {0};
    struct buffer text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_source(&merged, sources[i], &text, error);
    ok =
        ok && (merged.length == 0 || file_write_in(target, RESULTS_DISCARDED_FILE, &merged, error));
    buffer_free(&text);
    buffer_free(&merged);
    return ok;
}
