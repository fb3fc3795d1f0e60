#include "machine/rapl.h"

#include "base/error.h"
#include "base/file.h"
#include "base/number.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_FILE = 1 << 16 };

/* How far two readings of one counter can differ, if the reader is held up between them. */
enum { SAME_COUNTER_MICROJOULES = 50000000 };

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

static bool read_counter(const struct rapl_zone *zone, uint64_t *count, struct speedup_error *error)
{
    return read_count(zone->counter_path, count, error) &&
           (*count <= zone->range ||
            SPEEDUP_FAIL(error, "%s holds %" PRIu64 ", which is beyond its range of %" PRIu64,
                         zone->counter_path, *count, zone->range));
}

/* The other zones are parts of a package, lie outside it, or hold it, as psys does. */
static bool find_package(const char *name_path, bool *is_package, unsigned long *number,
                         struct speedup_error *error)
{
    static const char prefix[] = "package-";
    struct buffer name = {0};
    const bool ok = file_read(name_path, LONGEST_FILE, &name, error);
    *is_package = ok && starts_with(buffer_text(&name), prefix);
    if (*is_package)
        *number = strtoul(buffer_text(&name) + strlen(prefix), NULL, 10);
    buffer_free(&name);
    return ok;
}

static bool add_zone(struct arena *arena, const char *folder, struct rapl *rapl,
                     struct speedup_error *error)
{
    struct rapl_zone *zone = &rapl->zones[rapl->count];
    const char *name_path = path_join(arena, folder, "name", error);
    const char *range_path = path_join(arena, folder, "max_energy_range_uj", error);
    zone->counter_path = path_join(arena, folder, "energy_uj", error);
    bool is_wanted = false;
    if (!name_path || !range_path || !zone->counter_path ||
        !find_package(name_path, &is_wanted, &zone->package, error))
        return false;
    if (!is_wanted)
        return true;
    if (access(zone->counter_path, R_OK) != 0 && errno == EACCES)
        return SPEEDUP_FAIL(error, "this user may not read %s, which Linux keeps for root",
                            zone->counter_path);
    rapl->count++;
    return read_count(range_path, &zone->range, error) && read_counter(zone, &zone->latest, error);
}

bool rapl_open(struct arena *arena, const char *folder, struct rapl *rapl,
               struct speedup_error *error)
{
    const char **names = NULL;
    size_t count = 0;
    if (folder_exists(folder) && !folder_list(arena, folder, &names, &count, error))
        return false;
    *rapl = (struct rapl){.zones = arena_array(arena, count, sizeof *rapl->zones, error)};
    if (!rapl->zones)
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

static uint64_t counted_between(const struct rapl_zone *zone, uint64_t from, uint64_t to)
{
    return to >= from ? to - from : zone->range - from + to;
}

/* AMD has a counter for each package, which some kernels show once for each die. Intel has one for
 * each die, under the same names, and those lie anywhere in a range of some 262,000 J. */
static bool repeats_earlier_zone(const struct rapl *rapl, const struct rapl_zone *zone)
{
    for (const struct rapl_zone *earlier = rapl->zones; earlier < zone; earlier++)
        if (earlier->package == zone->package && earlier->range == zone->range &&
            (counted_between(zone, earlier->latest, zone->latest) <= SAME_COUNTER_MICROJOULES ||
             counted_between(zone, zone->latest, earlier->latest) <= SAME_COUNTER_MICROJOULES))
            return true;
    return false;
}

bool rapl_read(struct rapl *rapl, double *joules, struct speedup_error *error)
{
    for (struct rapl_zone *zone = rapl->zones; zone < rapl->zones + rapl->count; zone++) {
        const uint64_t before = zone->latest;
        uint64_t count = 0;
        if (!read_counter(zone, &count, error))
            return false;
        zone->latest = count;
        if (!repeats_earlier_zone(rapl, zone))
            rapl->microjoules += counted_between(zone, before, count);
    }
    *joules = (double)rapl->microjoules / 1e6;
    return true;
}
