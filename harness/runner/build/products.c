/* What a build made: the executable files in its folder, and the code that its cases name. */
#include "runner/build/build.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct products {
    struct runner *runner;
    const struct build *build;
    struct compilers *compilers; /* NULL skips them, and the files in the build's folder */
    struct hash_table paths;
    uint64_t inside, outside; /* checksums of the files in the build's folder, and of the others */
};

/* Leaves out the path of the build's folder, which differs between shards, and which a script or a
 * library's search path may hold. */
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

static bool add_contents(struct products *products, const char *path, int descriptor,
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
    const bool is_inside = path_is_within(path, products->build->folder);
    /* A sum, so that the order of a folder's entries does not matter. */
    *(is_inside ? &products->inside : &products->outside) +=
        hash_without(bytes, length, products->build->folder);
    const bool is_users = is_inside || path_is_within(path, products->runner->config->folder);
    const bool ok = !products->compilers || !is_users ||
                    compilers_find_in_program(products->compilers, bytes, length, error);
    (void)munmap(bytes, length);
    return ok;
}

/* Each file counts once. What is not a file is left out. */
static bool add_file(struct products *products, const char *path, struct speedup_error *error)
{
    if ((!products->compilers && path_is_within(path, products->build->folder)) ||
        !file_is_regular(path, R_OK) || hash_table_has(&products->paths, path))
        return true;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_ERRNO(error, "cannot read %s", path);
    const bool ok = hash_table_intern(&products->paths, path, error) &&
                    add_contents(products, path, descriptor, error);
    (void)close(descriptor);
    return ok;
}

/* Adds the files in the build's folder whose mode has this `permission`. */
static bool add_folder(struct products *products, mode_t permission, struct speedup_error *error)
{
    char *const roots[] = {(char *)products->build->folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return FAIL_ERRNO(error, "cannot read the folder %s", roots[0]);
    bool ok = true;
    for (const FTSENT *entry = NULL; ok && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F && (entry->fts_statp->st_mode & permission))
            ok = add_file(products, entry->fts_path, error);
    ok = ok && (errno == 0 || FAIL_ERRNO(error, "cannot read the folder %s", roots[0]));
    (void)fts_close(walk);
    return ok;
}

/* Adds the programs that the build's cases name, and the shared libraries that follow a -o. */
static bool add_named(struct products *products, struct speedup_error *error)
{
    struct runner *runner = products->runner;
    const struct node *steps = products->build->steps;
    struct file_list files = {0};
    const char *line = build_command_line(steps, &runner->placeholders, &files.arena, error);
    bool ok = line && (!runner->operations->list_files ||
                       runner->operations->list_files(runner, steps, &files, error));
    for (size_t i = 0; ok && i < files.count; i++)
        ok = add_file(products, files.items[i].path, error);
    for (const char *at = line; ok && (at = strstr(at, " -o "));) {
        at += strlen(" -o ");
        const struct path name = path_format("%.*s", (int)strcspn(at, " ;'"), at);
        ok = !strstr(path_name(name.text), ".so") ||
             add_file(products, path_in(runner->config->folder, name.text).text, error);
    }
    arena_free(&files.arena);
    return ok;
}

bool products_checksum(struct build_job *job, struct speedup_error *error)
{
    struct build_outcome *outcome = job->outcome;
    struct products products = {job->runner, job->build, .compilers = &job->compilers};
    bool ok = add_folder(&products, S_IXUSR, error);
    const bool has_executables = products.paths.count > 0;
    ok = ok && add_named(&products, error);
    outcome->outside = products.outside;
    outcome->code = products.inside + products.outside;
    ok = ok && (has_executables || add_folder(&products, S_IRUSR, error));
    outcome->program = products.inside + products.outside;
    hash_table_free(&products.paths);
    return ok;
}

bool products_verify(struct runner *runner, struct build *build, struct speedup_error *error)
{
    struct products products = {.runner = runner, .build = build};
    const bool ok = add_named(&products, error);
    hash_table_free(&products.paths);
    if (ok && products.outside != build->outside)
        build->cause = "its program has changed since it was built, as when another build "
                       "overwrites it; have each build write to {build}";
    return ok;
}
