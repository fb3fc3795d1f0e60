/* The limits of this process's control groups. */
#include "machine/machine.h"

#include "base/file.h"
#include "base/number.h"

#include <string.h>

/* The number in a given word of a file; 0 if it is missing, "max" or negative. */
static double read_number(const char *folder, const char *name, int word_index)
{
    char line[SYSFS_LINE_SIZE];
    struct speedup_error unreadable;
    char *rest = sysfs_read(path_in(folder, name).text, line, &unreadable) ? line : NULL;
    const char *word = NULL;
    double value = 0;
    for (int i = 0; i <= word_index; i++)
        word = strsep(&rest, " ");
    return word && number_parse_real(word, &value) && value > 0 ? value : 0;
}

static void tighten(double *limit, double amount, double unit)
{
    if (amount > 0 && unit > 0 && (*limit == 0 || amount / unit < *limit))
        *limit = amount / unit;
}

/* A limit on any ancestor binds too. In a container the group's own folder may not exist, and its
 * limits are then at the top. */
static void read_group(const char *root, const char *controllers, const char *group,
                       struct cgroup_limits *limits)
{
    struct path path = path_format("%s/sys/fs/cgroup/%s%s", root, controllers, group);
    char *folder = path.text;
    const size_t top = strlen(path_format("%s/sys/fs/cgroup/%s", root, controllers).text);
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        tighten(&limits->cpu_quota, read_number(folder, "cpu.max", 0),
                read_number(folder, "cpu.max", 1));
        tighten(&limits->cpu_quota, read_number(folder, "cpu.cfs_quota_us", 0),
                read_number(folder, "cpu.cfs_period_us", 0));
        tighten(&limits->memory_bytes, read_number(folder, "memory.max", 0), 1);
        tighten(&limits->memory_bytes, read_number(folder, "memory.limit_in_bytes", 0), 1);
    }
}

struct cgroup_limits cgroup_read_limits(const char *root)
{
    struct cgroup_limits limits = {0};
    struct buffer groups = {0};
    struct speedup_error unreadable;
    if (file_read(path_format("%s/proc/self/cgroup", root).text, SYSFS_FILE_BYTES, &groups,
                  &unreadable)) {
        for (char *rest = groups.data; rest;) {
            char *group = strsep(&rest, "\n"); /* number:controllers:path */
            (void)strsep(&group, ":");
            const char *controllers = strsep(&group, ":");
            if (group)
                read_group(root, controllers, group, &limits);
        }
    }
    buffer_free(&groups);
    return limits;
}
