#include "runner/process/orphans.h"

#include "base/error.h"
#include "base/file.h"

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

/* The next child in the list at *at that is not an earlier one, or 0. */
static pid_t next_new_child(const struct orphans *orphans, const char **at)
{
    for (;;) {
        char *end = NULL;
        const long id = strtol(*at, &end, 10);
        if (id <= 0)
            return 0;
        *at = end;
        if (!is_listed(&orphans->earlier, id))
            return (pid_t)id;
    }
}

static void note_name(struct orphans *orphans, pid_t id)
{
    char path[64];
    struct buffer name = {0};
    struct speedup_error ignored;
    (void)snprintf(path, sizeof path, "/proc/%d/comm", (int)id);
    const char *text =
        file_read(path, MOST_BYTES, &name, &ignored) ? buffer_text(&name) : "unknown";
    (void)snprintf(orphans->name, sizeof orphans->name, "%.*s", (int)strcspn(text, "\n"), text);
    buffer_free(&name);
}

static void terminate(struct orphans *orphans, pid_t id, pid_t program)
{
    const pid_t group = getpgid(id);
    if (group == program || is_listed(&orphans->terminated, id))
        return;
    if (!*orphans->name)
        note_name(orphans, id);
    buffer_format(&orphans->terminated, " %d ", (int)id);
    (void)kill(group == id ? -id : id, SIGTERM); /* it may have ended meanwhile */
}

bool orphans_reap(struct orphans *orphans, pid_t program, bool terminates)
{
    struct buffer children = {0};
    struct speedup_error ignored; /* orphans_end collects what is missed here */
    bool has_any = false;
    if (orphans->is_watching && file_read(children_path, MOST_BYTES, &children, &ignored)) {
        const char *at = buffer_text(&children);
        for (pid_t id = 0; (id = next_new_child(orphans, &at));) {
            has_any |= id != program;
            if (id != program && waitpid(id, NULL, WNOHANG) == 0 && terminates)
                terminate(orphans, id, program);
        }
    }
    buffer_free(&children);
    return has_any;
}

/* Kills it, and returns whether it is gone. One that runs as another user cannot be ended. */
static bool end_orphan(struct orphans *orphans, pid_t id, pid_t group)
{
    if (waitpid(id, NULL, WNOHANG) == id)
        return true;
    if (getpgid(id) != group && !*orphans->name)
        note_name(orphans, id);
    if (kill(id, SIGKILL) != 0)
        return false;
    while (waitpid(id, NULL, 0) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

bool orphans_end(struct orphans *orphans, pid_t group, struct speedup_error *error)
{
    struct buffer children = {0};
    bool ok = true;
    /* Each one's own children become ours as it ends. */
    for (bool has_ended_any = orphans->is_watching; ok && has_ended_any;) {
        has_ended_any = false;
        ok = file_read(children_path, MOST_BYTES, &children, error);
        const char *at = buffer_text(&children);
        for (pid_t id = 0; ok && (id = next_new_child(orphans, &at));)
            has_ended_any |= end_orphan(orphans, id, group);
    }
    if (orphans->is_watching)
        (void)prctl(PR_SET_CHILD_SUBREAPER, 0); /* it was accepted a moment ago */
    orphans->is_watching = false;
    buffer_free(&children);
    buffer_free(&orphans->earlier);
    buffer_free(&orphans->terminated);
    return ok;
}
