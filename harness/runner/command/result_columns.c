#include "runner/command/result_columns.h"

#include "runner/command/parameters.h"
#include "runner/repetition.h"

#include <string.h>

struct column_table {
    struct config *config;
    struct command *command;
    size_t count, check_count;
    struct speedup_error *error;
};

static bool is_parameter(const struct column_table *table, const char *name)
{
    return node_find(node_find(&table->config->root, "params"), name) ||
           node_find(table->config->derived, name) || strcmp(name, threads_parameter.name) == 0;
}

static bool add_column(struct column_table *table, const struct reading *reading,
                       struct column column, int *position)
{
    if (!column.name)
        return false;
    if (table->count == SPEEDUP_MAX_COLUMNS)
        return NODE_FAIL(reading->node, table->error,
                         "there are more checks and metrics than the limit of %d",
                         SPEEDUP_MAX_COLUMNS);
    *position = (int)table->count;
    table->command->outputs[table->count++] = column;
    return true;
}

/* check, check_2 and so on; speedup.check where a parameter has that name. */
static const char *name_check(const struct column_table *table, const char *suffix)
{
    char number[24] = "";
    if (table->check_count > 1)
        (void)snprintf(number, sizeof number, "_%zu", table->check_count);
    const char *name = arena_format(&table->config->arena, table->error,
                                    OWN_PREFIX COMMAND_CHECK_COLUMN "%s%s", number, suffix);
    return !name || is_parameter(table, name + strlen(OWN_PREFIX)) ? name
                                                                   : name + strlen(OWN_PREFIX);
}

/* A program's check of one sort at a position among those, or NULL. */
static struct reading *find_check(struct program *program, bool is_compared, size_t position)
{
    for (size_t i = 0; i < program->readings.count; i++) {
        struct reading *reading = &program->readings.items[i];
        if (reading->kind == READING_CHECK && reading_is_compared(reading) == is_compared &&
            position-- == 0)
            return reading;
    }
    return NULL;
}

static bool is_exact(const struct reading *check)
{
    return allowance_is_exact(check->tolerance, check->absolute);
}

/* All of a file that may differ is stored as its root mean square, and otherwise as a digest. */
static bool is_stored_as_number(const struct reading *check)
{
    return reading_is_compared(check) &&
           (reading_is_whole(check) ? !is_exact(check) : check->is_numeric);
}

static bool add_check_columns(struct column_table *table, struct reading *check)
{
    table->check_count++;
    const struct column column = {
        .name = name_check(table, ""),
        .role = reading_is_compared(check) ? ROLE_RESULT : ROLE_FACT,
        .type = SPEEDUP_TEXT,
        .unit = "",
    };
    struct column exact = column;
    exact.name = name_check(table, CHECK_EXACT);
    exact.is_spelling = true;
    return add_column(table, check, column, &check->column) &&
           (reading_is_whole(check) || !is_stored_as_number(check) || !is_exact(check) ||
            add_column(table, check, exact, &check->companion));
}

static bool share_column(struct column_table *table, const struct reading *first,
                         struct reading *check)
{
    if (reading_is_compared(check) &&
        (reading_is_whole(check) != reading_is_whole(first) ||
         (!reading_is_whole(check) && check->is_numeric != first->is_numeric)))
        return NODE_FAIL(check->node, table->error,
                         "this check is compared with the one on line %zu, so both must be texts, "
                         "numbers with a tolerance, whole files or 'take: all'",
                         first->node->line);
    struct column *column = &table->command->outputs[first->column];
    check->column = first->column;
    check->companion = is_exact(check) ? first->companion : -1;
    if (is_stored_as_number(check)) {
        column->type = SPEEDUP_REAL;
        column->tolerance = fmax(column->tolerance, check->tolerance);
        column->absolute = fmax(column->absolute, check->absolute);
    }
    return true;
}

/* Equal root mean squares prove nothing, so the digest of each file is stored too. */
static bool add_digest_column(struct column_table *table, const struct reading *first,
                              size_t position)
{
    const struct column digest = {.name = name_check(table, CHECK_DIGEST),
                                  .role = ROLE_FACT,
                                  .type = SPEEDUP_TEXT,
                                  .unit = ""};
    int column = -1;
    if (!add_column(table, first, digest, &column))
        return false;
    for (size_t i = 0; i < table->command->workload.implementation_count; i++) {
        struct reading *check = find_check(&table->command->programs[i], true, position);
        if (check)
            check->companion = column;
    }
    return true;
}

static bool assign_check(struct column_table *table, bool is_compared, size_t position)
{
    struct reading *first = NULL;
    const struct reading *of_shorter_list = NULL;
    for (size_t i = 0; i < table->command->workload.implementation_count; i++) {
        struct program *program = &table->command->programs[i];
        struct reading *check = find_check(program, is_compared, position);
        if (!check) {
            of_shorter_list = of_shorter_list ? of_shorter_list : find_check(program, true, 0);
            continue;
        }
        if (!first && !add_check_columns(table, check))
            return false;
        first = first ? first : check;
        if (!share_column(table, first, check))
            return false;
    }
    if (first && reading_is_whole(first) &&
        table->command->outputs[first->column].type == SPEEDUP_REAL &&
        !add_digest_column(table, first, position))
        return false;
    return !is_compared || !first || !of_shorter_list ||
           NODE_FAIL(first->node, table->error,
                     "this check has none to be compared with among those from line %zu; checks "
                     "without 'equals' pair off in order",
                     of_shorter_list->node->line);
}

static bool assign_metric(struct column_table *table, struct reading *metric)
{
    struct column *outputs = table->command->outputs;
    const char *name = "";
    const struct node named = {.kind = NODE_SCALAR,
                               .text = metric->key,
                               .source = metric->node->source,
                               .line = metric->node->line};
    if (!node_file_name(&named, "a metric's name", &name, table->error))
        return false;
    metric->column = column_find(name, outputs, table->count);
    if (column_name_is_reserved(name) || is_parameter(table, name) ||
        (metric->column >= 0 && !column_is_metric(&outputs[metric->column])))
        return NODE_FAIL(metric->node, table->error,
                         "a metric cannot be called '%s': that is a column", name);
    const struct column added = {.name = name, .role = ROLE_FACT, .type = SPEEDUP_REAL, .unit = ""};
    if (metric->column < 0 && !add_column(table, metric, added, &metric->column))
        return false;
    struct column *column = &outputs[metric->column];
    if ((metric->unit && *column->unit && strcmp(metric->unit, column->unit) != 0) ||
        (metric->better && column->better && metric->better != column->better))
        return NODE_FAIL(metric->node, table->error,
                         "%s has another 'unit' or 'better' in another implementation", name);
    column->unit = metric->unit ? metric->unit : column->unit;
    column->better = metric->better ? metric->better : column->better;
    return true;
}

/* After all others, and only as far as there is room. */
static bool add_unit_column(struct column_table *table, struct reading *metric)
{
    const char *name =
        arena_format(&table->config->arena, table->error, "%s" METRIC_PRINTED_UNIT, metric->key);
    if (!name)
        return false;
    const struct column *outputs = table->command->outputs;
    const int found = column_find(name, outputs, table->count);
    if (found >= 0 || table->count == SPEEDUP_MAX_COLUMNS || is_parameter(table, name)) {
        metric->companion = found >= 0 && outputs[found].role == ROLE_UNIT ? found : -1;
        return true;
    }
    const struct column added = {.name = name, .role = ROLE_UNIT, .type = SPEEDUP_TEXT, .unit = ""};
    return add_column(table, metric, added, &metric->companion);
}

bool result_columns_assign(struct config *config, struct command *command,
                           struct speedup_error *error)
{
    struct column_table table = {.config = config, .command = command, .error = error};
    bool ok = true;
    for (size_t i = 0; ok && i < MOST_CHECKS; i++)
        ok = assign_check(&table, true, i);
    for (size_t i = 0; ok && i < MOST_CHECKS; i++)
        ok = assign_check(&table, false, i);
    const struct node *tolerance = node_find(&config->root, "tolerance");
    if (ok && tolerance && table.check_count == 0)
        return NODE_FAIL(tolerance, error, "tolerance needs a 'check' to compare");

    for (size_t i = 0; i < command->workload.implementation_count; i++) {
        struct readings *readings = &command->programs[i].readings;
        for (size_t j = 0; ok && j < readings->count; j++)
            ok = readings->items[j].kind != READING_METRIC ||
                 assign_metric(&table, &readings->items[j]);
    }
    for (size_t i = 0; i < command->workload.implementation_count; i++) {
        struct readings *readings = &command->programs[i].readings;
        for (struct reading *each = readings->items; ok && each < readings->items + readings->count;
             each++)
            ok = each->kind != READING_METRIC || *command->outputs[each->column].unit ||
                 add_unit_column(&table, each);
    }
    command->output_count = table.count;
    return ok;
}
