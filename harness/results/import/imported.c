#include "results/import/imported.h"

#include "base/file.h"
#include "base/name.h"
#include "model/cell.h"
#include "results/format.h"
#include "results/sample_row.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_FOLDER_NAME = 80 };

static const char *keep(struct imported *imported, const char *text, struct speedup_error *error)
{
    struct buffer line = {0};
    buffer_add(&line, text);
    text_flatten(&line, 0);
    for (size_t i = 0; i < line.length; i++)
        if (iscntrl((unsigned char)line.data[i]))
            line.data[i] = ' ';
    const char *kept = buffer_check(&line, error)
                           ? hash_table_intern(&imported->texts, buffer_text(&line), error)
                           : NULL;
    buffer_free(&line);
    return kept;
}

static const char *keep_name(struct imported *imported, const char *text,
                             struct speedup_error *error)
{
    if (strlen(text) <= IMPORT_MAX_NAME_BYTES)
        return keep(imported, text, error);
    speedup_set_error(error, NULL, false, "'%.40s...' is longer than %d bytes", text,
                      IMPORT_MAX_NAME_BYTES);
    return NULL;
}

static bool is_folder_taken(const struct imported *imported, const char *name)
{
    static const char *const taken[] = {RESULTS_MACHINE_FILE, "index.html", RESULTS_SHARD_FOLDER};
    size_t number = 0;
    return name_find(name, taken, SPEEDUP_COUNT(taken)) >= 0 ||
           hash_table_find(&imported->folders, name, strlen(name), &number);
}

static const char *choose_folder(struct imported *imported, const char *title,
                                 struct speedup_error *error)
{
    char plain[LONGEST_FOLDER_NAME + 1] = "_";
    for (size_t i = 0; title[i] && i < LONGEST_FOLDER_NAME; i++) {
        const bool is_kept = isalnum((unsigned char)title[i]) || (i > 0 && strchr("-.", title[i]));
        plain[i] = (char)(is_kept ? title[i] : '_');
    }
    char name[sizeof plain + 24];
    (void)snprintf(name, sizeof name, "%s", plain);
    for (size_t copy = 2; is_folder_taken(imported, name); copy++)
        (void)snprintf(name, sizeof name, "%s-%zu", plain, copy);
    if (strcmp(name, plain) != 0 &&
        !imported_warn(imported,
                       arena_format(&imported->arena, error,
                                    "%s: the name %s is taken, so this experiment is called %s",
                                    imported->path, plain, name),
                       error))
        return NULL;
    return hash_table_intern(&imported->folders, name, error);
}

static const char *file_stem(struct imported *imported, struct speedup_error *error)
{
    const char *file = path_name(imported->path);
    const char *dot = strrchr(file, '.');
    return arena_copy_part(&imported->arena, file, dot ? (size_t)(dot - file) : strlen(file),
                           error);
}

static bool add_experiment(struct imported *imported, const char *group, unsigned flags,
                           struct speedup_error *error)
{
    struct arena *arena = &imported->arena;
    if (imported->experiment_count == IMPORT_MAX_EXPERIMENTS)
        return SPEEDUP_FAIL(error, "there are more than %d experiments", IMPORT_MAX_EXPERIMENTS);
    const char *source = group ? group : file_stem(imported, error);
    const char *title = source ? keep_name(imported, source, error) : NULL;
    const char *name = title ? choose_folder(imported, title, error) : NULL;
    struct imported_experiment *added = name ? arena_array(arena, 1, sizeof *added, error) : NULL;
    struct imported_experiment **all =
        added ? arena_grow(arena, imported->experiments, imported->experiment_count, sizeof *all,
                           error)
              : NULL;
    if (!all)
        return false;
    *added = (struct imported_experiment){.name = name,
                                          .title = title,
                                          .tool = imported->tool,
                                          .flags = flags,
                                          .schema = {.step_name = "", .work_unit = ""}};
    imported->experiments = all;
    all[imported->experiment_count++] = added;
    return true;
}

struct imported_experiment *imported_experiment(struct imported *imported, const char *group,
                                                unsigned flags, struct speedup_error *error)
{
    group = imported->is_together ? NULL : group;
    struct buffer key = {0};
    size_t number = 0;
    buffer_format(&key, "%zu %s", imported->file_count, group ? group : "");
    const bool ok =
        buffer_check(&key, error) &&
        hash_table_add(&imported->groups, key.data, key.length, &number, error) &&
        (number < imported->experiment_count || add_experiment(imported, group, flags, error));
    buffer_free(&key);
    return ok ? imported->experiments[number] : NULL;
}

/* Not schema_add, since names that we reserve are still allowed here. */
static bool find_column(struct imported *imported, struct schema *schema, struct column wanted,
                        size_t *position, struct speedup_error *error)
{
    const bool is_fact = wanted.role == ROLE_FACT;
    struct column *all = is_fact ? schema->outputs : schema->parameters;
    size_t *count = is_fact ? &schema->output_count : &schema->parameter_count;
    const size_t most = SPEEDUP_MAX_COLUMNS;
    _Static_assert(SPEEDUP_MAX_PARAMETERS == SPEEDUP_MAX_COLUMNS, "one limit serves both");
    for (*position = 0; *position < *count; ++*position)
        if (all[*position].type == wanted.type && strcmp(all[*position].name, wanted.name) == 0)
            return true;
    if (*count == most)
        return SPEEDUP_FAIL(error, "with '%.200s', one experiment has more than %zu %s",
                            wanted.name, most, is_fact ? "counters" : "parameters");
    wanted.name = keep_name(imported, wanted.name, error);
    if (!wanted.name)
        return false;
    all[(*count)++] = wanted;
    return true;
}

static bool place_parameters(struct imported *imported, struct imported_experiment *experiment,
                             const struct imported_parameter *parameters, size_t count,
                             struct imported_case *added, struct speedup_error *error)
{
    struct schema *schema = &experiment->schema;
    const char *texts[SPEEDUP_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < count; i++) {
        const bool is_named =
            name_find(parameters[i].name, imported->tuning.items, imported->tuning.count) >= 0;
        const bool is_tuning = is_named || parameter_is_always_tuning(parameters[i].name);
        const struct column column = {parameters[i].name, is_tuning ? ROLE_TUNING : ROLE_PROBLEM,
                                      SPEEDUP_TEXT, .unit = ""};
        size_t position = 0;
        const char *text = keep_name(imported, parameters[i].text, error);
        if (!text || !find_column(imported, schema, column, &position, error))
            return false;
        texts[position] = *text ? text : NULL;
        experiment->named_tuning |= (uint32_t)is_named << position;
    }
    added->parameter_count = schema->parameter_count;
    added->parameters = arena_array(&imported->arena, added->parameter_count, sizeof *texts, error);
    for (size_t i = 0; added->parameters && i < added->parameter_count; i++)
        added->parameters[i] = texts[i];
    return added->parameters != NULL;
}

/* Counts one more case with this name and these parameters. */
static bool count_copy(struct imported *imported, const struct imported_experiment *experiment,
                       const struct imported_case *added, size_t *copies,
                       struct speedup_error *error)
{
    struct buffer key = {0};
    buffer_format(&key, "%s\n%s", experiment->name, added->implementation);
    for (size_t i = 0; i < added->parameter_count; i++)
        if (added->parameters[i])
            buffer_format(&key, "\n%zu %s", i, added->parameters[i]);
    const size_t known = imported->identities.count;
    size_t number = 0;
    bool ok = buffer_check(&key, error) &&
              hash_table_add(&imported->identities, key.data, key.length, &number, error);
    buffer_free(&key);
    if (ok && number == known) {
        imported->copies =
            arena_grow(&imported->arena, imported->copies, known, sizeof *imported->copies, error);
        ok = imported->copies != NULL;
    }
    if (ok)
        *copies = ++imported->copies[number];
    return ok;
}

static bool name_case(struct imported *imported, const struct imported_experiment *experiment,
                      struct imported_case *added, const char *name, struct speedup_error *error)
{
    name = keep_name(imported, name, error);
    /* What stands before the first slash is the back end, and must not be empty. */
    if (name && (*name == '\0' || *name == '/'))
        name = arena_format(&imported->arena, error, "\"%s\"", name);
    for (size_t copies = 0; name;) {
        added->implementation = name;
        if (!count_copy(imported, experiment, added, &copies, error))
            return false;
        if (copies == 1)
            return true;
        name = arena_format(&imported->arena, error, "%s #%zu", name, copies);
    }
    return false;
}

struct imported_case *imported_add_case(struct imported *imported,
                                        struct imported_experiment *experiment,
                                        const char *implementation,
                                        const struct imported_parameter *parameters, size_t count,
                                        struct speedup_error *error)
{
    if (experiment->case_count == IMPORT_MAX_CASES) {
        speedup_set_error(error, NULL, false, "one experiment has more than %d cases",
                          IMPORT_MAX_CASES);
        return NULL;
    }
    struct imported_case *added = arena_array(&imported->arena, 1, sizeof *added, error);
    if (!added || !place_parameters(imported, experiment, parameters, count, added, error) ||
        !name_case(imported, experiment, added, implementation, error))
        return NULL;
    struct imported_case **all =
        arena_grow(&imported->arena, experiment->cases, experiment->case_count, sizeof *all, error);
    if (!all)
        return NULL;
    experiment->cases = all;
    all[experiment->case_count++] = added;
    return added;
}

static bool place_facts(struct imported *imported, struct schema *schema,
                        const struct imported_fact *facts, size_t count,
                        struct imported_sample *sample, struct speedup_error *error)
{
    struct speedup_value values[SPEEDUP_MAX_COLUMNS] = {0};
    for (const struct imported_fact *fact = facts; fact < facts + count; fact++) {
        const struct column column = {fact->name, ROLE_FACT, fact->type, .unit = fact->unit};
        size_t position = 0;
        if (!find_column(imported, schema, column, &position, error))
            return false;
        values[position] = fact->value;
        if (fact->type == SPEEDUP_TEXT)
            values[position].text = keep(imported, fact->value.text, error);
        if (fact->type == SPEEDUP_TEXT && !values[position].text)
            return false;
    }
    sample->fact_count = schema->output_count;
    sample->facts = arena_array(&imported->arena, sample->fact_count, sizeof *values, error);
    for (size_t i = 0; sample->facts && i < sample->fact_count; i++)
        sample->facts[i] = values[i];
    return sample->facts != NULL;
}

static size_t length_of(const char *text)
{
    return text ? strlen(text) : 0;
}

static bool count_text(struct imported_experiment *experiment, const struct imported_case *owner,
                       const struct imported_sample *sample, struct speedup_error *error)
{
    size_t bytes =
        strlen(experiment->name) + strlen(owner->implementation) + length_of(sample->reason);
    for (size_t i = 0; i < owner->parameter_count; i++)
        bytes += length_of(owner->parameters[i]);
    for (size_t i = 0; i < sample->fact_count; i++)
        bytes += length_of(sample->facts[i].text);
    experiment->text_bytes += bytes;
    return experiment->text_bytes <= IMPORT_MAX_TEXT_BYTES ||
           SPEEDUP_FAIL(error,
                        "the names in one experiment's rows would take more than %d MiB; use "
                        "shorter ones, or fewer runs",
                        IMPORT_MAX_TEXT_BYTES >> 20);
}

bool imported_add_sample(struct imported *imported, struct imported_experiment *experiment,
                         struct imported_case *owner, struct imported_sample sample,
                         const struct imported_fact *facts, size_t count,
                         struct speedup_error *error)
{
    if (imported->sample_count++ == IMPORT_MAX_SAMPLES)
        return SPEEDUP_FAIL(error, "there are more than %d samples", IMPORT_MAX_SAMPLES);
    if (sample.status == STATUS_OK) {
        if (!sample_amount_is_valid(sample.seconds))
            return SPEEDUP_FAIL(error, "a time cannot be %g s", sample.seconds);
        if (!place_facts(imported, &experiment->schema, facts, count, &sample, error))
            return false;
    } else {
        owner->status = sample.status;
        sample.reason = keep(imported, sample.reason, error);
        if (!sample.reason)
            return false;
    }
    if (!count_text(experiment, owner, &sample, error))
        return false;
    struct imported_sample *all =
        arena_grow(&imported->arena, owner->samples, owner->sample_count, sizeof *all, error);
    if (!all)
        return false;
    owner->samples = all;
    all[owner->sample_count++] = sample;
    return true;
}

bool imported_describe(struct imported *imported, const char *key, const char *value,
                       struct speedup_error *error)
{
    if (!*value)
        return true;
    key = keep_name(imported, key, error);
    value = key ? keep_name(imported, value, error) : NULL;
    if (!value || !hash_table_intern(&imported->machine_keys, key, error))
        return false;
    if (strcmp(key, "host") == 0)
        imported->host = value;
    if (imported->machine_keys.count > IMPORT_MAX_MACHINE_KEYS)
        return SPEEDUP_FAIL(error, "there are more than %d keys", IMPORT_MAX_MACHINE_KEYS);
    struct buffer entry = {0};
    size_t number = 0;
    buffer_add_bytes(&entry, key, strlen(key) + 1);
    buffer_add(&entry, value);
    const bool ok = buffer_check(&entry, error) &&
                    hash_table_add(&imported->machine, entry.data, entry.length, &number, error);
    buffer_free(&entry);
    return ok;
}

bool imported_warn(struct imported *imported, const char *warning, struct speedup_error *error)
{
    const char *line = warning ? keep(imported, warning, error) : NULL;
    const char **all = line ? arena_grow(&imported->arena, imported->warnings,
                                         imported->warning_count, sizeof *all, error)
                            : NULL;
    if (!all)
        return false;
    imported->warnings = all;
    all[imported->warning_count++] = line;
    return true;
}

void imported_free(struct imported *imported)
{
    hash_table_free(&imported->machine);
    hash_table_free(&imported->machine_keys);
    hash_table_free(&imported->texts);
    hash_table_free(&imported->groups);
    hash_table_free(&imported->folders);
    hash_table_free(&imported->identities);
    arena_free(&imported->arena);
    *imported = (struct imported){0};
}
