#include "runner/plugin/plugin.h"

#include "base/error.h"
#include "base/name.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { MAX_BUILTINS = 16 };

/* The shortest table of ABI 1 ends with close_problem. */
#define FIRST_TABLE_BYTES \
    (offsetof(struct speedup_workload, close_problem) + sizeof(void (*)(void)))

static bool load_plugin(const char *name, struct speedup_workload *workload,
                        struct speedup_error *error)
{
    /* Without a slash, dlopen would search the system's libraries. */
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s%s", strchr(name, '/') ? "" : "./", name) >= PATH_MAX)
        return SPEEDUP_FAIL(error, "the plug-in's path is too long");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library && access(path, F_OK) != 0 && errno == ENOENT)
        return SPEEDUP_FAIL(error, "there is no plug-in %s; has it been built?", name);
    if (!library)
        return SPEEDUP_FAIL(error, "cannot load the plug-in: %s", dlerror());

    const struct speedup_workload *table = dlsym(library, "speedup_plugin");
    if (!table)
        return SPEEDUP_FAIL(error,
                            "%s is not a plug-in: it lacks the symbol speedup_plugin, a const "
                            "struct speedup_workload",
                            name);
    if (table->abi != SPEEDUP_ABI)
        return SPEEDUP_FAIL(error,
                            "%s has plug-in ABI %u, but this program has ABI %d; set .abi to "
                            "SPEEDUP_ABI and rebuild it against this program's speedup/workload.h",
                            name, (unsigned)table->abi, SPEEDUP_ABI);
    if (table->size < FIRST_TABLE_BYTES)
        return SPEEDUP_FAIL(error, "%s: set .size to sizeof(struct speedup_workload)", name);
    /* Fields that are newer than the plug-in stay zero. */
    *workload = (struct speedup_workload){0};
    memcpy(workload, table, table->size < sizeof *workload ? table->size : sizeof *workload);
    return true;
}

static bool find_builtin(const struct speedup_workload *const *builtins, const char *name,
                         struct speedup_workload *workload, struct speedup_error *error)
{
    const char *names[MAX_BUILTINS + 2];
    size_t count = 0;
    for (; count < MAX_BUILTINS && builtins[count]; count++)
        names[count] = builtins[count]->name;
    const int position = name_find(name, names, count);
    if (position >= 0) {
        *workload = *builtins[position];
        return true;
    }
    names[count++] = COMMAND_WORKLOAD;
    names[count++] = KERNEL_WORKLOAD;
    speedup_set_error(error, NULL, false, "unknown workload '%.200s'", name);
    name_suggest(error, name, names, count);
    return false;
}

bool loader_find(const struct speedup_workload *const *builtins, const char *name,
                 struct speedup_workload *workload, struct speedup_error *error)
{
    const bool is_found = workload_is_plugin(name) ? load_plugin(name, workload, error)
                                                   : find_builtin(builtins, name, workload, error);
    return is_found && (tables_check(workload, error) || FAIL_WITHIN(error, "%s: ", name));
}
