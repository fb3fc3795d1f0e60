/* What `hyperfine --export-csv` writes: a row for each command, with statistics and no runs. */
#include "base/error.h"
#include "results/import/readers.h"
#include "results/import/timings.h"

#include <string.h>

static const char parameter_prefix[] = "parameter_";

/* The mean, then what is kept as text: as numbers they would be metrics that never vary. */
static const struct {
    const char *theirs, *ours;
} statistics[] = {{"mean", NULL},
                  {"stddev", "stddev_seconds"},
                  {"median", "median_seconds"},
                  {"user", "mean_user_seconds"},
                  {"system", "mean_system_seconds"},
                  {"min", "min_seconds"},
                  {"max", "max_seconds"}};

struct hyperfine_means {
    double seconds[SPEEDUP_COUNT(statistics)];
};

bool hyperfine_table_recognises(const struct sheet *sheet)
{
    size_t known = sheet_find_any_case(sheet, "command") != SHEET_ABSENT;
    for (size_t i = 0; i < SPEEDUP_COUNT(statistics); i++)
        known += sheet_find_any_case(sheet, statistics[i].theirs) != SHEET_ABSENT;
    size_t parameters = 0;
    for (size_t i = 0; i < sheet->column_count; i++)
        parameters += strncasecmp(sheet->names[i], parameter_prefix, strlen(parameter_prefix)) == 0;
    return known == 1 + SPEEDUP_COUNT(statistics) && known + parameters == sheet->column_count;
}

bool hyperfine_table_add(struct hyperfine_table *table, struct sheet *sheet,
                         struct speedup_error *error)
{
    struct arena *arena = &table->arena;
    struct hyperfine_means means = {0};
    struct filled_command command = {0};
    struct imported_name *name = &command.name;
    if (table->count == IMPORT_MAX_CASES)
        return SPEEDUP_FAIL(error, "one experiment has more than %d cases", IMPORT_MAX_CASES);
    name->implementation =
        arena_copy(arena, sheet_text(sheet, sheet_find_any_case(sheet, "command")), error);
    bool ok = name->implementation != NULL;
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(statistics); i++)
        ok = sheet_real(sheet, sheet_find_any_case(sheet, statistics[i].theirs), &means.seconds[i],
                        error);
    for (size_t i = 0; ok && i < sheet->column_count; i++) {
        const char *text = sheet_text(sheet, (int)i);
        if (!*text || strncasecmp(sheet->names[i], parameter_prefix, strlen(parameter_prefix)) != 0)
            continue;
        const struct imported_parameter parameter = {
            arena_copy(arena, sheet->names[i] + strlen(parameter_prefix), error),
            arena_copy(arena, text, error)};
        ok = parameter.name && parameter.text &&
             (name->parameter_count < SPEEDUP_MAX_PARAMETERS ||
              SPEEDUP_FAIL(error, "there are more than %d parameters", SPEEDUP_MAX_PARAMETERS)) &&
             ARENA_APPEND(arena, name->parameters, name->parameter_count, parameter, error);
    }
    size_t count = table->count;
    return ok &&
           (*sheet_text(sheet, sheet_find_any_case(sheet, "mean")) ||
            SPEEDUP_FAIL(error, "mean is empty")) &&
           ARENA_APPEND(arena, table->means, count, means, error) &&
           ARENA_APPEND(arena, table->commands, table->count, command, error);
}

bool hyperfine_table_import(struct hyperfine_table *table, struct imported *imported,
                            struct speedup_error *error)
{
    struct imported_experiment *experiment =
        imported_begin_file(imported, hyperfine_reader.tool, hyperfine_reader.flags | FLAG_AVERAGED,
                            error)
            ? imported_experiment(imported, NULL, error)
            : NULL;
    bool ok = experiment &&
              hyperfine_name_commands(&table->arena, table->commands, table->count, error) &&
              imported_warn(imported, error,
                            "%s has only each command's mean, so there are no intervals; "
                            "hyperfine's --export-json has every run",
                            imported->path);
    for (size_t i = 0; ok && i < table->count; i++) {
        const double *seconds = table->means[i].seconds;
        struct number_text texts[SPEEDUP_COUNT(statistics)];
        struct imported_facts facts = {0};
        for (size_t j = 1; j < SPEEDUP_COUNT(statistics); j++) {
            texts[j] = number_exact(seconds[j]);
            facts.items[facts.count++] = (struct imported_fact){
                statistics[j].ours, "", SPEEDUP_TEXT, speedup_text(texts[j].text)};
        }
        struct imported_case *added =
            imported_add_case(imported, experiment, &table->commands[i].name, error);
        ok = added &&
             imported_add_sample(imported, added, (struct imported_sample){.seconds = *seconds},
                                 &facts, error);
    }
    return ok;
}
