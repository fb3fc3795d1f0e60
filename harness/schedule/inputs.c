/* The checksums of the inputs that arguments name. Which files those are shows only when a run
 * ends, so they are not in inputs.csv, which is written before it starts. */
#include "base/file.h"
#include "machine/describe.h"
#include "results/format.h"
#include "results/sheet.h"
#include "schedule/admission.h"

#include <string.h>
#include <unistd.h>

enum { FIELD_FILE, FIELD_CRC32, FIELD_COUNT };
static const char *const fields[FIELD_COUNT] = {"file", "crc32"};

struct inputs {
    const struct design *design;
    struct buffer rows;
};

static bool visit_rows(const char *folder, sheet_visitor *visit, struct inputs *inputs,
                       struct speedup_error *error)
{
    const struct path path = path_in(folder, RESULTS_ARGUMENTS_FILE);
    struct sheet sheet = sheet_of_fields(fields, FIELD_COUNT, FIELD_COUNT, visit, inputs);
    return !file_exists(path.text) || sheet_read(path.text, &sheet, error);
}

static void add_row(struct inputs *inputs, const char *name, int64_t crc)
{
    csv_add_text(&inputs->rows, name);
    csv_add_integer(&inputs->rows, crc);
    csv_end_row(&inputs->rows);
}

static bool keep_if_unused(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct inputs *inputs = context;
    const char *name = sheet_text(sheet, FIELD_FILE);
    int64_t crc = 0;
    if (!sheet_integer(sheet, FIELD_CRC32, &crc, error))
        return false;
    if (!hash_table_has(&inputs->design->runner->argument_files.names, name))
        add_row(inputs, name, crc);
    return true;
}

bool inputs_record(const struct design *design, const char *folder, struct speedup_error *error)
{
    const struct argument_files *files = &design->runner->argument_files;
    struct inputs inputs = {.design = design};
    if (files->names.count == 0)
        return true;
    buffer_format(&inputs.rows, "%s,%s\n", fields[FIELD_FILE], fields[FIELD_CRC32]);
    bool ok = visit_rows(folder, keep_if_unused, &inputs, error);
    for (size_t i = 0; ok && i < files->names.count; i++) {
        const char *name = hash_table_key(&files->names, i);
        const struct path path = path_in(design->config.folder, name);
        unsigned long crc = 0;
        if (argument_files_is_input(files, design->config.folder, i) &&
            file_is_regular(path.text, R_OK) && (ok = describe_file_crc32(path.text, &crc, error)))
            add_row(&inputs, name, (int64_t)crc);
    }
    ok = ok && file_write_in(folder, RESULTS_ARGUMENTS_FILE, &inputs.rows, error);
    buffer_free(&inputs.rows);
    return ok;
}

/* Notes the first that differs. One that is gone fails the cases that need it. */
static bool note_change(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct inputs *inputs = context;
    const char *name = sheet_text(sheet, FIELD_FILE);
    const struct path path = path_in(inputs->design->config.folder, name);
    int64_t then = 0;
    unsigned long now = 0;
    if (inputs->rows.length > 0 || !file_is_regular(path.text, R_OK))
        return true;
    if (!sheet_integer(sheet, FIELD_CRC32, &then, error) ||
        !describe_file_crc32(path.text, &now, error))
        return false;
    buffer_add(&inputs->rows, (int64_t)now == then ? "" : name);
    return buffer_check(&inputs->rows, error);
}

bool inputs_require_unchanged(const struct design *design, const char *folder,
                              struct speedup_error *error)
{
    struct inputs inputs = {.design = design};
    const bool ok = visit_rows(folder, note_change, &inputs, error) &&
                    (inputs.rows.length == 0 ||
                     SPEEDUP_FAIL(error, "the file %.500s has changed", inputs.rows.data));
    buffer_free(&inputs.rows);
    return ok;
}
