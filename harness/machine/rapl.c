#include "machine/rapl.h"

#include "base/error.h"
#include "base/file.h"
#include "base/number.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_FILE = 1 << 16 };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool read_count(const char *path, uint64_t *count, struct speedup_error *error)
{
    struct buffer text = {0};
    bool ok = file_read(path, LONGEST_FILE, &text, error);
    if (ok) {
        buffer_truncate(&text, strcspn(buffer_text(&text), "\n"));
        ok = number_parse_unsigned(buffer_text(&text), count) ||
             SPEEDUP_FAIL(error, "%s does not hold a count of microjoules", path);
    }
    buffer_free(&text);
    return ok;
}

static bool read_counter(const struct rapl_package *package, uint64_t *count,
                         struct speedup_error *error)
{
    return read_count(package->counter_path, count, error) &&
           (*count <= package->range ||
            SPEEDUP_FAIL(error, "%s holds %" PRIu64 ", which is beyond its range of %" PRIu64,
                         package->counter_path, *count, package->range));
}

/* The other zones are parts of a package, lie outside it, or hold it, as psys does. */
static bool is_package(const char *name_path, bool *answer, struct speedup_error *error)
{
    struct buffer name = {0};
    const bool ok = file_read(name_path, LONGEST_FILE, &name, error);
    *answer = ok && starts_with(buffer_text(&name), "package-");
    buffer_free(&name);
    return ok;
}

static bool add_zone(struct arena *arena, const char *zone, struct rapl *rapl,
                     struct speedup_error *error)
{
    struct rapl_package *package = &rapl->packages[rapl->count];
    const char *name_path = path_join(arena, zone, "name", error);
    const char *range_path = path_join(arena, zone, "max_energy_range_uj", error);
    package->counter_path = path_join(arena, zone, "energy_uj", error);
    bool is_wanted = false;
    if (!name_path || !range_path || !package->counter_path ||
        !is_package(name_path, &is_wanted, error))
        return false;
    if (!is_wanted)
        return true;
    if (access(package->counter_path, R_OK) != 0 && errno == EACCES)
        return SPEEDUP_FAIL(error, "this user may not read %s, which Linux keeps for root",
                            package->counter_path);
    rapl->count++;
    return read_count(range_path, &package->range, error) &&
           read_counter(package, &package->latest, error);
}

bool rapl_open(struct arena *arena, const char *folder, struct rapl *rapl,
               struct speedup_error *error)
{
    const char **names = NULL;
    size_t count = 0;
    if (folder_exists(folder) && !folder_list(arena, folder, &names, &count, error))
        return false;
    *rapl = (struct rapl){.packages = arena_array(arena, count, sizeof *rapl->packages, error)};
    if (!rapl->packages)
        return false;
    for (size_t i = 0; i < count; i++) {
        /* AMD's have this name too. intel-rapl-mmio shows the same packages again. */
        if (!starts_with(names[i], "intel-rapl:"))
            continue;
        const char *zone = path_join(arena, folder, names[i], error);
        if (!zone || !add_zone(arena, zone, rapl, error))
            return false;
    }
    return rapl->count > 0 || SPEEDUP_FAIL(error, "there are no RAPL counters in %s", folder);
}

bool rapl_read(struct rapl *rapl, double *joules, struct speedup_error *error)
{
    for (struct rapl_package *each = rapl->packages; each < rapl->packages + rapl->count; each++) {
        uint64_t count = 0;
        if (!read_counter(each, &count, error))
            return false;
        rapl->microjoules +=
            count >= each->latest ? count - each->latest : each->range - each->latest + count;
        each->latest = count;
    }
    *joules = (double)rapl->microjoules / 1e6;
    return true;
}
