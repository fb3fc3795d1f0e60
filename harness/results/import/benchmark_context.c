/* The `context` of Google Benchmark's JSON, as lines of machine.csv. */
#include "results/import/readers.h"

#include "base/error.h"
#include "base/number.h"

#include <string.h>

/* Users add keys of their own. Unknown keys get a prefix, so that they cannot be taken for ours. */
static const char *key_for(struct arena *arena, const char *theirs, struct speedup_error *error)
{
    static const char *const ours[][2] = {
        {"date", "date"}, {"host_name", "host"}, {"num_cpus", "hardware_threads"}};
    for (size_t i = 0; i < SPEEDUP_COUNT(ours); i++)
        if (strcmp(theirs, ours[i][0]) == 0)
            return ours[i][1];
    return arena_format(arena, error, "context.%s", theirs);
}

static bool describe(struct imported *imported, const char *key, struct json_object *value,
                     struct speedup_error *error)
{
    if (!value || json_object_is_type(value, json_type_array) ||
        json_object_is_type(value, json_type_object))
        return true;
    const char *text = json_object_get_string(value);
    return text ? imported_describe(imported, key, text, error) : FAIL_NO_MEMORY(error);
}

static bool describe_cache(struct imported *imported, struct json_object *cache,
                           struct speedup_error *error)
{
    const char *kind = json_text(cache, "type", NULL);
    const struct json_object *level = json_find(cache, "level", json_type_int);
    const struct json_object *bytes = json_find(cache, "size", json_type_int);
    if (!kind || !level || !bytes || strcmp(kind, "Instruction") == 0)
        return true;
    char key[32];
    (void)snprintf(key, sizeof key, "l%d%s_cache", json_object_get_int(level),
                   json_object_get_int(level) == 1 ? "d" : "");
    return imported_describe(imported, key, number_bytes(json_object_get_double(bytes)).text,
                             error);
}

bool benchmark_context_read(struct imported *imported, struct json_object *context,
                            struct speedup_error *error)
{
    struct json_object_iter member;
    json_object_object_foreachC(context, member)
    {
        const char *key = key_for(&imported->arena, member.key, error);
        if (!key || !describe(imported, key, member.val, error))
            return false;
    }
    const struct json_object *caches = json_find(context, "caches", json_type_array);
    for (size_t i = 0; caches && i < json_object_array_length(caches); i++)
        if (!describe_cache(imported, json_object_array_get_idx(caches, i), error))
            return false;
    const struct json_object *loads = json_find(context, "load_avg", json_type_array);
    return !loads || describe(imported, "load_average", json_object_array_get_idx(loads, 0), error);
}
