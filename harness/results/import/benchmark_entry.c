#include "results/import/benchmark_entry.h"

#include "base/name.h"
#include "model/schema.h"

#include <string.h>

bool benchmark_seconds(const struct json_object *entry, const char *key, double *seconds,
                       struct speedup_error *error)
{
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"ns", 1e9}, {"us", 1e6}, {"ms", 1e3}, {"s", 1}};
    struct json_object *time = NULL;
    struct json_object *unit = NULL;
    size_t row = 0;
    if (!json_require(entry, key, json_type_double, &time, error) ||
        !json_require(entry, "time_unit", json_type_string, &unit, error))
        return false;
    const char *symbol = json_object_get_string(unit);
    if (!name_require_row("time_unit", symbol, strlen(symbol), NAME_TABLE(units), &row, error))
        return false;
    *seconds = json_object_get_double(time) / units[row].per_second;
    return true;
}

int benchmark_threads(const struct json_object *entry)
{
    /* The name alone does not tell the library's threads from an argument called so. */
    if (!strstr(json_text(entry, "run_name", ""), "/threads:"))
        return 1;
    const int threads =
        json_object_get_int(json_find(entry, threads_parameter.name, json_type_int));
    return threads > 0 ? threads : 0;
}

bool benchmark_is_statistic(const struct json_object *entry)
{
    return strcmp(json_text(entry, "run_type", ""), "aggregate") == 0 &&
           strcmp(json_text(entry, "aggregate_name", ""), "mean") != 0;
}
