#include "runner/command/workspace.h"

#include "base/error.h"
#include "base/file.h"
#include "runner/command/parameters.h"
#include "runner/warning.h"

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

static bool is_in_scratch(const struct workspace *workspace, const char *path)
{
    const size_t index = command_scratch_index(workspace->runner->workload);
    return workspace->scratch && path_is_within(path, workspace->placeholders.values[index]);
}

static bool add_file(struct workspace *workspace, size_t reading, struct speedup_error *error)
{
    struct runner *runner = workspace->runner;
    const char *name = placeholders_fill(&workspace->placeholders,
                                         workspace->program->readings.items[reading].file,
                                         &runner->scratch, error);
    const char *path =
        name ? path_join(&runner->scratch, runner->config->folder, name, error) : NULL;
    if (!path)
        return false;
    size_t *index = &workspace->file_of[reading];
    for (*index = 0; *index < workspace->file_count; ++*index)
        if (strcmp(workspace->files[*index].path, path) == 0)
            return true;
    struct from_file *file = &workspace->files[workspace->file_count++];
    *file = (struct from_file){&runner->scratch, .path = path};
    const bool ok =
        is_in_scratch(workspace, path) || from_file_lock(file, runner->config->folder, name, error);
    runner->has_refused |= file->is_taken;
    if (file->is_recovered)
        warning_add(runner, workspace->repetition, WARNING_RECOVERED_FILE,
                    "%s had been set aside by a run that was killed, and is put back; any file in "
                    "its place is kept as a backup",
                    path);
    return ok;
}

bool workspace_open(struct workspace *workspace, struct speedup_error *error)
{
    const struct readings *readings = &workspace->program->readings;
    bool ok = !workspace->program->uses_scratch || make_scratch(workspace, error);
    for (size_t i = 0; ok && i < readings->count; i++)
        ok = readings->items[i].source != SOURCE_FILE || add_file(workspace, i, error);
    for (size_t i = 0; ok && i < workspace->file_count; i++)
        ok = from_file_clear(&workspace->files[i], workspace->written, error);
    return ok;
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

static struct capture *stream_of(const struct workspace *workspace, enum source_kind source)
{
    struct transcript *transcript = &workspace->runner->transcript;
    return source == SOURCE_STDOUT ? &transcript->output : &transcript->errors;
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
    for (size_t i = 0; i < program->readings.count; i++)
        if (program->readings.items[i].source != SOURCE_FILE)
            stream_of(workspace, program->readings.items[i].source)->keeps_all = true;
    return true;
}

static bool require_whole(const struct workspace *workspace, const struct from_file *file,
                          struct speedup_error *error)
{
    if (from_file_require_whole(file, error))
        return true;
    if (is_in_scratch(workspace, file->path))
        error_append(error, "; {scratch} is in TMPDIR");
    return false;
}

bool workspace_source(struct workspace *workspace, size_t reading, int *descriptor,
                      struct speedup_error *error)
{
    const struct reading *item = &workspace->program->readings.items[reading];
    if (item->source != SOURCE_FILE)
        return capture_open(stream_of(workspace, item->source), descriptor, error);
    const struct from_file *file = &workspace->files[workspace->file_of[reading]];
    int *kept = &workspace->descriptors[workspace->file_of[reading]];
    if (!file_exists(file->path))
        return SPEEDUP_FAIL(error, "the program did not write %s, which %s is read from",
                            file->path, item->key);
    if (!*kept && require_whole(workspace, file, error))
        *kept = open_regular(file->path, item->key, error);
    *descriptor = *kept;
    return *kept > 0;
}

static bool settle_file(struct workspace *workspace, struct from_file *file,
                        struct speedup_error *error)
{
    if (is_in_scratch(workspace, file->path))
        return true;
    if (!from_file_settle(file, workspace->written, error))
        return false;
    if (file->backup)
        warning_add(workspace->runner, workspace->repetition, WARNING_OLD_FILE,
                    "%s was there before the run, and is kept as %s", path_name(file->path),
                    file->backup);
    return true;
}

static void close_descriptor(int descriptor)
{
    if (descriptor > 0)
        (void)close(descriptor);
}

bool workspace_close(struct workspace *workspace, struct speedup_error *error)
{
    close_descriptor(workspace->input);
    capture_close(stream_of(workspace, SOURCE_STDOUT));
    capture_close(stream_of(workspace, SOURCE_STDERR));
    /* From the last, so that a file with two names is not put back and then taken for the
     * program's. */
    bool ok = true;
    for (size_t i = workspace->file_count; i-- > 0;) {
        close_descriptor(workspace->descriptors[i]);
        ok = settle_file(workspace, &workspace->files[i], error) && ok;
    }
    for (size_t i = 0; i < workspace->file_count; i++)
        from_file_unlock(&workspace->files[i]);
    struct speedup_error cause;
    if (workspace->scratch && !folder_remove(workspace->scratch, &cause))
        warning_add(workspace->runner, workspace->repetition, WARNING_SCRATCH_LEFT, "%s",
                    cause.message);
    return ok;
}
