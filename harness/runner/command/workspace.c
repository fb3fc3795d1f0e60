#include "runner/command/workspace.h"

#include "base/error.h"
#include "base/file.h"
#include "runner/command/parameters.h"
#include "runner/warning.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *path_of(struct workspace *workspace, const char *text,
                           struct speedup_error *error)
{
    struct arena *arena = &workspace->runner->scratch;
    const char *name = placeholders_fill(&workspace->placeholders, text, arena, error);
    return name ? path_join(arena, workspace->runner->config->folder, name, error) : NULL;
}

static bool make_scratch(struct workspace *workspace, struct speedup_error *error)
{
    struct arena *arena = &workspace->runner->scratch;
    char *path = path_temporary(arena, error);
    if (!path)
        return false;
    if (!mkdtemp(path))
        return FAIL_ERRNO(error, "cannot create %s", path);
    workspace->scratch = path;
    const char *absolute = path_absolute(arena, path, error);
    workspace->placeholders.values[command_scratch_index(workspace->runner->workload)] = absolute;
    return absolute != NULL;
}

/* Only what this run wrote is removed. Any other file may be somebody's results. */
static bool clear_way(struct workspace *workspace, size_t reading, struct speedup_error *error)
{
    const char *path = workspace->paths[reading];
    struct stat status;
    size_t number = 0;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || FAIL_ERRNO(error, "cannot look for %s", path);
    if (!S_ISREG(status.st_mode))
        return SPEEDUP_FAIL(error, "'from' names %s, which is not a regular file", path);
    if (catalogue_find(workspace->written, path, strlen(path), &number))
        return file_remove(path, error);
    const char *backup = NULL;
    do
        backup = arena_format(&workspace->runner->scratch, error, "%s.~%zu~", path, ++number);
    while (backup && lstat(backup, &status) == 0);
    if (!backup)
        return false;
    if (rename(path, backup) != 0)
        return FAIL_ERRNO(error, "cannot move the old %s out of the way", path);
    workspace->backups[reading] = backup;
    return true;
}

bool workspace_open(struct workspace *workspace, struct speedup_error *error)
{
    const struct readings *readings = &workspace->program->readings;
    if (workspace->program->uses_scratch && !make_scratch(workspace, error))
        return false;
    for (size_t i = 0; i < readings->count; i++) {
        if (readings->items[i].source != SOURCE_FILE)
            continue;
        workspace->paths[i] = path_of(workspace, readings->items[i].file, error);
        if (!workspace->paths[i] || !clear_way(workspace, i, error)) {
            workspace->paths[i] = NULL;
            return false;
        }
    }
    return true;
}

/* Without O_NONBLOCK, a named pipe would keep us waiting. */
static int open_regular(const char *path, const char *what, struct speedup_error *error)
{
    struct stat status;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        error_from_errno(error, "cannot read %s for %s", path, what);
        return -1;
    }
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
        fcntl(descriptor, F_SETFL, 0) == 0)
        return descriptor;
    (void)close(descriptor);
    speedup_set_error(error, NULL, false, "%s, for %s, is not a regular file", path, what);
    return -1;
}

bool workspace_connect(struct workspace *workspace, struct speedup_error *error)
{
    const struct program *program = workspace->program;
    if (program->staging.input) {
        const char *path = path_of(workspace, program->staging.input->text, error);
        workspace->input = path ? open_regular(path, "stdin", error) : -1;
        if (workspace->input < 0)
            return false;
    }
    for (size_t i = 0; i < program->readings.count; i++) {
        const struct reading *reading = &program->readings.items[i];
        if (!reading->regex && reading->source != SOURCE_FILE &&
            !workspace->streams[reading->source] &&
            !file_open_temporary(&workspace->streams[reading->source], error))
            return false;
    }
    return true;
}

bool workspace_collect(struct workspace *workspace, struct speedup_error *error)
{
    struct transcript *transcript = &workspace->runner->transcript;
    const int *streams = workspace->streams;
    return (!streams[SOURCE_STDOUT] ||
            capture_file(&transcript->output, streams[SOURCE_STDOUT], error)) &&
           (!streams[SOURCE_STDERR] ||
            capture_file(&transcript->errors, streams[SOURCE_STDERR], error));
}

int workspace_open_written(const struct workspace *workspace, size_t reading,
                           struct speedup_error *error)
{
    const struct reading *item = &workspace->program->readings.items[reading];
    if (file_exists(workspace->paths[reading]))
        return open_regular(workspace->paths[reading], item->key, error);
    speedup_set_error(error, NULL, false, "the program did not write %s, which %s is read from",
                      workspace->paths[reading], item->key);
    return -1;
}

/* A file that the program does not write is put back: `from` may have named an input. */
static bool settle_file(struct workspace *workspace, size_t reading, struct speedup_error *error)
{
    const char *path = workspace->paths[reading];
    const char *backup = workspace->backups[reading];
    const char *scratch =
        workspace->placeholders.values[command_scratch_index(workspace->runner->workload)];
    if (!path || (scratch && strstr(path, scratch)))
        return true;
    if (!file_exists(path))
        return !backup || rename(backup, path) == 0 ||
               FAIL_ERRNO(error, "cannot move %s back", backup);
    if (backup)
        warning_add(workspace->runner, workspace->repetition, WARNING_OLD_FILE,
                    "%s was there before the run, and is kept as %s", path_name(path), backup);
    return catalogue_intern(workspace->written, path, error) != NULL;
}

bool workspace_close(struct workspace *workspace, struct speedup_error *error)
{
    const int descriptors[] = {workspace->input, workspace->streams[0], workspace->streams[1]};
    for (size_t i = 0; i < SPEEDUP_COUNT(descriptors); i++)
        if (descriptors[i] > 0)
            (void)close(descriptors[i]);
    /* From the last, so that a file that is put back is not then taken for the program's. */
    bool ok = true;
    for (size_t i = workspace->program->readings.count; i-- > 0;)
        ok = settle_file(workspace, i, error) && ok;
    struct speedup_error cause;
    if (workspace->scratch && !folder_remove(workspace->scratch, &cause))
        warning_add(workspace->runner, workspace->repetition, WARNING_SCRATCH_LEFT, "%s",
                    cause.message);
    return ok;
}
