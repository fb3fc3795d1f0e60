#include "results/relocation.h"

#include "base/error.h"
#include "base/file.h"
#include "results/folder.h"
#include "results/journal.h"
#include "results/problem_rows.h"

#include <string.h>

bool relocation_note_finished(const char *folder, const struct schema *schema,
                              const struct sample_row *row, struct speedup_error *error)
{
    struct arena arena = {0};
    struct journal notes = {.descriptor = -1};
    const char *path = path_join(&arena, folder, RESULTS_UNFINISHED_FILE, error);
    const bool ok = path && journal_open(path, schema, &notes, error) &&
                    journal_append(&notes, schema, row, error);
    journal_close(&notes);
    arena_free(&arena);
    return ok;
}

struct sorting {
    struct problem_rows known;
    size_t problem;  /* of the latest row */
    size_t finished; /* the problems numbered below this are */
    struct buffer kept, aside;
};

static bool number_row(void *context, const struct csv_record *record, struct speedup_error *error)
{
    struct sorting *sorting = context;
    return problem_rows_number(&sorting->known, record, &sorting->problem, error);
}

/* The header goes to both sides, and a half-written last row to neither. */
static bool sort_rows(const char *path, struct sorting *sorting, struct speedup_error *error)
{
    struct buffer text = {0};
    bool ok = file_read(path, SAMPLES_MAX_BYTES, &text, error);
    buffer_truncate(&sorting->kept, 0);
    buffer_truncate(&sorting->aside, 0);
    const char *line = buffer_text(&text);
    for (const char *end = NULL; ok && (end = strchr(line, '\n')); line = end + 1) {
        const size_t length = (size_t)(end - line) + 1;
        const bool is_header = line == text.data;
        ok = is_header || csv_read(line, length, ',', path, number_row, sorting, error);
        if (is_header || sorting->problem < sorting->finished)
            buffer_add_bytes(&sorting->kept, line, length);
        if (is_header || sorting->problem >= sorting->finished)
            buffer_add_bytes(&sorting->aside, line, length);
    }
    buffer_free(&text);
    return ok && buffer_check(&sorting->kept, error) && buffer_check(&sorting->aside, error);
}

static bool set_aside(struct arena *arena, const char *folder, const char *name,
                      struct speedup_error *error)
{
    struct sorting sorting = {0};
    const char *notes = path_join(arena, folder, RESULTS_UNFINISHED_FILE, error);
    const char *samples = path_join(arena, folder, RESULTS_SAMPLES_FILE, error);
    bool ok = notes && samples && problem_rows_open(folder, &sorting.known, error) &&
              sort_rows(notes, &sorting, error);
    sorting.finished = sorting.known.problems.count;
    ok = ok && sort_rows(samples, &sorting, error) &&
         (sorting.known.problems.count == sorting.finished ||
          (file_write_in(folder, name, &sorting.aside, error) &&
           file_write(samples, &sorting.kept, error)));
    buffer_free(&sorting.kept);
    buffer_free(&sorting.aside);
    problem_rows_free(&sorting.known);
    return ok;
}

bool relocation_move(const char *out, struct provenance *there, const struct provenance *here,
                     struct speedup_error *error)
{
    const char *earlier = provenance_get(there, PROVENANCE_EARLIER_HOSTS);
    int node = *earlier ? 2 : 1;
    for (const char *next = earlier; *next; next++)
        node += *next == '+';

    struct arena arena = {0};
    const char *name = arena_format(&arena, error, "set-aside-%d.csv", node);
    const char **experiments = NULL;
    size_t count = 0;
    bool ok = name && results_list(&arena, out, &experiments, &count, error);
    for (size_t i = 0; ok && i < count; i++) {
        const char *folder = path_join(&arena, out, experiments[i], error);
        ok = folder && (!results_is_unfinished(folder) || set_aside(&arena, folder, name, error));
    }
    arena_free(&arena);
    return ok &&
           provenance_set(there, error, PROVENANCE_EARLIER_HOSTS, "%s%s%s", earlier,
                          *earlier ? "+" : "", provenance_get(there, "host")) &&
           provenance_set(there, error, "host", "%s", provenance_get(here, "host")) &&
           provenance_set(there, error, "cpu_order", "%s", provenance_get(here, "cpu_order"));
}
