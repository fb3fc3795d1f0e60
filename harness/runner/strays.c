#include "runner/strays.h"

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

/* Each is followed by a space. */
static const char children_path[] = "/proc/thread-self/children";

bool strays_watch(struct strays *strays, struct speedup_error *error)
{
    *strays = (struct strays){0};
    if (!file_exists(children_path))
        return true;
    struct buffer children = {0};
    const bool ok = file_read(children_path, MOST_BYTES, &children, error);
    buffer_format(&strays->earlier, " %s", buffer_text(&children));
    buffer_free(&children);
    strays->is_watching = ok && buffer_check(&strays->earlier, error) &&
                          (prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 ||
                           FAIL_ERRNO(error, "cannot watch for stray processes"));
    if (!strays->is_watching)
        buffer_free(&strays->earlier);
    return strays->is_watching;
}

static bool is_listed(const struct buffer *list, long id)
{
    char word[32];
    (void)snprintf(word, sizeof word, " %ld ", id);
    return strstr(buffer_text(list), word) != NULL;
}

/* The next child in the list at *at that is not an earlier one, or 0. */
static pid_t next_new_child(const struct strays *strays, const char **at)
{
    for (;;) {
        char *end = NULL;
        const long id = strtol(*at, &end, 10);
        if (id <= 0)
            return 0;
        *at = end;
        if (!is_listed(&strays->earlier, id))
            return (pid_t)id;
    }
}

static void note_name(struct strays *strays, pid_t id)
{
    char path[64];
    struct buffer name = {0};
    struct speedup_error ignored;
    (void)snprintf(path, sizeof path, "/proc/%d/comm", (int)id);
    const char *text =
        file_read(path, MOST_BYTES, &name, &ignored) ? buffer_text(&name) : "unknown";
    (void)snprintf(strays->name, sizeof strays->name, "%.*s", (int)strcspn(text, "\n"), text);
    buffer_free(&name);
}

static void terminate(struct strays *strays, pid_t id, pid_t program)
{
    const pid_t group = getpgid(id);
    if (group == program || is_listed(&strays->terminated, id))
        return;
    if (!*strays->name)
        note_name(strays, id);
    buffer_format(&strays->terminated, " %d ", (int)id);
    (void)kill(group == id ? -id : id, SIGTERM); /* it may have ended meanwhile */
}

/* Returns whether there were any. One that has just ended counts, as its children are now ours. */
static bool collect(struct strays *strays, pid_t program, bool terminates)
{
    struct buffer children = {0};
    struct speedup_error ignored; /* strays_end collects what is missed here */
    bool has_any = false;
    if (strays->is_watching && file_read(children_path, MOST_BYTES, &children, &ignored)) {
        const char *at = buffer_text(&children);
        for (pid_t id = 0; (id = next_new_child(strays, &at));) {
            has_any |= id != program;
            if (id != program && waitpid(id, NULL, WNOHANG) == 0 && terminates)
                terminate(strays, id, program);
        }
    }
    buffer_free(&children);
    return has_any;
}

void strays_collect(struct strays *strays, pid_t program)
{
    (void)collect(strays, program, false);
}

bool strays_terminate(struct strays *strays, pid_t program)
{
    return collect(strays, program, true);
}

/* Returns whether it is gone. One that runs as another user cannot be ended. */
static bool end_stray(struct strays *strays, pid_t id, pid_t group)
{
    if (waitpid(id, NULL, WNOHANG) == id)
        return true;
    if (getpgid(id) != group && !*strays->name)
        note_name(strays, id);
    if (kill(id, SIGKILL) != 0)
        return false;
    while (waitpid(id, NULL, 0) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

bool strays_end(struct strays *strays, pid_t group, struct speedup_error *error)
{
    struct buffer children = {0};
    bool ok = true;
    /* Each one's own children become ours as it ends. */
    for (bool has_ended_any = strays->is_watching; ok && has_ended_any;) {
        has_ended_any = false;
        ok = file_read(children_path, MOST_BYTES, &children, error);
        const char *at = buffer_text(&children);
        for (pid_t id = 0; ok && (id = next_new_child(strays, &at));)
            has_ended_any |= end_stray(strays, id, group);
    }
    if (strays->is_watching)
        (void)prctl(PR_SET_CHILD_SUBREAPER, 0); /* it was accepted a moment ago */
    strays->is_watching = false;
    buffer_free(&children);
    buffer_free(&strays->earlier);
    buffer_free(&strays->terminated);
    return ok;
}
