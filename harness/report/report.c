#include "report/report.h"

#include "analysis/stored.h"
#include "base/file.h"
#include "report/request.h"
#include "report/summary_csv.h"

bool report_check_config(const struct config *config, const struct columns *columns,
                         struct speedup_error *error)
{
    struct arena arena = {0};
    struct requests requests;
    const bool ok = requests_read(&arena, config, columns, &requests, error);
    arena_free(&arena);
    return ok;
}

bool report_folder(const char *folder, const struct report_options *options,
                   struct speedup_error *error)
{
    struct arena arena = {0};
    const char **names = NULL;
    size_t count = 0;
    bool is_read = stored_list(&arena, folder, &names, &count, error);
    bool ok = is_read;
    for (size_t i = 0; ok && i < count; i++) {
        struct stored_experiment stored;
        struct buffer text = {0};
        ok = is_read = stored_load(folder, names[i], &stored, error);
        if (ok) {
            summary_csv_format(&stored.experiment, &text);
            const char *path = path_join(&arena, stored.folder, "summary.csv", error);
            ok = path && file_write(path, &text, error);
        }
        buffer_free(&text);
        stored_free(&stored);
    }
    if (options->outcome)
        *options->outcome = (struct report_outcome){.is_bad_input = !is_read};
    arena_free(&arena);
    return ok;
}
