#include "runner/command/staging.h"

#include "runner/command/reading.h"

#include <sys/wait.h>

static bool read_statuses(const struct node *list, enum status meaning, struct staging *staging,
                          struct speedup_error *error)
{
    for (size_t i = 0; i < node_length(list); i++) {
        const struct node *item = node_item(list, i);
        int64_t number = 0;
        if (!node_integer(item, "an exit status", 0, EXIT_STATUS_COUNT - 1, &number, error))
            return false;
        if (staging->exits[number] == STATUS_OK && meaning != STATUS_OK)
            return NODE_FAIL(item, error, "exit status %d cannot be both ok and skip", (int)number);
        staging->exits[number] = meaning;
    }
    return true;
}

static bool read_exit(const struct node *map, struct staging *staging, struct speedup_error *error)
{
    static const char *const keys[] = {"ok", "skip"};
    if (map && !node_check_keys(map, "exit", keys, SPEEDUP_COUNT(keys), error))
        return false;
    const struct node *ok = node_find(map, "ok");
    if (ok && node_length(ok) == 0)
        return NODE_FAIL(ok, error, "exit needs at least one status that is ok");
    for (size_t i = 0; i < EXIT_STATUS_COUNT; i++)
        staging->exits[i] = i == 0 && !ok ? STATUS_OK : STATUS_ERROR;
    return read_statuses(ok, STATUS_OK, staging, error) &&
           read_statuses(node_find(map, "skip"), STATUS_SKIPPED, staging, error);
}

bool staging_read(const struct config *config, const struct node *implementation,
                  struct placeholders *placeholders, struct staging *staging,
                  struct speedup_error *error)
{
    const struct node *before = setting_find(config, implementation, "before");
    if (before && before->kind != NODE_LIST)
        return NODE_FAIL(before, error,
                         "before must be a list of arguments, such as [cp, input, \"{scratch}\"]; "
                         "no shell is used");
    staging->before = node_length(before) > 0 ? before : NULL;
    staging->input = setting_find(config, implementation, "stdin");
    return (!staging->before || placeholders_scan_arguments(placeholders, before, error)) &&
           (!staging->input || placeholders_scan(placeholders, staging->input, "stdin", error)) &&
           read_exit(setting_find(config, implementation, "exit"), staging, error);
}

enum status staging_judge_end(const struct staging *staging, const struct process *process,
                              struct speedup_error *cause)
{
    if (process_succeeded(process, cause))
        speedup_set_error(cause, NULL, false, "exited with status 0");
    return WIFSIGNALED(process->end_status) ? STATUS_CRASHED
                                            : staging->exits[WEXITSTATUS(process->end_status)];
}
