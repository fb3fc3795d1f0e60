/* The checksums of the inputs that arguments name. Which files those are shows only when a run
 * ends, so they are not in inputs.csv, which is written before it starts. */
#include "base/file.h"
#include "results/checksums.h"
#include "results/format.h"
#include "schedule/admission.h"

#include <unistd.h>

bool inputs_record(const struct design *design, const char *folder, struct speedup_error *error)
{
    const struct argument_files *files = &design->runner->argument_files;
    if (files->names.count == 0)
        return true;
    const struct path table = path_in(folder, RESULTS_ARGUMENTS_FILE);
    struct arena arena = {0};
    struct checksums earlier = {0};
    struct buffer rows = {0};
    bool ok = checksums_read(table.text, &arena, &earlier, error);
    for (size_t i = 0; ok && i < earlier.count; i++)
        if (!hash_table_has(&files->names, earlier.items[i].file))
            checksums_add_row(&rows, earlier.items[i], false);
    for (size_t i = 0; ok && i < files->names.count; i++) {
        struct checksum row = {.file = hash_table_key(&files->names, i)};
        const struct path path = path_in(design->config.folder, row.file);
        if (argument_files_is_input(files, design->config.folder, i) &&
            file_is_regular(path.text, R_OK) && (ok = checksum_of_file(path.text, &row.crc, error)))
            checksums_add_row(&rows, row, false);
    }
    ok = ok && buffer_check(&rows, error) &&
         (rows.length > 0 ? file_write(table.text, &rows, error) : file_remove(table.text, error));
    buffer_free(&rows);
    arena_free(&arena);
    return ok;
}

/* One that is gone fails the cases that need it. */
bool inputs_require_unchanged(const struct design *design, const char *folder,
                              struct speedup_error *error)
{
    struct arena arena = {0};
    struct checksums inputs = {0};
    bool ok = checksums_read(path_in(folder, RESULTS_ARGUMENTS_FILE).text, &arena, &inputs, error);
    for (size_t i = 0; ok && i < inputs.count; i++) {
        const struct checksum *row = &inputs.items[i];
        const struct path path = path_in(design->config.folder, row->file);
        uint32_t crc = 0;
        ok = !file_is_regular(path.text, R_OK) ||
             (checksum_of_file(path.text, &crc, error) &&
              (crc == row->crc || SPEEDUP_FAIL(error, "the file %.500s has changed", row->file)));
    }
    arena_free(&arena);
    return ok;
}
