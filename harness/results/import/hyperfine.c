/* What `hyperfine --export-json` writes: a result for each command and set of parameter values. */
#include "base/error.h"
#include "results/import/readers.h"

#include <stdlib.h>
#include <string.h>

enum { REASON_SIZE = 64 };

static bool recognises(const struct json_object *root)
{
    const struct json_object *results = json_find(root, "results", json_type_array);
    return results &&
           (json_object_array_length(results) == 0 ||
            json_find(json_object_array_get_idx(results, 0), "command", json_type_string));
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct imported_parameter *)left)->name,
                  ((const struct imported_parameter *)right)->name);
}

static bool read_command(struct arena *arena, const struct json_object *result,
                         struct imported_name *command, struct speedup_error *error)
{
    struct json_object *values = NULL;
    if (!json_check_type(result, "a result", json_type_object, error) ||
        !json_require_text(result, "command", &command->implementation, error) ||
        !json_optional(result, "parameters", json_type_object, &values, error))
        return false;
    if (!values)
        return true;
    const size_t count = (size_t)json_object_object_length(values);
    if (count > SPEEDUP_MAX_PARAMETERS)
        return SPEEDUP_FAIL(error, "there are more than %d parameters", SPEEDUP_MAX_PARAMETERS);
    struct imported_parameter *parameters = arena_array(arena, count, sizeof *parameters, error);
    if (!parameters)
        return false;
    struct json_object_iter member;
    json_object_object_foreachC(values, member)
    {
        if (!json_is_number(member.val) &&
            !json_check_type(member.val, member.key, json_type_string, error))
            return false;
        const char *value = json_object_get_string(member.val);
        if (!value)
            return FAIL_NO_MEMORY(error);
        parameters[command->parameter_count++] = (struct imported_parameter){member.key, value};
    }
    qsort(parameters, count, sizeof *parameters, compare_names);
    command->parameters = parameters;
    return true;
}

/* Numbers the distinct sets of the parameters' names, or of their names and values. */
static bool number_set(struct hash_table *sets, const struct imported_name *command, bool by_value,
                       size_t *number, struct speedup_error *error)
{
    struct buffer key = {0};
    for (size_t i = 0; i < command->parameter_count; i++)
        buffer_format(&key, "%s%c%s%c", command->parameters[i].name, '\0',
                      by_value ? command->parameters[i].text : "", '\0');
    const bool ok = buffer_check(&key, error) &&
                    hash_table_add(sets, buffer_text(&key), key.length, number, error);
    buffer_free(&key);
    return ok;
}

/* hyperfine runs every typed command with every set of values, so the nth result with one set of
 * values is from the nth typed command. That of --reference has no parameters, and so is linked to
 * no other. */
bool hyperfine_name_commands(struct arena *arena, struct filled_command *commands, size_t count,
                             struct speedup_error *error)
{
    size_t *seen = arena_array(arena, count, sizeof *seen, error); /* by set of values */
    struct {
        struct filled_command *first, *last;
    } *lists = arena_array(arena, count, sizeof *lists, error);
    struct hash_table names = {0};
    struct hash_table values = {0};
    struct hash_table typed = {0};
    bool ok = seen && lists;
    for (struct filled_command *each = commands; ok && each < commands + count; each++) {
        size_t key[2] = {0}; /* the names of its parameters, and n */
        size_t number = 0;
        ok = number_set(&names, &each->name, false, &key[0], error) &&
             number_set(&values, &each->name, true, &number, error);
        key[1] = seen[number]++;
        ok = ok && hash_table_add(&typed, key, sizeof key, &number, error);
        if (lists[number].last)
            lists[number].last->next = each;
        else
            lists[number].first = each;
        lists[number].last = each;
    }
    for (size_t i = 0; ok && i < typed.count; i++)
        ok = command_template_apply(arena, lists[i].first, error);
    hash_table_free(&typed);
    hash_table_free(&values);
    hash_table_free(&names);
    return ok;
}

/* A list with an item for each run, or NULL if the file has none. */
static bool read_per_run(const struct json_object *result, const char *key, size_t runs,
                         struct json_object **list, struct speedup_error *error)
{
    return json_optional(result, key, json_type_array, list, error) &&
           (!*list || json_object_array_length(*list) == runs ||
            SPEEDUP_FAIL(error, "there are %zu times but %zu %s", runs,
                         json_object_array_length(*list), key));
}

/* hyperfine records only the means of user and system time. They are kept as texts: numbers would
 * be metrics that never vary, and any difference between two files would look significant. */
static bool read_mean(const struct json_object *result, const char *key, const char *name,
                      struct imported_facts *facts, struct speedup_error *error)
{
    struct json_object *mean = json_find(result, key, json_type_double);
    if (!mean)
        return true;
    const char *text = json_object_get_string(mean);
    facts->items[facts->count++] =
        (struct imported_fact){name, "", SPEEDUP_TEXT, speedup_text(text)};
    return text || FAIL_NO_MEMORY(error);
}

/* hyperfine from 1.13, like a shell, gives 128 plus the signal that ended a command; before, null.
 * Windows gives an exception's code, which starts with 0xc. */
static bool read_exit_code(const struct json_object *json, struct imported_sample *sample,
                           char reason[REASON_SIZE], struct speedup_error *error)
{
    enum { SIGNAL_BASE = 128, LAST_SIGNAL = 64 };
    if (json && !json_check_type(json, "an exit code", json_type_double, error))
        return false;
    const int code = json_object_get_int(json);
    if (json && code == 0)
        return true;
    sample->status = STATUS_CRASHED;
    sample->reason = reason;
    if (!json) {
        sample->reason = "killed by a signal";
    } else if (code > SIGNAL_BASE && code <= SIGNAL_BASE + LAST_SIGNAL) {
        (void)snprintf(reason, REASON_SIZE, "killed by signal %d (exit status %d)",
                       code - SIGNAL_BASE, code);
    } else if ((unsigned)code >> 28 == 0xc) {
        (void)snprintf(reason, REASON_SIZE, "ended by exception %#x", (unsigned)code);
    } else {
        (void)snprintf(reason, REASON_SIZE, "exit status %d", code);
        sample->status = STATUS_ERROR;
    }
    return true;
}

/* hyperfine records the peak memory of all the commands that it has run so far, and 0 on Windows.
 * So a run's peak is its command's own only if it differs from the previous command's last. */
static double last_peak(const struct json_object *result)
{
    const struct json_object *peaks = json_find(result, "memory_usage_byte", json_type_array);
    const size_t count = peaks ? json_object_array_length(peaks) : 0;
    return count > 0 ? json_object_get_double(json_object_array_get_idx(peaks, count - 1)) : 0;
}

static bool add_result(struct imported *imported, struct imported_experiment *experiment,
                       const struct json_object *result, const struct imported_name *name,
                       double inherited_peak, struct speedup_error *error)
{
    struct json_object *times = NULL;
    struct json_object *codes = NULL;
    struct json_object *peaks = NULL;
    struct imported_facts facts = {0};
    if (!json_require(result, "times", json_type_array, &times, error))
        return false;
    const size_t runs = json_object_array_length(times);
    if (runs == 0)
        return SPEEDUP_FAIL(error, "times is empty");
    if (!read_mean(result, "user", "mean_user_seconds", &facts, error) ||
        !read_mean(result, "system", "mean_system_seconds", &facts, error) ||
        !read_per_run(result, "exit_codes", runs, &codes, error) ||
        !read_per_run(result, "memory_usage_byte", runs, &peaks, error))
        return false;

    const size_t means = facts.count; /* a run's peak memory follows them */
    struct imported_case *added = imported_add_case(imported, experiment, name, error);
    bool ok = added != NULL;
    for (size_t i = 0; ok && i < runs; i++) {
        const struct json_object *time = json_object_array_get_idx(times, i);
        const struct json_object *bytes = peaks ? json_object_array_get_idx(peaks, i) : NULL;
        struct imported_sample sample = {.seconds = json_object_get_double(time)};
        struct speedup_value peak = speedup_real(json_object_get_double(bytes));
        char reason[REASON_SIZE];
        peak.is_set = peak.real > 0 && peak.real != inherited_peak;
        facts.items[means] = (struct imported_fact){"memory_usage_byte", "B", SPEEDUP_REAL, peak};
        facts.count = means + (bytes != NULL);
        ok = json_check_type(time, "a time", json_type_double, error) &&
             (!bytes || json_check_type(bytes, "memory usage", json_type_double, error)) &&
             (!codes ||
              read_exit_code(json_object_array_get_idx(codes, i), &sample, reason, error)) &&
             imported_add_sample(imported, added, sample, &facts, error);
    }
    return ok;
}

static bool read_results(struct imported *imported, const struct json_object *root,
                         struct speedup_error *error)
{
    const struct json_object *list = json_find(root, "results", json_type_array);
    const size_t count = json_object_array_length(list);
    if (count == 0)
        return true;
    struct imported_experiment *experiment = imported_experiment(imported, NULL, error);
    struct arena arena = {0};
    struct filled_command *commands = arena_array(&arena, count, sizeof *commands, error);
    bool ok = experiment && commands;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_command(&arena, json_object_array_get_idx(list, i), &commands[i].name, error) ||
             FAIL_WITHIN(error, "results[%zu]: ", i);
    ok = ok && hyperfine_name_commands(&arena, commands, count, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_result(imported, experiment, json_object_array_get_idx(list, i), &commands[i].name,
                        i > 0 ? last_peak(json_object_array_get_idx(list, i - 1)) : 0, error) ||
             FAIL_WITHIN(error, "results[%zu]: ", i);
    arena_free(&arena);
    return ok;
}

const struct import_reader hyperfine_reader = {"hyperfine", FLAG_WALL_TIME | FLAG_UNVERIFIED,
                                               recognises, read_results};
