/* Applies `tuning` of a stored config to its samples. */
#include "results/samples.h"

#include "base/name.h"
#include "model/cell.h"
#include "results/import/import.h"

#include <string.h>

/* Sets is_listed for each parameter column. */
static bool read_list(const struct node *tuning, const struct schema *schema, bool *is_listed,
                      struct speedup_error *error)
{
    const char *names[SPEEDUP_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < schema->parameter_count; i++)
        names[i] = schema->parameters[i].name;
    for (size_t i = 0; i < node_length(tuning); i++) {
        const struct node *item = node_item(tuning, i);
        const char *name = "";
        size_t position = 0;
        if (!node_text(item, "a tuning parameter", &name, error))
            return false;
        if (name_require("parameter", name, names, schema->parameter_count, &position, error))
            is_listed[position] = true;
        else if (!parameter_is_always_tuning(name))
            return NODE_BLAME(item, error);
    }
    return true;
}

static bool refuse_changes(const struct config *config, const struct schema *schema,
                           const bool *is_listed, struct speedup_error *error)
{
    for (size_t i = 0; i < schema->parameter_count; i++) {
        const struct column *column = &schema->parameters[i];
        const bool was_tuning = column->role == ROLE_TUNING;
        if (is_listed[i] == was_tuning || node_find(config->derived, column->name) ||
            (was_tuning &&
             (!config_defines_workload(config) || parameter_is_always_tuning(column->name))))
            continue;
        return NODE_FAIL(
            config->tuning, error,
            "'%s' was measured as a %s parameter, which decided what was timed side by "
            "side and checked; to change tuning, run this config again",
            column->name, was_tuning ? "tuning" : "problem");
    }
    return true;
}

static bool can_be_baseline(const struct stored_case *stored, const char *baseline, size_t column)
{
    return stored->status == STATUS_OK && *stored->parameters[column] &&
           strcmp(stored->implementation, baseline) == 0;
}

/* The baseline's first value, in the order of the config, else of the rows. NULL if it has none. */
static const char *first_value(const struct config *config, const struct samples *samples,
                               const char *baseline, size_t column)
{
    const struct node *list = node_find(config->params, samples->schema.parameters[column].name);
    const char *first = NULL;
    size_t rank = node_length(list);
    for (size_t i = 0; i < samples->case_count; i++) {
        const char *cell = samples->cases[i].parameters[column];
        if (!can_be_baseline(&samples->cases[i], baseline, column))
            continue;
        first = first ? first : cell;
        for (size_t j = 0; j < rank; j++) {
            if (node_item(list, j)->text && value_is_spelt(cell, node_item(list, j)->text)) {
                first = cell;
                rank = j;
            }
        }
    }
    return first;
}

/* The baseline is on the lowest value of `threads`, unless some value is no count, as 0 or `auto`
 * for all CPUs. Only then this is not NULL, but the lowest count. */
static const char *fewest_threads(const struct samples *samples, const char *baseline,
                                  size_t column)
{
    const struct stored_case *fewest = NULL;
    bool are_all_counts = true;
    for (size_t i = 0; i < samples->case_count; i++) {
        const struct stored_case *stored = &samples->cases[i];
        if (!can_be_baseline(stored, baseline, column))
            continue;
        are_all_counts &= stored->processors > 0;
        if (stored->processors > 0 && (!fewest || stored->processors < fewest->processors))
            fewest = stored;
    }
    return fewest && !are_all_counts ? fewest->parameters[column] : NULL;
}

static bool pin_baseline(struct config *config, const struct samples *samples, const char *baseline,
                         const bool *is_listed, struct speedup_error *error)
{
    struct node *pins = arena_array(&config->arena, 1, sizeof *pins, error);
    if (!pins)
        return false;
    *pins = config->baseline_values ? *config->baseline_values : (struct node){.kind = NODE_MAP};
    for (size_t i = 0; i < samples->schema.parameter_count; i++) {
        struct node pin = {.kind = NODE_SCALAR, .key = samples->schema.parameters[i].name};
        if (strcmp(pin.key, threads_parameter.name) == 0)
            pin.text = fewest_threads(samples, baseline, i);
        else if (is_listed[i] && !config_sets_processors(config, pin.key))
            pin.text = first_value(config, samples, baseline, i);
        if (pin.text && !node_find(pins, pin.key) && !node_put(&config->arena, pins, &pin, error))
            return false;
    }
    config->baseline_values = pins->count > 0 ? pins : NULL;
    return true;
}

bool tuning_apply(struct config *config, struct samples *samples, const char *baseline,
                  struct speedup_error *error)
{
    const struct node *tuning = config->tuning;
    struct schema *schema = &samples->schema;
    bool is_listed[SPEEDUP_MAX_PARAMETERS] = {false};
    if (!read_list(tuning, schema, is_listed, error))
        return false;
    if (!import_is_tool(*samples->workload ? samples->workload : config->workload))
        return !tuning || refuse_changes(config, schema, is_listed, error);
    for (size_t i = 0; tuning && i < schema->parameter_count; i++) {
        struct column *column = &schema->parameters[i];
        column->role =
            is_listed[i] || parameter_is_always_tuning(column->name) ? ROLE_TUNING : ROLE_PROBLEM;
    }
    return pin_baseline(config, samples, baseline, is_listed, error);
}
