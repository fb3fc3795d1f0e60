#include "runner/build/products.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The folder has another path in each shard, and a script or a library's search path may hold it.
 */
static uint64_t hash_without(const char *bytes, size_t length, const char *folder)
{
    const char *end = bytes + length;
    uint64_t state[2] = {0};
    for (;;) {
        const char *found = memmem(bytes, (size_t)(end - bytes), folder, strlen(folder));
        state[1] = hash_bytes(bytes, (size_t)((found ? found : end) - bytes));
        state[0] = hash_bytes(state, sizeof state);
        if (!found)
            return state[0];
        bytes = found + strlen(folder);
    }
}

static bool add_bytes(struct products *products, const char *path, const char *bytes, size_t length,
                      struct speedup_error *error)
{
    const bool is_inside = path_is_within(path, products->folder);
    /* A sum, so that the order of a folder's entries does not matter. */
    *(is_inside ? &products->inside : &products->outside) +=
        hash_without(bytes, length, products->folder);
    return !products->compilers || !(is_inside || path_is_within(path, products->home)) ||
           compilers_find_in_program(products->compilers, bytes, length, error);
}

static bool add_file(struct products *products, const char *path, int descriptor,
                     struct speedup_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return FAIL_ERRNO(error, "cannot read %s", path);
    const size_t length = (size_t)status.st_size;
    if (length == 0)
        return true;
    void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return FAIL_ERRNO(error, "cannot read %s", path);
    const bool ok = add_bytes(products, path, bytes, length, error);
    (void)munmap(bytes, length);
    return ok;
}

bool products_add(void *context, const char *name, const char *path, struct speedup_error *error)
{
    (void)name;
    struct products *products = context;
    const size_t known = products->paths.count;
    if (!file_is_regular(path, R_OK))
        return true;
    if (!hash_table_intern(&products->paths, path, error))
        return false;
    if (products->paths.count == known)
        return true;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_ERRNO(error, "cannot read %s", path);
    const bool ok = add_file(products, path, descriptor, error);
    (void)close(descriptor);
    return ok;
}

bool products_add_folder(struct products *products, mode_t permission, struct speedup_error *error)
{
    char *const roots[] = {(char *)products->folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return FAIL_ERRNO(error, "cannot read the folder %s", products->folder);
    bool ok = true;
    for (const FTSENT *entry = NULL; ok && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F && (entry->fts_statp->st_mode & permission))
            ok = products_add(products, "", entry->fts_path, error);
    ok = ok && (errno == 0 || FAIL_ERRNO(error, "cannot read the folder %s", products->folder));
    (void)fts_close(walk);
    return ok;
}

void products_free(struct products *products)
{
    hash_table_free(&products->paths);
}
