#include "cli/configs.h"

#include "base/file.h"
#include "base/name.h"
#include "builtin.h"
#include "cli/installation.h"
#include "report/report.h"

#include <string.h>

static const char extension[] = ".yaml";

bool configs_list_shipped(struct arena *arena, struct words *names, struct speedup_error *error)
{
    const char *folder = installation_folder(arena, "configs", error);
    const char **files = NULL;
    size_t count = 0;
    bool ok = folder && folder_list(arena, folder, &files, &count, error);
    for (size_t i = 0; ok && i < count; i++) {
        const char *dot = strrchr(files[i], '.');
        if (!dot || strcmp(dot, extension) != 0)
            continue;
        const char *name = arena_copy_part(arena, files[i], (size_t)(dot - files[i]), error);
        ok = name && words_add(arena, names, name, error);
    }
    return ok;
}

static bool find_config(struct arena *arena, const char **operand, struct speedup_error *error)
{
    const char *name = *operand;
    struct words shipped = {0};
    if (file_exists(name) || strpbrk(name, "./") || !configs_list_shipped(arena, &shipped, error))
        return true; /* reading it as a file gives the error, if there is one */

    size_t index = 0;
    if (!name_require("config", name, shipped.items, shipped.count, &index, error))
        return false;
    const char *folder = installation_folder(arena, "configs", error);
    *operand = folder ? arena_format(arena, error, "%s/%s%s", folder, name, extension) : NULL;
    return *operand != NULL;
}

bool configs_plan(struct arguments *arguments, const struct words *assignments, const char *shard,
                  struct plan *plan, struct speedup_error *error)
{
    struct words *configs = &arguments->operands;
    const struct config_overrides overrides = {assignments->items, assignments->count};
    bool ok = !shard || shard_parse(shard, &plan->shard, error);
    for (size_t i = 0; ok && i < configs->count; i++)
        ok = find_config(&arguments->arena, &configs->items[i], error);
    ok = ok &&
         plan_build(plan, configs->items, configs->count, &overrides, builtin_workloads, error);
    for (size_t i = 0; ok && i < plan->count; i++) {
        const struct design *design = &plan->experiments[i]->design;
        ok = report_check_config(&design->config, &design->columns, error);
    }
    return ok;
}
