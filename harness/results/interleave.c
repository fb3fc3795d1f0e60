#include "results/interleave.h"

#include "base/csv.h"
#include "base/encoding.h"
#include "base/file.h"
#include "results/columns_file.h"
#include "results/sample_row.h"
#include "results/samples.h"

#include <string.h>

enum { LEADING_COLUMNS = 3, MAX_LOG_BYTES = 16 << 20 };

/* A shard's rows, which come a problem at a time. */
struct source {
    struct buffer text;
    const char *next;
};

struct problem_key {
    const struct columns *columns;
    struct buffer *text;
};

static bool add_problem_cells(void *context, const struct csv_record *record,
                              struct speedup_error *error)
{
    const struct problem_key *key = context;
    for (size_t i = 0; i < key->columns->parameter_count && LEADING_COLUMNS + i < record->count;
         i++)
        if (key->columns->parameters[i].role == COLUMN_PROBLEM)
            csv_add_text(key->text, record->fields[LEADING_COLUMNS + i]);
    return buffer_check(key->text, error);
}

static bool copy_problem(struct source *source, const struct columns *columns,
                         struct buffer *merged, struct speedup_error *error)
{
    struct buffer first = {0};
    struct buffer current = {0};
    bool ok = true;
    for (bool is_first = true; ok && *source->next; is_first = false) {
        const size_t length = strcspn(source->next, "\n");
        struct problem_key key = {columns, is_first ? &first : &current};
        buffer_truncate(key.text, 0);
        ok = csv_read(source->next, length, ',', RESULTS_SAMPLES_FILE, add_problem_cells, &key,
                      error);
        if (strcmp(buffer_text(key.text), buffer_text(&first)) != 0)
            break;
        buffer_format(merged, "%.*s\n", (int)length, source->next);
        source->next += length + (source->next[length] == '\n');
    }
    buffer_free(&first);
    buffer_free(&current);
    return ok;
}

/* Shards of one run share a header, whichever release wrote them. The first one's is kept. */
static bool open_source(struct arena *arena, const char *folder, const struct columns *columns,
                        struct buffer *header, struct source *source, struct speedup_error *error)
{
    const char *path = path_join(arena, folder, RESULTS_SAMPLES_FILE, error);
    if (!path || !encoding_read_file(path, SAMPLES_MAX_BYTES, &source->text, error))
        return false;
    const char *text = buffer_text(&source->text);
    const size_t length = strcspn(text, "\n");
    struct buffer ours = {0};
    sample_header_format(columns, &ours);
    /* Columns are only ever appended. */
    const bool is_ours = text[length] && strncmp(text, buffer_text(&ours), length) == 0 &&
                         strchr(",\n", buffer_text(&ours)[length]);
    buffer_free(&ours);
    if (header->length == 0)
        buffer_format(header, "%.*s\n", (int)length, text);
    if (!is_ours || strncmp(text, buffer_text(header), length + 1) != 0)
        return SPEEDUP_FAIL(error, "%s:1: the header is not as the run wrote it", path);
    source->next = text + length + 1;
    return true;
}

/* Logs are named by problem, so those of different shards never clash. */
static bool copy_logs(struct arena *arena, const char *source, const char *target,
                      struct speedup_error *error)
{
    const char *from = path_join(arena, source, RESULTS_LOG_FOLDER, error);
    const char *to = path_join(arena, target, RESULTS_LOG_FOLDER, error);
    const char **names = NULL;
    size_t count = 0;
    bool ok = from && to;
    if (ok && folder_exists(from))
        ok = folder_list(arena, from, &names, &count, error) && folder_create(to, error);

    struct buffer log = {0};
    for (size_t i = 0; ok && i < count; i++) {
        const char *path = path_join(arena, from, names[i], error);
        ok = path && file_read(path, MAX_LOG_BYTES, &log, error) &&
             file_write_in(to, names[i], &log, error);
    }
    buffer_free(&log);
    return ok;
}

bool interleave_shards(const char *const *sources, size_t count, const char *target,
                       struct speedup_error *error)
{
    struct arena arena = {0};
    struct buffer merged = {0};
    struct columns columns;
    struct source *shards = arena_array(&arena, count, sizeof *shards, error);
    const char *columns_path = path_join(&arena, sources[0], RESULTS_COLUMNS_FILE, error);
    bool ok = shards && columns_path && columns_read(&arena, columns_path, &columns, error);

    for (size_t i = 0; ok && i < count; i++)
        ok = open_source(&arena, sources[i], &columns, &merged, &shards[i], error) &&
             copy_logs(&arena, sources[i], target, error);

    for (bool has_more = true; ok && has_more;) {
        has_more = false;
        for (size_t i = 0; ok && i < count; i++) {
            ok = copy_problem(&shards[i], &columns, &merged, error);
            has_more = has_more || *shards[i].next;
        }
    }
    ok = ok && file_write_in(target, RESULTS_SAMPLES_FILE, &merged, error);

    for (size_t i = 0; shards && i < count; i++)
        buffer_free(&shards[i].text);
    buffer_free(&merged);
    arena_free(&arena);
    return ok;
}
