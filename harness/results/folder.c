#include "results/folder.h"

#include "base/error.h"
#include "base/file.h"
#include "results/format.h"

#include <limits.h>

bool results_list(struct arena *arena, const char *folder, const char ***names, size_t *count,
                  struct speedup_error *error)
{
    size_t entry_count = 0;
    *count = 0;
    if (!folder_exists(folder))
        return true;
    if (!folder_list(arena, folder, names, &entry_count, error))
        return false;
    for (size_t i = 0; i < entry_count; i++) {
        const char *samples =
            arena_format(arena, error, "%s/%s/" RESULTS_SAMPLES_FILE, folder, (*names)[i]);
        if (!samples)
            return false;
        if (file_exists(samples))
            (*names)[(*count)++] = (*names)[i];
    }
    return true;
}

bool results_require_none(struct arena *arena, const char *folder, struct speedup_error *error)
{
    const char **names = NULL;
    size_t count = 0;
    return results_list(arena, folder, &names, &count, error) &&
           (count == 0 ||
            SPEEDUP_FAIL(error, "%s already holds samples; choose another --out", folder));
}

static bool has_marker(const char *folder, const char *name)
{
    char marker[PATH_MAX];
    return snprintf(marker, sizeof marker, "%s/%s", folder, name) < PATH_MAX && file_exists(marker);
}

bool results_is_unfinished(const char *folder)
{
    return has_marker(folder, RESULTS_UNFINISHED_FILE);
}

bool results_begin(const char *folder, struct speedup_error *error)
{
    return results_is_unfinished(folder) ||
           (folder_create(folder, error) &&
            file_write_in(folder, RESULTS_UNFINISHED_FILE, &(struct buffer){0}, error));
}

bool results_finish(struct arena *arena, const char *folder, struct speedup_error *error)
{
    const char *marker = path_join(arena, folder, RESULTS_UNFINISHED_FILE, error);
    return marker && (remove(marker) == 0 || FAIL_ERRNO(error, "cannot remove %s", marker));
}

static const char *const stage_markers[RESULTS_COMPLETE] = {".partial", ".unreported"};

enum results_stage results_stage(const char *out)
{
    enum results_stage stage = RESULTS_PARTIAL;
    while (stage < RESULTS_COMPLETE && !has_marker(out, stage_markers[stage]))
        stage++;
    return stage;
}

/* The new marker comes before the old one goes, so no moment looks complete too soon. */
bool results_set_stage(const char *out, enum results_stage stage, struct speedup_error *error)
{
    struct arena arena = {0};
    bool ok = stage == RESULTS_COMPLETE ||
              file_write_in(out, stage_markers[stage], &(struct buffer){0}, error);
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(stage_markers) && i < stage; i++) {
        const char *marker = path_join(&arena, out, stage_markers[i], error);
        ok = marker && file_remove(marker, error);
    }
    arena_free(&arena);
    return ok;
}

bool results_require_stage(const char *out, enum results_stage stage, struct speedup_error *error)
{
    return results_stage(out) >= stage ||
           SPEEDUP_FAIL(error,
                        "%s is incomplete: the merge or import that wrote it was cut short; run "
                        "that again",
                        out);
}
