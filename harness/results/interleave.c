#include "results/interleave.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/number.h"
#include "results/problem_rows.h"
#include "results/sample_row.h"
#include "results/samples.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LOG_BYTES = 16 << 20 };

struct source {
    struct buffer text;
    const char *next;
};

/* An unsharded run writes its searches, a round of every problem, then the next round. */
struct placed_row {
    uint64_t round;
    size_t problem;
    const char *text;
};

struct placing {
    struct problem_rows *known;
    bool has_rounds; /* else each problem was finished before the next was begun */
    uint64_t round;  /* from here on, of the latest row */
    bool is_searched;
    size_t problem;
};

static bool place_row(void *context, const struct csv_record *record, struct speedup_error *error)
{
    struct placing *placing = context;
    const struct schema *schema = &placing->known->schema;
    if (!problem_rows_number(placing->known, record, &placing->problem, error))
        return false;
    /* A skipped case has no repetition, and stays in the round of the row before it. */
    const size_t phase = sample_position(schema, COLUMN_PHASE);
    placing->is_searched =
        record->count > phase && strcmp(record->fields[phase], phase_names[PHASE_SEARCH]) == 0;
    if (placing->has_rounds && !placing->is_searched)
        (void)number_parse_unsigned(record->fields[sample_position(schema, COLUMN_REPETITION)],
                                    &placing->round);
    return true;
}

static bool place_rows(const struct source *source, struct placing placing, size_t shard,
                       size_t shard_count, struct buffer *rows, struct speedup_error *error)
{
    bool ok = true;
    for (const char *line = source->next; ok && *line;) {
        const size_t length = strcspn(line, "\n");
        ok = csv_read(line, length, ',', RESULTS_SAMPLES_FILE, place_row, &placing, error);
        const struct placed_row row = {placing.is_searched ? 0 : placing.round,
                                       placing.problem * shard_count + shard, line};
        buffer_add_bytes(rows, &row, sizeof row);
        line += length + (line[length] == '\n');
    }
    hash_table_free(&placing.known->problems); /* each shard meets its own in order */
    return ok && buffer_check(rows, error);
}

static int compare_rows(const void *left, const void *right)
{
    const struct placed_row *a = left;
    const struct placed_row *b = right;
    if (a->round != b->round)
        return a->round < b->round ? -1 : 1;
    if (a->problem != b->problem)
        return a->problem < b->problem ? -1 : 1;
    return (a->text > b->text) - (a->text < b->text);
}

static void add_in_order(struct buffer *rows, struct buffer *merged)
{
    struct placed_row *all = (void *)rows->data;
    const size_t count = rows->length / sizeof *all;
    if (count > 0)
        qsort(all, count, sizeof *all, compare_rows);
    for (size_t i = 0; i < count; i++) {
        buffer_add_bytes(merged, all[i].text, strcspn(all[i].text, "\n"));
        buffer_add_char(merged, '\n');
    }
}

/* Rounds came with the column `started`. */
static bool has_rounds(const struct schema *schema, const struct buffer *header)
{
    size_t cells = 1;
    bool is_quoted = false;
    for (const char *next = buffer_text(header); *next; next++) {
        is_quoted ^= *next == '"';
        cells += *next == ',' && !is_quoted;
    }
    return cells > sample_position(schema, COLUMN_STARTED);
}

/* Shards of one run share a header, whichever release wrote them. The first one's is kept. */
static bool open_source(struct arena *arena, const char *folder, const struct schema *schema,
                        struct buffer *header, struct source *source, struct speedup_error *error)
{
    const char *path = path_join(arena, folder, RESULTS_SAMPLES_FILE, error);
    if (!path || !encoding_read_file(path, SAMPLES_MAX_BYTES, &source->text, error))
        return false;
    const char *text = buffer_text(&source->text);
    const size_t length = strcspn(text, "\n");
    struct buffer ours = {0};
    sample_header_format(schema, &ours);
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
    struct buffer rows = {0};
    struct problem_rows known = {0};
    struct source *shards = arena_array(&arena, count, sizeof *shards, error);
    bool ok = shards && problem_rows_open(sources[0], &known, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = open_source(&arena, sources[i], &known.schema, &merged, &shards[i], error) &&
             place_rows(&shards[i],
                        (struct placing){&known, .has_rounds = has_rounds(&known.schema, &merged),
                                         .round = 1},
                        i, count, &rows, error) &&
             copy_logs(&arena, sources[i], target, error);
    if (ok)
        add_in_order(&rows, &merged);
    ok = ok && file_write_in(target, RESULTS_SAMPLES_FILE, &merged, error);

    for (size_t i = 0; shards && i < count; i++)
        buffer_free(&shards[i].text);
    problem_rows_free(&known);
    buffer_free(&rows);
    buffer_free(&merged);
    arena_free(&arena);
    return ok;
}
