#include "results/side_file.h"

#include "base/file.h"
#include "results/journal.h"
#include "results/ownership.h"

#include <string.h>

/* Sets `rows` to what follows the header in `text`; "" if nothing does. */
static bool read_rows(const char *folder, const char *name, struct buffer *text, const char **rows,
                      struct speedup_error *error)
{
    buffer_truncate(text, 0);
    if (ownership_has_file(folder, name) &&
        !journal_read_lines(path_in(folder, name).text, text, error))
        return false;
    const char *header_end = strchr(buffer_text(text), '\n');
    *rows = header_end ? header_end + 1 : "";
    return true;
}

bool side_file_count(const char *folder, const char *name, size_t *count,
                     struct speedup_error *error)
{
    struct buffer text = {0};
    const char *rows = "";
    const bool ok = read_rows(folder, name, &text, &rows, error);
    for (*count = 0; *rows; rows++)
        *count += *rows == '\n';
    buffer_free(&text);
    return ok;
}

/* `text` is room for the source's file. */
static bool add_source(struct buffer *merged, const char *source, const char *name,
                       struct buffer *text, struct speedup_error *error)
{
    const char *rows = "";
    if (!read_rows(source, name, text, &rows, error))
        return false;
    if (!*rows)
        return true;
    if (merged->length > 0 && strncmp(merged->data, text->data, (size_t)(rows - text->data)) != 0)
        return SPEEDUP_FAIL(error, "%s/%s:1: the header differs from that of an earlier shard",
                            source, name);
    buffer_add(merged, merged->length > 0 ? rows : text->data);
    return buffer_check(merged, error);
}

bool side_file_merge(const char *const *sources, size_t count, const char *target, const char *name,
                     struct speedup_error *error)
{
    struct buffer merged = {0};
    struct buffer text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_source(&merged, sources[i], name, &text, error);
    ok = ok && (merged.length == 0 || file_write_in(target, name, &merged, error));
    buffer_free(&text);
    buffer_free(&merged);
    return ok;
}
