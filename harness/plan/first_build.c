#include "plan/first_build.h"

#include "base/error.h"
#include "base/name.h"
#include "base/terminal.h"
#include "model/schema.h"
#include "plan/extent.h"
#include "runner/build/builder.h"
#include "runner/build/recipe.h"
#include "runner/command/parameters.h"

#include <inttypes.h>

enum { MOST_FAILURES = 16, SHOWN_BYTES = 4096 };

/* The parameters as the config alone tells them: like a command's. */
struct outline {
    struct runner *runner;
    struct speedup_workload table;
    struct placeholders placeholders;
    struct value_list lists[SPEEDUP_MAX_PARAMETERS];
    struct formulas formulas;
    parameter_set swept; /* those that the build rests on */
};

static bool list_values(struct outline *outline, struct speedup_error *error)
{
    struct config *config = outline->runner->config;
    const size_t count = outline->table.parameter_count;
    for (size_t p = 0; p <= count; p++) {
        const struct speedup_parameter *parameter =
            p < count ? &outline->table.parameters[p] : &threads_parameter;
        const struct node *node = node_find(node_find(&config->root, "params"), parameter->name);
        if (parameter_set_has(outline->swept, p) &&
            !(value_list_measure(parameter, node, &outline->lists[p], error) &&
              value_list_expand(&config->arena, parameter, config->folder, &outline->lists[p],
                                error)))
            return false;
    }
    return true;
}

/* An expression that does not compile may name one of the plug-in's defaults. It is left for the
 * plan, unless the build needs it. */
static bool read_derived(struct outline *outline, struct speedup_error *error)
{
    const struct node *derived = outline->runner->config->derived;
    struct formulas *formulas = &outline->formulas;
    for (size_t i = 0; derived && i < derived->count; i++) {
        const struct node *entry = &derived->items[i];
        const size_t p = (size_t)name_find(entry->key, formulas->names, formulas->name_count);
        struct formula formula = {.parameter = p};
        if (!formulas_compile(formulas, entry, entry->key, &formula, error))
            formula = (struct formula){.needs = ~(parameter_set)0, .parameter = p};
        if (outline->placeholders.is_used[p] && formula.needs == ~(parameter_set)0) {
            error_append(error, "; what a plug-in's build rests on must be in params");
            return false;
        }
        outline->swept |= outline->placeholders.is_used[p] ? formula.needs : 0;
        formulas->derived[formulas->derived_count++] = formula;
        formulas->derived_set |= parameter_bit(p);
    }
    outline->swept &= ~formulas->derived_set;
    return true;
}

static bool read_formulas(struct outline *outline, struct speedup_error *error)
{
    struct config *config = outline->runner->config;
    struct formulas *formulas = &outline->formulas;
    const struct node *where = node_find(&config->root, "where");
    for (size_t p = 0; p <= outline->table.parameter_count; p++) {
        formulas->names[formulas->name_count++] = outline->placeholders.names[p];
        outline->swept |= outline->placeholders.is_used[p] ? parameter_bit(p) : 0;
    }
    formulas->evaluator = arena_array(&config->arena, 1, sizeof *formulas->evaluator, error);
    formulas->conditions =
        arena_array(&config->arena, node_length(where), sizeof *formulas->conditions, error);
    if (!formulas->evaluator || !formulas->conditions || !read_derived(outline, error))
        return false;
    struct speedup_error left_for_the_plan;
    for (size_t i = 0; i < node_length(where); i++)
        formulas->condition_count +=
            formulas_compile(formulas, node_item(where, i), "where",
                             &formulas->conditions[formulas->condition_count], &left_for_the_plan);
    return true;
}

static bool read_outline(struct outline *outline, struct speedup_error *error)
{
    struct config *config = outline->runner->config;
    struct placeholders *placeholders = &outline->placeholders;
    if (!command_read_parameters(config, &outline->table, error))
        return false;
    command_placeholders(&outline->table, placeholders);
    struct placeholders scanned = *placeholders;
    (void)recipe_offer_folder(&scanned, NULL);
    if (!recipe_scan(recipe_find(config, NULL), &outline->table, &scanned, error))
        return false;
    for (size_t p = 0; p < placeholders->count; p++)
        placeholders->is_used[p] =
            scanned.is_used[p] || placeholder_is_in(config->workload, placeholders->names[p]);
    const char **seed = &placeholders->values[outline->table.parameter_count + 1];
    *seed = arena_format(&config->arena, error, "%" PRIu64, config->seed);
    return *seed && read_formulas(outline, error) && list_values(outline, error);
}

/* False past the last combination. */
static bool select_values(struct outline *outline, size_t index, struct combination *combination)
{
    const size_t threads = outline->table.parameter_count;
    const struct speedup_value one = {.is_set = true, .integer = 1, .real = 1, .text = "1"};
    *combination = (struct combination){.known = outline->swept, .used = outline->swept};
    for (size_t p = threads + 1; p-- > 0;) {
        if (!parameter_set_has(outline->swept, p))
            continue;
        const struct value_list *list = &outline->lists[p];
        const struct speedup_value *value = &list->values[index % list->count];
        index /= list->count;
        value = p == threads && !value->is_set ? &one : value;
        outline->placeholders.values[p] = value->text;
        combination->values[p] =
            (struct operand){p == threads ? SPEEDUP_INTEGER : outline->table.parameters[p].type,
                             value->integer, value->real, value->text};
        combination->known &= value->is_set ? ~(parameter_set)0 : ~parameter_bit(p);
    }
    combination->used = combination->known;
    return index == 0;
}

static bool build_combination(struct outline *outline, const struct combination *combination,
                              struct speedup_error *error)
{
    struct runner *runner = outline->runner;
    for (size_t p = 0; p < outline->formulas.name_count; p++) {
        if (!parameter_set_has(outline->formulas.derived_set & combination->known, p))
            continue;
        struct buffer text = {0};
        operand_format(&combination->values[p], &text);
        outline->placeholders.values[p] = arena_take(&runner->scratch, &text, error);
        if (!outline->placeholders.values[p])
            return false;
    }
    return builder_provide_first(runner, &outline->placeholders, error);
}

/* There is no folder for its log yet. */
static bool explain_failure(const struct runner *runner, struct speedup_error *error)
{
    const struct node *recipe = recipe_find(runner->config, NULL);
    if (!runner->build)
        return NODE_FAIL(recipe, error, "where leaves no combination to build");
    const struct buffer *output = &runner->build->output;
    (void)fputs(buffer_text(output) +
                    (output->length > SHOWN_BYTES ? output->length - SHOWN_BYTES : 0),
                stderr);
    return NODE_FAIL(recipe, error, "there is no plug-in to plan with, as %s",
                     runner->build->cause);
}

static bool build_until_one_works(struct outline *outline, struct speedup_error *error)
{
    struct runner *runner = outline->runner;
    struct combination combination;
    int failures = 0;
    for (size_t index = 0; index < MAX_COMBINATIONS && failures < MOST_FAILURES &&
                           select_values(outline, index, &combination);
         index++) {
        const struct formula *rejection = NULL;
        if (!formulas_apply(&outline->formulas, &combination, &rejection, error))
            return false;
        if (rejection)
            continue;
        if (!build_combination(outline, &combination, error))
            return false;
        if (!runner->build->cause)
            return true;
        failures++;
    }
    return explain_failure(runner, error);
}

bool first_build_load(struct runner *runner, struct speedup_error *error)
{
    struct outline outline = {.runner = runner};
    bool ok = read_outline(&outline, error);
    if (ok)
        terminal_say(stderr, "%s: building the plug-in, to read its parameters",
                     runner->config->name);
    ok = ok && build_until_one_works(&outline, error) &&
         runner->operations->load(runner, &outline.placeholders, error);
    formulas_free(&outline.formulas);
    return ok;
}
