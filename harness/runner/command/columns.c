/* The columns that checks and metrics fill. The programs share them: their checks pair off in
 * order, and their metrics by name. */
#include "runner/command/command.h"

#include <string.h>

struct column_table {
    struct runner *runner;
    struct command *command;
    size_t check_count;
    struct speedup_error *error;
};

static bool is_parameter(const struct config *config, const char *name)
{
    return node_find(config->params, name) || node_find(config->derived, name) ||
           strcmp(name, threads_parameter.name) == 0;
}

static bool is_users_name(const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->program_count; i++)
        if (node_find(config->programs[i].metrics, name))
            return true;
    return node_find(config->shared.metrics, name) || is_parameter(config, name);
}

/* Adds a column of text, and gives its position. A NULL name is a failure to make one. */
static bool add_column(struct column_table *table, const struct extractor *extractor,
                       const char *name, enum column_role role, int *position)
{
    struct runner *runner = table->runner;
    if (!name)
        return false;
    if (runner->output_count == SPEEDUP_MAX_COLUMNS)
        return NODE_FAIL(extractor->node, table->error,
                         "there are more checks and metrics than the limit of %d",
                         SPEEDUP_MAX_COLUMNS);
    *position = (int)runner->output_count++;
    runner->outputs[*position] =
        (struct column){.name = name, .role = role, .type = SPEEDUP_TEXT, .unit = ""};
    return true;
}

/* The name of one of our columns, which also gets the prefix if the config has taken it. */
static const char *name_column(const struct column_table *table, const char *stem,
                               const char *suffix, bool needs_prefix)
{
    struct config *config = table->runner->config;
    const char *name = arena_format(&config->arena, table->error, OWN_PREFIX "%s%s", stem, suffix);
    if (!name || needs_prefix || is_users_name(config, name + strlen(OWN_PREFIX)))
        return name;
    return name + strlen(OWN_PREFIX);
}

/* check, check_2 and so on; speedup.check where a parameter or a metric has that name. */
static const char *name_check(const struct column_table *table, const char *suffix)
{
    char plain[32] = "check";
    if (table->check_count > 1)
        (void)snprintf(plain, sizeof plain, "check_%zu", table->check_count);
    return name_column(table, plain, suffix, is_users_name(table->runner->config, plain));
}

/* A program's check at a position among those with, or those without, `equals`; or NULL. */
static struct extractor *find_check(struct program *program, bool is_compared, size_t position)
{
    for (size_t i = 0; i < program->extractors.count; i++) {
        struct extractor *check = &program->extractors.items[i];
        if (check->kind == EXTRACT_CHECK && extractor_is_compared(check) == is_compared &&
            position-- == 0)
            return check;
    }
    return NULL;
}

static bool is_exact(const struct extractor *check)
{
    return allowance_is_exact(check->tolerance, check->absolute);
}

/* A whole file is stored as its root mean square if it has a tolerance, and else as a digest. */
static bool is_stored_as_number(const struct extractor *check)
{
    return extractor_is_compared(check) &&
           (extractor_is_whole(check) ? !is_exact(check) : check->is_numeric);
}

static bool add_check_columns(struct column_table *table, struct extractor *check)
{
    table->check_count++;
    const enum column_role role = extractor_is_compared(check) ? ROLE_RESULT : ROLE_FACT;
    if (!add_column(table, check, name_check(table, ""), role, &check->column))
        return false;
    if (extractor_is_whole(check) || !is_stored_as_number(check) || !is_exact(check))
        return true;
    if (!add_column(table, check, name_check(table, CHECK_EXACT), role, &check->companion))
        return false;
    table->runner->outputs[check->companion].is_spelling = true;
    return true;
}

static bool share_column(struct column_table *table, const struct extractor *first,
                         struct extractor *check)
{
    if (extractor_is_compared(check) &&
        (extractor_is_whole(check) != extractor_is_whole(first) ||
         (!extractor_is_whole(check) && check->is_numeric != first->is_numeric)))
        return NODE_FAIL(check->node, table->error,
                         "this check is compared with the one on line %zu, so both must be texts, "
                         "numbers with a tolerance, whole files or 'take: all'",
                         first->node->line);
    struct column *column = &table->runner->outputs[first->column];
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
static bool add_digest_column(struct column_table *table, const struct extractor *first,
                              size_t position)
{
    int column = -1;
    if (!add_column(table, first, name_check(table, CHECK_DIGEST), ROLE_FACT, &column))
        return false;
    for (size_t i = 0; i < table->command->program_count; i++) {
        struct extractor *check = find_check(&table->command->programs[i], true, position);
        if (check)
            check->companion = column;
    }
    return true;
}

static bool assign_check(struct column_table *table, bool is_compared, size_t position)
{
    struct extractor *first = NULL;
    const struct extractor *of_shorter_list = NULL;
    for (size_t i = 0; i < table->command->program_count; i++) {
        struct program *program = &table->command->programs[i];
        struct extractor *check = find_check(program, is_compared, position);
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
    if (first && extractor_is_whole(first) &&
        table->runner->outputs[first->column].type == SPEEDUP_REAL &&
        !add_digest_column(table, first, position))
        return false;
    return !is_compared || !first || !of_shorter_list ||
           NODE_FAIL(first->node, table->error,
                     "this check has none to be compared with among those from line %zu; checks "
                     "without 'equals' pair off in order",
                     of_shorter_list->node->line);
}

static bool assign_metric(struct column_table *table, struct extractor *metric)
{
    struct runner *runner = table->runner;
    const char *name = "";
    struct node named = *metric->node;
    named.kind = NODE_SCALAR;
    named.text = metric->name;
    if (!node_file_name(&named, "a metric's name", &name, table->error))
        return false;
    if (column_name_is_reserved(name) || is_parameter(runner->config, name))
        return NODE_FAIL(metric->node, table->error,
                         "a metric cannot be called '%s': that is a column", name);
    metric->column = column_find(name, runner->outputs, runner->output_count);
    if (metric->column < 0 && !add_column(table, metric, name, ROLE_FACT, &metric->column))
        return false;
    struct column *column = &runner->outputs[metric->column];
    column->type = SPEEDUP_REAL;
    if ((metric->unit && *column->unit && strcmp(metric->unit, column->unit) != 0) ||
        (metric->better && column->better && metric->better != column->better))
        return NODE_FAIL(metric->node, table->error,
                         "%s has another 'unit' or 'better' in another implementation", name);
    column->unit = metric->unit ? metric->unit : column->unit;
    column->better = metric->better ? metric->better : column->better;
    return true;
}

/* Any program may have given the metric's unit. If none has, a companion column holds the unit as
 * it is printed, as far as there is room. */
static bool settle_unit(struct column_table *table, struct extractor *metric)
{
    struct runner *runner = table->runner;
    const char *unit = runner->outputs[metric->column].unit;
    metric->unit = *unit ? unit : NULL;
    if (metric->unit)
        return true;
    const char *name = name_column(table, metric->name, METRIC_PRINTED_UNIT, false);
    if (!name)
        return false;
    metric->companion = column_find(name, runner->outputs, runner->output_count);
    return metric->companion >= 0 || runner->output_count == SPEEDUP_MAX_COLUMNS ||
           add_column(table, metric, name, ROLE_UNIT, &metric->companion);
}

static bool for_each_metric(struct column_table *table,
                            bool (*visit)(struct column_table *, struct extractor *))
{
    for (size_t i = 0; i < table->command->program_count; i++) {
        struct extractors *list = &table->command->programs[i].extractors;
        for (size_t j = 0; j < list->count; j++)
            if (list->items[j].kind == EXTRACT_METRIC && !visit(table, &list->items[j]))
                return false;
    }
    return true;
}

bool command_assign_columns(struct runner *runner, struct speedup_error *error)
{
    struct column_table table = {runner, runner->state, .error = error};
    bool ok = true;
    for (size_t i = 0; ok && i < MOST_CHECKS; i++)
        ok = assign_check(&table, true, i);
    for (size_t i = 0; ok && i < MOST_CHECKS; i++)
        ok = assign_check(&table, false, i);
    if (ok && runner->config->tolerance && table.check_count == 0)
        return NODE_FAIL(runner->config->tolerance, error, "tolerance needs a 'check' to compare");
    return ok && for_each_metric(&table, assign_metric) && for_each_metric(&table, settle_unit);
}
