#include "report/figure/manifest.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/name.h"
#include "results/format.h"
#include "results/sheet.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 << 20 };

struct checksum {
    char text[24]; /* "" if the file cannot be read */
};

static struct checksum checksum_of(const char *path)
{
    struct checksum checksum = {""};
    struct buffer bytes = {0};
    struct speedup_error unreadable;
    if (file_is_regular(path, R_OK) && file_read(path, LARGEST_FILE, &bytes, &unreadable))
        (void)snprintf(checksum.text, sizeof checksum.text, "0x%016" PRIx64,
                       hash_bytes(buffer_text(&bytes), bytes.length));
    buffer_free(&bytes);
    return checksum;
}

struct listed_file {
    const char *name, *checksum;
};

struct listing {
    struct arena *arena;
    int name_column, checksum_column;
    struct listed_file *files;
    size_t count;
};

static bool read_header(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct listing *listing = context;
    return sheet_require(sheet, "file", &listing->name_column, error) &&
           sheet_require(sheet, "checksum", &listing->checksum_column, error);
}

/* Result folders are passed around, so the list is trusted only with figures inside its own. */
static bool could_be_ours(const char *name)
{
    static const char *const extensions[] = {".svg", ".pdf", ".png", ".gp", ".dat", ".tex"};
    const char *extension = strrchr(name, '.');
    return extension && name_find(extension, extensions, SPEEDUP_COUNT(extensions)) >= 0 &&
           *name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

static bool read_row(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct listing *listing = context;
    const struct listed_file file = {
        arena_copy(listing->arena, sheet_text(sheet, listing->name_column), error),
        arena_copy(listing->arena, sheet_text(sheet, listing->checksum_column), error)};
    listing->files = arena_grow(listing->arena, listing->files, listing->count, sizeof file, error);
    if (!file.name || !file.checksum || !listing->files)
        return false;
    listing->files[listing->count++] = file;
    return could_be_ours(file.name) && *file.checksum;
}

static bool remove_file(struct arena *arena, const char *path, struct speedup_error *error)
{
    const char *folder = path_folder(arena, path, error);
    if (!folder || !file_remove(path, error))
        return false;
    if (strcmp(path_name(folder), "figures") == 0)
        (void)rmdir(folder); /* which fails, as it should, while there is anything in it */
    return true;
}

static bool remove_stale(struct arena *arena, const char *folder, const char *list_path,
                         const struct hash_table *current, struct manifest_outcome *outcome,
                         struct speedup_error *error)
{
    struct listing listing = {.arena = arena};
    struct sheet sheet = {.key_column = "file",
                          .visit_header = read_header,
                          .visit_row = read_row,
                          .context = &listing};
    struct speedup_error damage = {0};
    outcome->is_damaged = file_exists(list_path) && !sheet_read(list_path, &sheet, &damage);
    for (size_t i = 0; !outcome->is_damaged && i < listing.count; i++) {
        const struct listed_file *file = &listing.files[i];
        size_t number = 0;
        if (hash_table_find(current, file->name, strlen(file->name), &number))
            continue;
        const char *path = path_join(arena, folder, file->name, error);
        if (!path)
            return false;
        if (strcmp(checksum_of(path).text, file->checksum) != 0)
            continue;
        if (!remove_file(arena, path, error))
            return false;
        outcome->removed++;
    }
    return true;
}

static const char *name_within(const char *folder, const char *path)
{
    const size_t length = strlen(folder);
    path += strncmp(path, folder, length) == 0 ? length : 0;
    return path + strspn(path, "/");
}

bool manifest_replace(const struct hash_table *paths, const char *folder,
                      struct manifest_outcome *outcome, struct speedup_error *error)
{
    struct hash_table names = {0};
    struct buffer text = {0};
    const char *list_path = path_join(&names.arena, folder, RESULTS_FIGURES_FILE, error);
    bool ok = list_path != NULL;
    *outcome = (struct manifest_outcome){0};
    buffer_add(&text, "file,checksum\n");
    for (size_t i = 0; ok && i < paths->count; i++) {
        const char *path = hash_table_key(paths, i);
        const char *name = name_within(folder, path);
        const struct checksum checksum = checksum_of(path);
        size_t number = 0;
        ok = hash_table_add(&names, name, strlen(name), &number, error);
        if (!*checksum.text)
            continue;
        csv_add_text(&text, name);
        csv_add_text(&text, checksum.text);
        csv_end_row(&text);
    }
    ok = ok && remove_stale(&names.arena, folder, list_path, &names, outcome, error) &&
         (names.count > 0 ? file_write(list_path, &text, error) : file_remove(list_path, error));
    buffer_free(&text);
    hash_table_free(&names);
    return ok;
}
