#include "store/contents.h"

#include "base/file.h"
#include "results/format.h"

#include <limits.h>
#include <string.h>

bool contents_is_unfinished(const char *folder)
{
    char marker[PATH_MAX];
    return snprintf(marker, sizeof marker, "%s/" RESULTS_UNFINISHED_FILE, folder) < PATH_MAX &&
           file_exists(marker);
}

bool contents_require_same(const struct provenance *there, const struct provenance *here,
                           const char *key, struct speedup_error *error)
{
    return strcmp(provenance_get(there, key), provenance_get(here, key)) == 0 ||
           SPEEDUP_FAIL(error, "%s is '%.200s' there and '%.200s' here", key,
                        provenance_get(there, key), provenance_get(here, key));
}

bool contents_require_like(const struct provenance *there, const struct provenance *here,
                           struct speedup_error *error)
{
    for (size_t i = 0; i < here->count + there->count; i++) {
        const char *key =
            (i < here->count ? here->entries[i] : there->entries[i - here->count]).key;
        if (provenance_kind_of(key) != PROVENANCE_OCCASION &&
            !contents_require_same(there, here, key, error))
            return false;
    }
    return true;
}

bool contents_write_machine(const char *folder, const struct provenance *provenance,
                            struct speedup_error *error)
{
    struct buffer text = {0};
    provenance_format(provenance, &text);
    const bool ok = file_write_in(folder, RESULTS_MACHINE_FILE, &text, error);
    buffer_free(&text);
    return ok;
}
