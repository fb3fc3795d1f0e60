#include "runner/command/parameters.h"

#include "base/name.h"
#include "config/range.h"
#include "model/schema.h"

#include <math.h>
#include <string.h>

static enum speedup_type type_of(const struct node *item)
{
    int64_t integer = 0;
    double real = 0;
    struct range range;
    if (item->kind != NODE_SCALAR || item->is_quoted)
        return SPEEDUP_TEXT;
    if (range_parse(item->text, &range))
        return range.first == floor(range.first) && range.step == floor(range.step)
                   ? SPEEDUP_INTEGER
                   : SPEEDUP_REAL;
    if (number_parse_integer(item->text, &integer))
        return SPEEDUP_INTEGER;
    /* Digits beyond 64 bits are an identifier, which a double would round. */
    const bool is_real = strpbrk(item->text, ".eE") && number_parse_real(item->text, &real);
    return is_real ? SPEEDUP_REAL : SPEEDUP_TEXT;
}

static bool read_parameter(const struct node *entry, struct speedup_parameter *parameter,
                           struct speedup_error *error)
{
    const char *name = entry->key;
    if (column_name_is_reserved(name) || strcmp(name, COMMAND_CHECK_COLUMN) == 0)
        return NODE_FAIL(entry, error, "a parameter cannot be called '%s': that is a column", name);
    if (!*name || strpbrk(name, "{}\n\r"))
        return NODE_FAIL(entry, error, "a parameter cannot be called '%s'", name);

    *parameter = (struct speedup_parameter){
        .name = name,
        .type = SPEEDUP_INTEGER,
        .role = parameter_is_always_tuning(name) ? SPEEDUP_TUNING : SPEEDUP_PROBLEM,
    };
    for (size_t i = 0; i < node_length(entry); i++) {
        const struct node *item = node_item(entry, i);
        if (item->kind == NODE_NULL)
            return NODE_FAIL(item, error, "%s has no value; write \"\" for an empty one", name);
        /* Each type can hold those before it. */
        const enum speedup_type type = type_of(item);
        parameter->type = type > parameter->type ? type : parameter->type;
    }
    return true;
}

bool command_add_parameter(const struct node *entry, struct speedup_workload *workload,
                           struct speedup_parameter *parameters, struct speedup_error *error)
{
    if (workload->parameter_count == SPEEDUP_MAX_PARAMETERS - 1)
        return NODE_FAIL(entry, error, "there are more parameters than the limit of %d",
                         SPEEDUP_MAX_PARAMETERS - 1);
    return read_parameter(entry, &parameters[workload->parameter_count++], error);
}

static bool read_tuning(const struct node *tuning, const struct speedup_workload *workload,
                        struct speedup_parameter *parameters, struct speedup_error *error)
{
    struct placeholders known;
    command_placeholders(workload, &known);
    for (size_t i = 0; i < node_length(tuning); i++) {
        const struct node *item = node_item(tuning, i);
        const char *name = "";
        size_t position = 0;
        if (!node_text(item, "a tuning parameter", &name, error))
            return false;
        if (!name_require("parameter", name, known.names, workload->parameter_count + 1, &position,
                          error))
            return NODE_BLAME(item, error);
        if (position < workload->parameter_count)
            parameters[position].role = SPEEDUP_TUNING;
    }
    return true;
}

/* As tuning parameters, so that each program lists those that it names. The plan settles their
 * roles and types. */
static bool add_derived(const struct config *config, struct speedup_workload *workload,
                        struct speedup_parameter *parameters, struct speedup_error *error)
{
    for (size_t i = 0; config->derived && i < config->derived->count; i++) {
        const struct node *entry = &config->derived->items[i];
        if (strcmp(entry->key, threads_parameter.name) == 0 ||
            node_find(node_find(&config->root, "params"), entry->key))
            continue;
        if (!command_add_parameter(entry, workload, parameters, error))
            return false;
        parameters[workload->parameter_count - 1].role = SPEEDUP_TUNING;
    }
    return true;
}

bool command_read_parameters(struct config *config, struct speedup_workload *workload,
                             struct speedup_error *error)
{
    const struct node *params = node_find(&config->root, "params");
    struct speedup_parameter *parameters =
        arena_array(&config->arena, SPEEDUP_MAX_PARAMETERS, sizeof *parameters, error);
    if (!parameters)
        return false;
    workload->parameters = parameters;
    for (size_t i = 0; params && i < params->count; i++) {
        const struct node *entry = &params->items[i];
        if (strcmp(entry->key, threads_parameter.name) != 0 &&
            !command_add_parameter(entry, workload, parameters, error))
            return false;
    }
    return add_derived(config, workload, parameters, error) &&
           read_tuning(node_find(&config->root, "tuning"), workload, parameters, error);
}

void command_placeholders(const struct speedup_workload *workload,
                          struct placeholders *placeholders)
{
    *placeholders = (struct placeholders){0};
    for (size_t i = 0; i < workload->parameter_count; i++)
        placeholders->names[placeholders->count++] = workload->parameters[i].name;
    placeholders->names[placeholders->count++] = threads_parameter.name;
    placeholders->names[placeholders->count++] = "seed";
    placeholders->names[placeholders->count++] = "scratch";
}
