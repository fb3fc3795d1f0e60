#include "plan/working_tree.h"

#include "base/error.h"
#include "base/file.h"
#include "base/name.h"
#include "machine/describe.h"

#include <elf.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static bool starts_with(const char *path, const char *magic)
{
    char start[8] = "";
    const int descriptor = file_is_regular(path, R_OK) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    const bool is_read = read(descriptor, start, sizeof start) >= 0;
    (void)close(descriptor);
    return is_read && memcmp(start, magic, strlen(magic)) == 0;
}

bool file_has_interpreter(const char *path)
{
    return starts_with(path, "#!");
}

static bool has_extension(const char *path, const char *const *extensions, size_t count)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot && name_find(dot + 1, extensions, count) >= 0;
}

static bool is_compiled(const char *path)
{
    static const char *const extensions[] = {"a", "class", "jar", "mod", "ptx", "wasm"};
    return has_extension(path, extensions, SPEEDUP_COUNT(extensions)) || starts_with(path, ELFMAG);
}

static bool is_source(const char *path)
{
    static const char *const extensions[] = {
        "awk", "bash", "c",   "C",   "cc",  "chpl", "cl",   "cmake", "cpp", "cs",  "cu",
        "cuh", "cxx",  "f",   "F",   "f03", "f08",  "f90",  "F90",   "f95", "go",  "h",
        "hh",  "hip",  "hpp", "hs",  "hxx", "inc",  "java", "jl",    "js",  "lua", "m",
        "mjs", "mk",   "ml",  "php", "pl",  "pm",   "py",   "pyx",   "R",   "r",   "rb",
        "rs",  "s",    "S",   "sh",  "tcl", "ts",   "zig"};
    static const char *const recipes[] = {"Makefile",       "makefile",    "GNUmakefile",
                                          "CMakeLists.txt", "meson.build", "Cargo.toml"};
    return has_extension(path, extensions, SPEEDUP_COUNT(extensions)) ||
           name_find(path_name(path), recipes, SPEEDUP_COUNT(recipes)) >= 0 ||
           file_has_interpreter(path);
}

/* Such a folder holds installed tools and libraries, which both sides may share. */
static bool is_environment(const char *folder, size_t length)
{
    static const char *const marks[] = {"pyvenv.cfg", "conda-meta"};
    char path[PATH_MAX];
    for (size_t i = 0; i < SPEEDUP_COUNT(marks); i++)
        if (snprintf(path, sizeof path, "%.*s/%s", (int)length, folder, marks[i]) < PATH_MAX &&
            access(path, F_OK) == 0)
            return true;
    return false;
}

static bool is_todays(const struct working_tree *tree, const char *path)
{
    if (!path_is_within(path, tree->top) || path_is_within(path, tree->checkout))
        return false;
    for (size_t end = strlen(tree->top) + 1; end <= strlen(path); end++)
        if ((path[end] == '/' || !path[end]) && is_environment(path, end))
            return false;
    return true;
}

static bool is_new_code(const struct working_tree *tree, const char *path, bool *is_new,
                        struct speedup_error *error)
{
    char old[PATH_MAX];
    unsigned long sums[2];
    if (snprintf(old, sizeof old, "%s%s", tree->checkout, path + strlen(tree->top)) >= PATH_MAX ||
        !file_is_regular(old, R_OK)) {
        *is_new = is_compiled(path);
        return true;
    }
    *is_new = false;
    if (!file_is_regular(path, R_OK) || !(is_source(path) || is_compiled(path)))
        return true;
    if (!describe_file_crc32(path, &sums[0], error) || !describe_file_crc32(old, &sums[1], error))
        return false;
    *is_new = sums[0] != sums[1];
    return true;
}

/* Hidden folders are those of git, of the checkout, and of builds among results. */
static bool search_folder(const struct working_tree *tree, const char *folder, struct arena *arena,
                          const char **found, struct speedup_error *error)
{
    char *const roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return FAIL_ERRNO(error, "cannot read the folder %s", folder);
    bool ok = true;
    for (FTSENT *entry = NULL; ok && !*found && (entry = fts_read(walk));) {
        bool is_new = false;
        if (entry->fts_info == FTS_D && entry->fts_level > 0 &&
            (entry->fts_name[0] == '.' || is_environment(entry->fts_path, entry->fts_pathlen)))
            (void)fts_set(walk, entry, FTS_SKIP); /* which fails only for a bad argument */
        else if (entry->fts_info == FTS_F)
            ok = is_new_code(tree, entry->fts_path, &is_new, error);
        if (is_new) {
            *found = arena_copy(arena, entry->fts_path, error);
            ok = *found != NULL;
        }
    }
    (void)fts_close(walk);
    return ok;
}

bool working_tree_find_code(const struct working_tree *tree, const char *path, bool is_script,
                            struct arena *arena, const char **found, struct speedup_error *error)
{
    *found = NULL;
    if (!is_todays(tree, path))
        return true;
    if (folder_exists(path))
        return search_folder(tree, path, arena, found, error);
    if (is_script || is_source(path) || is_compiled(path))
        *found = path;
    return true;
}
