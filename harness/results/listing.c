#include "results/listing.h"

#include "base/file.h"
#include "results/format.h"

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
