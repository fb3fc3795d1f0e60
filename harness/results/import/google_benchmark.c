/* What `--benchmark_out_format=json` writes: an entry for each repetition of a benchmark, then
 * entries for their mean and other aggregates. */
#include "base/error.h"
#include "base/name.h"
#include "results/import/readers.h"

#include <stdlib.h>
#include <string.h>

struct benchmark_file {
    struct imported *imported;
    enum benchmark_version version;
    size_t means_only; /* how many benchmarks have no repetitions in the file */

    struct arena arena;
    struct hash_table identities;
    struct imported_case **cases; /* by their number in `identities` */
};

struct benchmark_place {
    int family, instance; /* in the source; 0 if the file does not say */
    size_t position;      /* in the file */
};

static bool recognises(const struct json_object *root)
{
    return json_find(root, "context", json_type_object) &&
           json_find(root, "benchmarks", json_type_array);
}

/* Gives both times per iteration of all threads together, as the library did until 1.8, since only
 * that shows a speedup. From 1.9 it adds up the wall time once for each thread, and with
 * process_time the CPU time too. */
static bool read_times(const struct benchmark_file *file, const struct json_object *entry,
                       double *seconds, double *cpu_seconds, struct speedup_error *error)
{
    if (!benchmark_seconds(entry, "real_time", seconds, error) ||
        !benchmark_seconds(entry, "cpu_time", cpu_seconds, error))
        return false;
    if (file->version != BENCHMARK_FROM_1_9)
        return true;
    const int threads = benchmark_threads(entry);
    if (threads == 0)
        return SPEEDUP_FAIL(error, "threads must be a whole number from 1; if a counter of that "
                                   "name hides it, rename the counter");
    *seconds /= threads;
    if (strstr(json_text(entry, "run_name", ""), "/process_time"))
        *cpu_seconds /= threads;
    return true;
}

/* The library writes its own counts as integers and users' counters as reals, so a counter may be
 * called `iterations` or `threads`. */
static bool is_counter(const char *key, const struct json_object *value)
{
    static const char *const others[] = {"real_time",    "cpu_time",
                                         "repetitions",  "repetition_index",
                                         "family_index", "per_family_instance_index"};
    if (strcmp(key, "iterations") == 0 || strcmp(key, threads_parameter.name) == 0)
        return json_object_is_type(value, json_type_double);
    return json_is_number(value) && name_find(key, others, SPEEDUP_COUNT(others)) < 0;
}

static const char *unit_of(const char *counter)
{
    if (strcmp(counter, "bytes_per_second") == 0)
        return "B/s";
    return strcmp(counter, "items_per_second") == 0 ? "1/s" : "";
}

static bool read_facts(const struct json_object *entry, bool is_mean, double cpu_seconds,
                       struct imported_facts *facts, struct speedup_error *error)
{
    struct json_object *iterations = NULL;
    const char *label = json_text(entry, "label", NULL);
    if (!json_optional(entry, "iterations", json_type_double, &iterations, error))
        return false;
    facts->items[facts->count++] =
        (struct imported_fact){"cpu_time", "s", SPEEDUP_REAL, speedup_real(cpu_seconds)};
    /* An aggregate's `iterations` are its repetitions. */
    if (json_object_is_type(iterations, json_type_int) && !is_mean)
        facts->items[facts->count++] = (struct imported_fact){
            "iterations", "", SPEEDUP_INTEGER, speedup_integer(json_object_get_int64(iterations))};
    if (label)
        facts->items[facts->count++] =
            (struct imported_fact){"benchmark_label", "", SPEEDUP_TEXT, speedup_text(label)};
    struct json_object_iter member;
    json_object_object_foreachC(entry, member)
    {
        if (!is_counter(member.key, member.val))
            continue;
        if (facts->count == SPEEDUP_COUNT(facts->items))
            return SPEEDUP_FAIL(error, "with '%.200s', there are more than %zu counters",
                                member.key, facts->count);
        facts->items[facts->count++] =
            (struct imported_fact){member.key, unit_of(member.key), SPEEDUP_REAL,
                                   speedup_real(json_object_get_double(member.val))};
    }
    return true;
}

/* Each function, whatever its template's arguments, is an experiment. */
static bool add_case(struct benchmark_file *file, const char *run_name, size_t number,
                     struct speedup_error *error)
{
    struct imported_parameter room[SPEEDUP_MAX_PARAMETERS];
    struct imported_name name;
    const char *function = arena_copy_part(&file->arena, run_name, strcspn(run_name, "</"), error);
    if (!function || !benchmark_name_parse(&file->arena, run_name, room, &name, error))
        return false;
    struct imported_experiment *experiment = imported_experiment(file->imported, function, error);
    struct imported_case *added =
        experiment ? imported_add_case(file->imported, experiment, &name, error) : NULL;
    return added && ARENA_APPEND(&file->arena, file->cases, number, added, error);
}

/* Two benchmarks may be registered under one name. Their indices tell them apart. */
static struct imported_case *find_case(struct benchmark_file *file, const struct json_object *entry,
                                       const struct benchmark_place *place,
                                       struct speedup_error *error)
{
    const char *run_name = NULL;
    if (!json_require_text(entry, "run_name", &run_name, error))
        return NULL;
    const struct wide_hash key = hash_wide(
        run_name, strlen(run_name), (uint64_t)place->family << 32 | (uint32_t)place->instance);
    const size_t known = file->identities.count;
    size_t number = 0;
    const bool ok = hash_table_add(&file->identities, &key, sizeof key, &number, error) &&
                    (number < known || add_case(file, run_name, number, error));
    return ok ? file->cases[number] : NULL;
}

static bool read_entry(struct benchmark_file *file, const struct json_object *entry,
                       const struct benchmark_place *place, struct speedup_error *error)
{
    static const char *const run_types[] = {"iteration", "aggregate"};
    const char *run_type = NULL;
    size_t is_aggregate = 0;
    if (!json_require_text(entry, "run_type", &run_type, error)) {
        error_append(error, "; Google Benchmark writes it from version 1.5");
        return false;
    }
    if (!name_require("run_type", run_type, run_types, SPEEDUP_COUNT(run_types), &is_aggregate,
                      error))
        return false;
    if (benchmark_is_statistic(entry))
        return true;
    struct imported_case *found = find_case(file, entry, place, error);
    if (!found)
        return false;
    if (is_aggregate && found->sample_count > 0)
        return true;
    file->means_only += is_aggregate;

    struct imported_sample sample = {0};
    struct imported_facts facts = {0};
    double cpu_seconds = 0;
    if (json_is_true(entry, "error_occurred"))
        sample = (struct imported_sample){.status = STATUS_ERROR,
                                          .reason = json_text(entry, "error_message", "")};
    else if (json_is_true(entry, "skipped"))
        sample = (struct imported_sample){.status = STATUS_SKIPPED,
                                          .reason = json_text(entry, "skip_message", "")};
    else if (!read_times(file, entry, &sample.seconds, &cpu_seconds, error) ||
             !read_facts(entry, is_aggregate, cpu_seconds, &facts, error))
        return false;
    return imported_add_sample(file->imported, found, sample, &facts, error);
}

static int compare_places(const void *left, const void *right)
{
    const struct benchmark_place *a = left;
    const struct benchmark_place *b = right;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

/* In the order of the source, which random interleaving does not keep. Each entry is released once
 * it is read, so that its samples take its place in memory. */
static bool read_entries(struct benchmark_file *file, struct json_object *entries,
                         struct speedup_error *error)
{
    const size_t count = json_object_array_length(entries);
    struct benchmark_place *places = arena_array(&file->arena, count, sizeof *places, error);
    if (!places)
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct json_object *entry = json_object_array_get_idx(entries, i);
        if (!json_check_type(entry, "a benchmark", json_type_object, error))
            return FAIL_WITHIN(error, "benchmarks[%zu]: ", i);
        places[i] = (struct benchmark_place){
            json_object_get_int(json_find(entry, "family_index", json_type_double)),
            json_object_get_int(json_find(entry, "per_family_instance_index", json_type_double)),
            i};
    }
    qsort(places, count, sizeof *places, compare_places);
    for (const struct benchmark_place *place = places; place < places + count; place++) {
        if (!read_entry(file, json_object_array_get_idx(entries, place->position), place, error))
            return FAIL_WITHIN(error, "benchmarks[%zu]: ", place->position);
        if (json_object_array_put_idx(entries, place->position, NULL) != 0)
            return FAIL_NO_MEMORY(error);
    }
    return true;
}

static bool read_benchmarks(struct imported *imported, const struct json_object *root,
                            struct speedup_error *error)
{
    struct json_object *context = json_find(root, "context", json_type_object);
    struct json_object *entries = json_find(root, "benchmarks", json_type_array);
    struct benchmark_file file = {.imported = imported};
    bool ok =
        (benchmark_context_read(imported, context, error) || FAIL_WITHIN(error, "context: ")) &&
        benchmark_version_find(imported, context, entries, &file.version, error) &&
        read_entries(&file, entries, error);
    if (ok && file.means_only > 0)
        ok = imported_warn(
            imported, error,
            "%s: only aggregates are recorded for %zu of the benchmarks, so each mean "
            "is one sample and has no interval; to keep the repetitions, use "
            "--benchmark_display_aggregates_only",
            imported->path, file.means_only);
    hash_table_free(&file.identities);
    arena_free(&file.arena);
    return ok;
}

const struct import_reader google_benchmark_reader = {
    "google-benchmark", FLAG_AVERAGED | FLAG_UNVERIFIED, recognises, read_benchmarks};
