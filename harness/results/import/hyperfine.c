/* What `hyperfine --export-json` writes: a result for each command and set of parameter values. */
#include "base/error.h"
#include "base/number.h"
#include "results/import/command_template.h"
#include "results/import/readers.h"

#include <stdlib.h>
#include <string.h>

struct hyperfine_result {
    const struct json_object *json;
    struct filled_command command;
    size_t rank; /* which of the typed commands it is */
    const char *implementation;
};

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
                         struct filled_command *command, struct speedup_error *error)
{
    struct json_object *text = NULL;
    struct json_object *values = NULL;
    if (!json_check_type(result, "a result", json_type_object, error) ||
        !json_require(result, "command", json_type_string, &text, error) ||
        !json_optional(result, "parameters", json_type_object, &values, error))
        return false;
    command->text = json_object_get_string(text);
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

/* Every typed command is run with every set of values, so the nth result with one set of values is
 * the nth command. */
static bool rank_results(struct arena *arena, struct hyperfine_result *results, size_t count,
                         struct speedup_error *error)
{
    size_t *seen = arena_array(arena, count, sizeof *seen, error);
    struct catalogue sets = {0};
    struct buffer key = {0};
    bool ok = seen != NULL;
    for (struct hyperfine_result *result = results; ok && result < results + count; result++) {
        buffer_truncate(&key, 0);
        for (size_t i = 0; i < result->command.parameter_count; i++) {
            const char *text = result->command.parameters[i].text;
            buffer_add_bytes(&key, text, strlen(text) + 1);
        }
        size_t set = 0;
        ok = buffer_check(&key, error) &&
             catalogue_add(&sets, buffer_text(&key), key.length, &set, error);
        result->rank = seen[set]++;
    }
    buffer_free(&key);
    catalogue_free(&sets);
    return ok;
}

static int compare_ranks(const void *left, const void *right)
{
    const struct hyperfine_result *a = *(const struct hyperfine_result *const *)left;
    const struct hyperfine_result *b = *(const struct hyperfine_result *const *)right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : (a > b) - (a < b);
}

/* Where no typed command gives all the results of a rank, each keeps its own text. */
static bool name_results(struct arena *arena, struct hyperfine_result *results, size_t count,
                         struct speedup_error *error)
{
    struct hyperfine_result **ranked = arena_array(arena, count, sizeof *ranked, error);
    struct filled_command *commands = arena_array(arena, count, sizeof *commands, error);
    if (!ranked || !commands || !rank_results(arena, results, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        ranked[i] = &results[i];
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && ranked[end]->rank == ranked[first]->rank; end++)
            commands[end] = ranked[end]->command;
        const char *typed = NULL;
        if (!command_template_find(arena, commands + first, end - first, &typed, error))
            return false;
        for (size_t i = first; i < end; i++)
            ranked[i]->implementation = typed ? typed : commands[i].text;
    }
    return true;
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

struct hyperfine_runs {
    struct json_object *times, *exit_codes, *memory;
    struct imported_fact facts[3];
    size_t fact_count; /* that are the same for every run */
};

static bool read_runs(const struct json_object *result, struct hyperfine_runs *runs,
                      struct speedup_error *error)
{
    static const char *const means[][2] = {{"user", "mean_user_seconds"},
                                           {"system", "mean_system_seconds"}};
    *runs = (struct hyperfine_runs){0};
    if (!json_require(result, "times", json_type_array, &runs->times, error))
        return false;
    const size_t count = json_object_array_length(runs->times);
    if (count == 0)
        return SPEEDUP_FAIL(error, "times is empty");
    /* Only their means are recorded. As numbers they would be metrics that never vary, and any
     * difference between two files would look significant. */
    for (size_t i = 0; i < SPEEDUP_COUNT(means); i++) {
        struct json_object *mean = json_find(result, means[i][0], json_type_double);
        const char *text = mean ? json_object_get_string(mean) : NULL;
        if (mean && !text)
            return FAIL_NO_MEMORY(error);
        if (mean)
            runs->facts[runs->fact_count++] =
                (struct imported_fact){means[i][1], "", SPEEDUP_TEXT, speedup_text(text)};
    }
    return read_per_run(result, "exit_codes", count, &runs->exit_codes, error) &&
           read_per_run(result, "memory_usage_byte", count, &runs->memory, error);
}

static bool read_exit_code(const struct json_object *code, struct imported_sample *sample,
                           struct number_text *reason, struct speedup_error *error)
{
    if (code && !json_check_type(code, "an exit code", json_type_double, error))
        return false;
    if (!code) {
        sample->status = STATUS_CRASHED;
        sample->reason = "killed by a signal";
    } else if (json_object_get_int(code) != 0) {
        (void)snprintf(reason->text, sizeof reason->text, "exit status %d",
                       json_object_get_int(code));
        sample->status = STATUS_ERROR;
        sample->reason = reason->text;
    }
    return true;
}

static bool add_result(struct imported *imported, struct imported_experiment *experiment,
                       const struct hyperfine_result *result, struct speedup_error *error)
{
    struct hyperfine_runs runs;
    if (!read_runs(result->json, &runs, error))
        return false;
    struct imported_case *added =
        imported_add_case(imported, experiment, result->implementation, result->command.parameters,
                          result->command.parameter_count, error);
    bool ok = added != NULL;
    for (size_t i = 0; ok && i < json_object_array_length(runs.times); i++) {
        const struct json_object *time = json_object_array_get_idx(runs.times, i);
        const struct json_object *bytes =
            runs.memory ? json_object_array_get_idx(runs.memory, i) : NULL;
        struct imported_sample sample = {.seconds = json_object_get_double(time)};
        struct number_text reason;
        runs.facts[runs.fact_count] = (struct imported_fact){
            "memory_usage_byte", "B", SPEEDUP_REAL, speedup_real(json_object_get_double(bytes))};
        ok = json_check_type(time, "a time", json_type_double, error) &&
             (!bytes || json_check_type(bytes, "memory usage", json_type_double, error)) &&
             (!runs.exit_codes || read_exit_code(json_object_array_get_idx(runs.exit_codes, i),
                                                 &sample, &reason, error)) &&
             imported_add_sample(imported, experiment, added, sample, runs.facts,
                                 runs.fact_count + (bytes != NULL), error);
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
    struct imported_experiment *experiment =
        imported_experiment(imported, NULL, FLAG_WALL_TIME | FLAG_UNVERIFIED, error);
    struct arena arena = {0};
    struct hyperfine_result *results =
        experiment ? arena_array(&arena, count, sizeof *results, error) : NULL;
    bool ok = results != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        results[i].json = json_object_array_get_idx(list, i);
        ok = read_command(&arena, results[i].json, &results[i].command, error) ||
             FAIL_WITHIN(error, "results[%zu]: ", i);
    }
    ok = ok && name_results(&arena, results, count, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_result(imported, experiment, &results[i], error) ||
             FAIL_WITHIN(error, "results[%zu]: ", i);
    arena_free(&arena);
    return ok;
}

const struct import_reader hyperfine_reader = {"hyperfine", recognises, read_results};
