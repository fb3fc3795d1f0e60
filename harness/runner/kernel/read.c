/* From a config to the table of its kernels: their sources, expressions and builds. */
#include "runner/kernel/kernel.h"

#include "base/error.h"
#include "runner/build/builder.h"

/* The table calls every derived parameter tuning. One that follows from the problem alone must not
 * become a macro, and in weak scaling none may. */
static parameter_set find_tuning(const struct runner *runner)
{
    const struct kernels *kernels = runner->state;
    const struct placeholders *names = &kernels->names;
    parameter_set tuning = workload_table_tuning(&kernels->table);
    for (size_t p = 0; p < names->threads; p++) {
        const struct node *formula = node_find(runner->config->derived, names->names[p]);
        bool follows = expression_mentions(formula, names->names[names->threads]);
        for (size_t q = 0; q < p; q++)
            follows |=
                parameter_set_has(tuning, q) && expression_mentions(formula, names->names[q]);
        if (formula && (!follows || runner->config->is_weak))
            tuning &= ~parameter_bit(p);
    }
    return tuning;
}

/* Adds what the expression names to *named. The node may be NULL. */
static bool compile(struct kernels *kernels, const struct node *node, const char *key,
                    struct expression *expression, parameter_set *named,
                    struct speedup_error *error)
{
    if (node && !expression_compile(&kernels->evaluator, node, key, expression, error))
        return false;
    *named |= expression->names;
    return true;
}

static bool read_argument(struct runner *runner, size_t index, parameter_set *named,
                          struct speedup_error *error)
{
    struct kernels *kernels = runner->state;
    const struct argument_config *argument = &runner->config->arguments[index];
    struct argument_expressions *own = &kernels->arguments[index];
    const bool has_number = argument->fill_kind == FILL_NUMBER;
    if (!compile(kernels, argument->count, "count", &own->count, named, error) ||
        !compile(kernels, argument->below, "below", &own->below, named, error))
        return false;
    if (!compile(kernels, has_number ? argument->fill : argument->value,
                 has_number ? "fill" : "value", &own->value, named, error)) {
        error_append(error, "%s",
                     has_number ? "; a fill is random, index, a number or {file: PATH}" : "");
        return false;
    }
    if (argument->fill_kind == FILL_FILE) {
        struct placeholders names = kernels->names;
        if (!placeholders_expand(&names, argument->fill, &runner->scratch, error))
            return false;
        *named |= names.used;
    }
    const parameter_set varying = own->count.names & kernels->tuning;
    return !argument->output || !varying ||
           NODE_FAIL(argument->count, error,
                     "an output is compared between cases, so its count cannot depend on the "
                     "tuning parameter %s",
                     kernels->names.names[__builtin_ctz(varying)]);
}

static bool read_extents(struct kernels *kernels, const struct kernel *kernel,
                         const struct node *list, const char *key, struct expression *extents,
                         parameter_set *named, struct speedup_error *error)
{
    if (node_length(list) == 0 || node_length(list) > SHAPE_DIMENSIONS)
        return NODE_FAIL(list ? list : kernel->config->node, error,
                         "%s needs '%s' with one to three sizes, as in 'grid: [n // 256], block: "
                         "[256]'",
                         kernel->config->name, key);
    for (size_t i = 0; i < node_length(list); i++)
        if (!compile(kernels, node_item(list, i), key, &extents[i], named, error))
            return false;
    return !parameter_set_has(*named, kernels->names.threads) ||
           NODE_FAIL(list, error,
                     "threads counts the CPU's threads; give those of a block another name");
}

/* Refuses the keys that the kernel's target has no use for, and a source of another target. */
static bool check_keys(const struct kernel *kernel, struct speedup_error *error)
{
    const struct program_config *program = kernel->config;
    const struct target *own = target_of_source(program->source->text);
    const bool is_device = target_is_device(kernel->target);
    if (own && own != kernel->target)
        return NODE_FAIL(program->node, error,
                         "%.200s needs an implementation that is called %s or %s/NAME",
                         program->source->text, own->backend, own->backend);
    const struct node *const unused[] = {
        is_device ? program->compiler : NULL,
        kernel->target == &opencl_target ? NULL : program->device,
        is_device ? NULL : program->grid,
        is_device ? NULL : program->block,
        is_device ? NULL : program->shared_bytes,
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(unused); i++)
        if (unused[i])
            return NODE_FAIL(unused[i], error, "%s runs %s%s, which takes no '%s'", program->name,
                             is_device ? "through " : "on the CPU",
                             is_device ? kernel->target->backend : "", unused[i]->key);
    const char *text = NULL;
    for (size_t i = 0; i < node_length(program->flags); i++)
        if (!node_text(node_item(program->flags, i), "a flag", &text, error))
            return false;
    return true;
}

static bool add_word(struct arena *arena, struct node *step, const struct node *place,
                     const char *text, struct speedup_error *error)
{
    const struct node word = node_scalar(place, NULL, text);
    return text && node_append(arena, step, &word, error);
}

/* The builder tells builds apart by their steps, and records them. These read like a command. */
static const struct node *describe_build(struct runner *runner, const struct kernel *kernel,
                                         struct speedup_error *error)
{
    const struct placeholders *names = &((const struct kernels *)runner->state)->names;
    const struct program_config *program = kernel->config;
    const struct node *place = program->node;
    struct arena *arena = &runner->config->arena;
    struct node *steps = node_list(arena, place, 1, error);
    if (!steps)
        return NULL;
    struct node *step = steps->items;
    *step = (struct node){NODE_LIST, .source = place->source, .line = place->line};
    bool ok = program->compiler
                  ? add_word(arena, step, program->compiler, program->compiler->text, error)
                  : add_word(arena, step, place, kernel->target->compiler, error);
    for (size_t i = 0; ok && i < node_length(program->flags); i++)
        ok = node_append(arena, step, node_item(program->flags, i), error);
    for (size_t p = 0; ok && p < names->threads; p++)
        ok = !parameter_set_has(kernel->macros, p) ||
             (add_word(arena, step, place, "-D", error) &&
              add_word(arena, step, place,
                       arena_format(arena, error, "%s={%s}", names->names[p], names->names[p]),
                       error));
    if (program->device)
        ok = ok && add_word(arena, step, place, "--device", error) &&
             add_word(arena, step, program->device, program->device->text, error);
    ok = ok && add_word(arena, step, place, "--entry", error) &&
         add_word(arena, step, program->function, program->function->text, error) &&
         add_word(arena, step, program->source, program->source->text, error) &&
         add_word(arena, step, place, "-o", error) &&
         add_word(arena, step, place, "{build}", error);
    return ok ? steps : NULL;
}

/* A parameter that is passed as the argument of its name would turn that name into a number. */
static bool find_macros(struct runner *runner, struct kernel *kernel, struct speedup_error *error)
{
    const struct kernels *kernels = runner->state;
    const struct placeholders *names = &kernels->names;
    if (!source_read(runner, kernel, error) ||
        !source_scan(kernel->config->function->text, names->names, names->threads, &kernel->macros,
                     &runner->scratch, &(struct words){0}, error))
        return false;
    kernel->macros &= kernels->tuning & ~parameter_bit(names->threads);
    for (size_t p = 0; p < names->threads; p++)
        if (node_find(runner->config->arguments_node, names->names[p]) ||
            names->names[p][word_length(names->names[p])])
            kernel->macros &= ~parameter_bit(p);
    return true;
}

/* `shared` has the parameters that the arguments name. */
static bool read_kernel(struct runner *runner, struct program_config *program, parameter_set shared,
                        struct speedup_error *error)
{
    struct kernels *kernels = runner->state;
    struct kernel *kernel = &kernels->items[program - runner->config->programs];
    const struct backend *backend = NULL;
    if (!implementation_backend(program->name, &backend, error))
        return NODE_BLAME(program->node, error);
    if (strlen(program->name) >= sizeof kernels->call->implementation)
        return NODE_FAIL(program->node, error, "the name of an implementation is too long");
    *kernel = (struct kernel){program, .target = target_of(backend)};
    parameter_set named = 0;
    if (!check_keys(kernel, error) ||
        (target_is_device(kernel->target) &&
         !(read_extents(kernels, kernel, program->grid, "grid", kernel->grid, &named, error) &&
           read_extents(kernels, kernel, program->block, "block", kernel->block, &named, error))) ||
        !compile(kernels, program->shared_bytes, "shared_bytes", &kernel->shared_bytes, &named,
                 error) ||
        !find_macros(runner, kernel, error))
        return false;

    struct placeholders names = placeholders_of(runner->workload, true);
    program->build = describe_build(runner, kernel, error);
    if (!program->build || !builder_try_steps(program->build, &names, &runner->scratch, error))
        return false;
    named |= shared | names.used;
    kernels->used |= named;
    /* Only a team is swept over `threads`; for the others it is 1. */
    return workload_table_add_implementation(
        &kernels->table, (struct speedup_implementation){.name = program->name},
        named & workload_table_tuning(&kernels->table) & ~parameter_bit(names.threads),
        &runner->config->arena, error);
}

bool kernels_read(struct runner *runner, struct speedup_error *error)
{
    struct config *config = runner->config;
    struct kernels *kernels = runner->state;
    runner->workload = &kernels->table.workload;
    if (!workload_table_infer(&kernels->table, config, error))
        return false;
    kernels->names = placeholders_of(runner->workload, false);
    kernels->evaluator = evaluator_over(kernels->names.names, kernels->names.threads + 1);
    kernels->tuning = find_tuning(runner);

    parameter_set shared = 0;
    bool ok = compile(kernels, config->flops, "flops", &kernels->flops, &kernels->used, error) &&
              compile(kernels, config->bytes, "bytes", &kernels->bytes, &kernels->used, error);
    for (size_t i = 0; ok && i < config->argument_count; i++)
        ok = read_argument(runner, i, &shared, error);
    for (size_t i = 0; ok && i < config->program_count; i++)
        ok = read_kernel(runner, &config->programs[i], shared, error);
    return ok && kernels_add_columns(runner, error);
}
