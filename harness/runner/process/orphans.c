#include "runner/process/child.h"

#include "base/error.h"
#include "base/file.h"
#include "machine/machine.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_BYTES = 64 << 20 };

/* Lists the ids of our children, each followed by a space. */
static const char children_path[] = "/proc/thread-self/children";

bool orphans_watch(struct orphans *orphans, struct speedup_error *error)
{
    *orphans = (struct orphans){0};
    if (!file_exists(children_path))
        return true;
    struct buffer children = {0};
    const bool ok = file_read(children_path, MOST_BYTES, &children, error);
    buffer_format(&orphans->earlier, " %s", buffer_text(&children));
    buffer_free(&children);
    orphans->is_watching = ok && buffer_check(&orphans->earlier, error) &&
                           (prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 ||
                            FAIL_ERRNO(error, "cannot watch for stray processes"));
    if (!orphans->is_watching)
        buffer_free(&orphans->earlier);
    return orphans->is_watching;
}

static bool is_listed(const struct buffer *list, long id)
{
    char word[32];
    (void)snprintf(word, sizeof word, " %ld ", id);
    return strstr(buffer_text(list), word) != NULL;
}

/* Keeps the name of the first, for a warning. */
static void note_name(struct orphans *orphans, pid_t id)
{
    char name[SYSFS_LINE_SIZE];
    struct speedup_error ignored;
    if (!*orphans->name)
        (void)snprintf(orphans->name, sizeof orphans->name, "%.15s",
                       sysfs_read(path_format("/proc/%d/comm", (int)id).text, name, &ignored)
                           ? name
                           : "unknown");
}

/* Returns false if it outlasts SIGKILL, as one that runs as another user does. */
static bool signal_orphan(struct orphans *orphans, pid_t id, pid_t program, int signal)
{
    if (waitpid(id, NULL, WNOHANG) == id || signal == 0)
        return true;
    const pid_t group = getpgid(id);
    if (group != program)
        note_name(orphans, id);
    if (signal == SIGKILL)
        return kill(id, SIGKILL) == 0 && TEMP_FAILURE_RETRY(waitpid(id, NULL, 0)) == id;
    if (group != program && !is_listed(&orphans->terminated, id)) {
        buffer_format(&orphans->terminated, " %d ", (int)id);
        (void)kill(group == id ? -id : id, signal); /* it may have ended meanwhile */
    }
    return true;
}

/* Goes once through our children, but for the program and the earlier ones. */
static bool signal_all(struct orphans *orphans, pid_t program, int signal, bool *has_any,
                       struct speedup_error *error)
{
    struct buffer children = {0};
    const bool ok = !orphans->is_watching || file_read(children_path, MOST_BYTES, &children, error);
    char *next = children.length > 0 ? children.data : NULL;
    *has_any = false;
    for (long id = 0; ok && next && (id = strtol(next, &next, 10)) > 0;)
        if (id != program && !is_listed(&orphans->earlier, id))
            *has_any |= signal_orphan(orphans, (pid_t)id, program, signal);
    buffer_free(&children);
    return ok;
}

bool orphans_reap(struct orphans *orphans, pid_t program, int signal)
{
    struct speedup_error ignored; /* orphans_end collects what is missed here */
    bool has_any = false;
    return signal_all(orphans, program, signal, &has_any, &ignored) && has_any;
}

bool orphans_end(struct orphans *orphans, pid_t group, struct speedup_error *error)
{
    bool ok = true;
    /* Each one's own children become ours as it ends. */
    for (bool has_ended_any = true; ok && has_ended_any;)
        ok = signal_all(orphans, group, SIGKILL, &has_ended_any, error);
    if (orphans->is_watching)
        (void)prctl(PR_SET_CHILD_SUBREAPER, 0); /* it was accepted a moment ago */
    buffer_free(&orphans->earlier);
    buffer_free(&orphans->terminated);
    return ok;
}
