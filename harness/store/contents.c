#include "store/contents.h"

#include "base/error.h"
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

bool contents_begin(const char *folder, struct speedup_error *error)
{
    return folder_create(folder, error) &&
           file_write_in(folder, RESULTS_UNFINISHED_FILE, &(struct buffer){0}, error);
}

bool contents_finish(struct arena *arena, const char *folder, struct speedup_error *error)
{
    const char *marker = path_join(arena, folder, RESULTS_UNFINISHED_FILE, error);
    return marker && (remove(marker) == 0 || FAIL_ERRNO(error, "cannot remove %s", marker));
}

bool contents_refuse_foreign_files(struct arena *arena, const char *out, const char *name,
                                   struct speedup_error *error)
{
    const char *folder = path_join(arena, out, name, error);
    const char *page = path_join(arena, out, "index.html", error);
    const char *machine = path_join(arena, out, RESULTS_MACHINE_FILE, error);
    const char **files = NULL;
    size_t count = 0;
    if (!folder || !page || !machine ||
        (folder_exists(folder) && !folder_list(arena, folder, &files, &count, error)))
        return false;
    if (count > 0 && !contents_is_unfinished(folder))
        return SPEEDUP_FAIL(error, "%s holds files that are not results; choose another --out",
                            folder);
    return file_exists(machine) || !file_exists(page) ||
           SPEEDUP_FAIL(error, "%s is not a run's report; choose another --out", page);
}

bool contents_require_same(const struct provenance *there, const struct provenance *here,
                           const char *key, struct speedup_error *error)
{
    return strcmp(provenance_get(there, key), provenance_get(here, key)) == 0 ||
           SPEEDUP_FAIL(error, "%s is '%.200s' there and '%.200s' here", key,
                        provenance_get(there, key), provenance_get(here, key));
}

static bool has_word(const char *words, const char *word, size_t length)
{
    for (const char *next = words; *next; next += strspn(next, " ")) {
        const size_t next_length = strcspn(next, " ");
        if (next_length == length && memcmp(next, word, length) == 0)
            return true;
        next += next_length;
    }
    return false;
}

static bool has_words(const char *words, const char *wanted)
{
    for (const char *next = wanted; *next; next += strspn(next, " ")) {
        const size_t length = strcspn(next, " ");
        if (!has_word(words, next, length))
            return false;
        next += length;
    }
    return true;
}

bool contents_require_same_openmp(const struct provenance *there, const struct provenance *here,
                                  struct speedup_error *error)
{
    static const char key[] = "openmp_environment";
    const char *theirs = provenance_get(there, key);
    const char *ours = provenance_get(here, key);
    return (has_words(theirs, ours) && has_words(ours, theirs)) ||
           contents_require_same(there, here, key, error);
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
