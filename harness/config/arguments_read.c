/* The keys of a kernel's arguments. */
#include "config/config.h"

#include <math.h>

#define LARGEST_ALLOWANCE 1e300

static const struct key keys[] = {
    {KEY(argument_config, type, KEY_CHOICE), .is_required = true, .choices = element_names},
    {KEY(argument_config, count, KEY_SCALAR)},
    {KEY(argument_config, value, KEY_SCALAR)},
    {KEY(argument_config, fill, KEY_NODE)},
    {KEY(argument_config, below, KEY_SCALAR)},
    {KEY(argument_config, output, KEY_BOOLEAN)},
    {KEY(argument_config, tolerance, KEY_REAL), .minimum = 0, LARGEST_ALLOWANCE},
    {KEY(argument_config, absolute, KEY_REAL), .minimum = 0, LARGEST_ALLOWANCE},
};

struct file_fill {
    const struct node *file;
};

static const struct key file_keys[] = {{KEY(file_fill, file, KEY_SCALAR), .is_required = true}};

static bool read_fill(struct argument_config *argument, struct speedup_error *error)
{
    const struct node *node = argument->fill;
    struct file_fill map = {0};
    if (!node)
        return true;
    if (node->kind == NODE_LIST)
        return NODE_FAIL(node, error, "fill must be random, index, a number or {file: PATH}");
    if (node->kind == NODE_MAP) {
        const bool ok = keys_read(node, "fill", NAME_TABLE(file_keys), &map, error);
        argument->fill_kind = FILL_FILE;
        argument->fill = map.file;
        return ok;
    }
    argument->fill_kind = strcmp(node->text, "random") == 0  ? FILL_RANDOM
                          : strcmp(node->text, "index") == 0 ? FILL_INDEX
                                                             : FILL_NUMBER;
    return true;
}

static bool read_argument(const struct node *entry, struct argument_config *argument,
                          struct speedup_error *error)
{
    const char *name = entry->key;
    *argument = (struct argument_config){entry, .tolerance = NAN, .absolute = NAN};
    if (!*name || strlen(name) > LONGEST_ARGUMENT_NAME)
        return NODE_FAIL(entry, error, "an argument needs a name of 1 to %d characters",
                         LONGEST_ARGUMENT_NAME);
    if (!keys_read(entry, name, NAME_TABLE(keys), argument, error) || !read_fill(argument, error))
        return false;
    if (!argument->count == !argument->value)
        return NODE_FAIL(entry, error, "%s needs either a count, as an array, or a value", name);
    if (argument->value && (argument->fill || argument->output))
        return NODE_FAIL(entry, error,
                         "%s has a value, so it can have no fill and be no output; for that, make "
                         "it an array with 'count: 1'",
                         name);
    if (argument->below && argument->fill_kind != FILL_RANDOM)
        return NODE_FAIL(argument->below, error, "below needs 'fill: random'");
    return argument->output || (isnan(argument->tolerance) && isnan(argument->absolute)) ||
           NODE_FAIL(entry, error, "%s is not compared, as it lacks 'output: true'", name);
}

/* The top-level keys are for the reals, and reach whole numbers only if no output is real. */
static bool inherit_allowance(struct config *config, struct speedup_error *error)
{
    struct argument_config *end = config->arguments + config->argument_count;
    double tolerance = NAN;
    double absolute = NAN;
    bool has_reals = false;
    if (!node_real(config->tolerance, "tolerance", 0, LARGEST_ALLOWANCE, &tolerance, error) ||
        !node_real(config->absolute, "absolute", 0, LARGEST_ALLOWANCE, &absolute, error))
        return false;
    for (const struct argument_config *each = config->arguments; each < end; each++)
        has_reals |= each->output && element_rows[each->type].is_real;
    for (struct argument_config *each = config->arguments; each < end; each++) {
        if (element_rows[each->type].is_real != has_reals)
            continue;
        each->tolerance = isnan(each->tolerance) ? tolerance : each->tolerance;
        each->absolute = isnan(each->absolute) ? absolute : each->absolute;
    }
    return true;
}

bool arguments_read(struct config *config, struct speedup_error *error)
{
    const struct node *map = config->arguments_node;
    if (!map)
        return NODE_FAIL(&config->root, error,
                         "workload: kernel needs arguments, such as 'c: {type: float, count: n, "
                         "output: true}'");
    if (map->count > MAX_ARGUMENTS)
        return NODE_FAIL(map, error, "there are more arguments than the limit of %d",
                         MAX_ARGUMENTS);
    config->arguments = arena_array(&config->arena, map->count, sizeof *config->arguments, error);
    if (!config->arguments)
        return false;
    bool has_output = false;
    for (size_t i = 0; i < map->count; i++, config->argument_count++) {
        if (!read_argument(&map->items[i], &config->arguments[i], error))
            return false;
        has_output |= config->arguments[i].output;
    }
    return (has_output ||
            NODE_FAIL(map, error,
                      "no argument has 'output: true', so a wrong kernel could not be told from a "
                      "right one")) &&
           inherit_allowance(config, error);
}
