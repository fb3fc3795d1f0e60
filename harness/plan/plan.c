#include "plan/plan.h"

#include "base/catalogue.h"
#include "base/encoding.h"
#include "config/yaml_read.h"
#include "model/cell.h"

#include <math.h>
#include <string.h>

/* Two spellings of one problem would be measured twice and reported as one. */
static bool require_new_problem(const struct design *design, const struct planned_problem *problem,
                                struct catalogue *seen, struct speedup_error *error)
{
    struct buffer text = {0};
    for (size_t p = 0; p < design->parameter_count; p++) {
        value_format(design->parameters[p].type, &problem->cases[0].recorded[p], &text);
        buffer_add_char(&text, '\n');
    }
    size_t first = 0;
    bool ok = buffer_check(&text, error) &&
              catalogue_add(seen, buffer_text(&text), text.length, &first, error);
    if (ok && first != problem->index) {
        buffer_truncate(&text, 0);
        problem_name(design, problem, &text);
        ok = NODE_FAIL(node_find(&design->config.root, "params"), error,
                       "the sweep holds the problem %s twice", buffer_text(&text));
    }
    buffer_free(&text);
    return ok;
}

bool plan_survey(struct planned_experiment *planned, const struct machine *machine,
                 struct speedup_error *error)
{
    struct design *design = &planned->design;
    const size_t count = design->problem_count;
    planned->sizes = arena_array(&design->config.arena, count, sizeof *planned->sizes, error);
    struct catalogue seen = {0};

    bool ok = planned->sizes != NULL;
    for (size_t index = 0; ok && index < count; index++) {
        struct planned_problem problem;
        ok = problem_plan(design, machine, index, &problem, error) &&
             require_new_problem(design, &problem, &seen, error);
        planned->sizes[index] = (struct problem_size){problem.steps, problem.work_per_step, 0};
        for (size_t i = 0; ok && i < problem.measured_count; i++)
            planned->sizes[index].runnable_cases += !problem.cases[i].skip_reason;
        problem_free(&problem);
    }
    catalogue_free(&seen);
    return ok;
}

static bool require_new_name(const struct plan *plan, size_t index, struct speedup_error *error)
{
    const struct config *config = &plan->experiments[index]->design.config;
    const struct node *name = node_find(&config->root, "name");
    for (size_t i = 0; i < index; i++) {
        const struct config *earlier = &plan->experiments[i]->design.config;
        if (strcmp(earlier->name, config->name) == 0)
            return NODE_FAIL(name ? name : &config->root, error,
                             "the name '%s' is also that of %s:%zu; each experiment needs its own",
                             config->name, earlier->root.source, earlier->root.line);
    }
    return true;
}

static struct design *add_design(struct plan *plan, struct speedup_error *error)
{
    struct planned_experiment *planned = arena_array(&plan->arena, 1, sizeof *planned, error);
    struct planned_experiment **experiments =
        arena_grow(&plan->arena, plan->experiments, plan->count, sizeof *experiments, error);
    if (!planned || !experiments)
        return NULL;
    plan->experiments = experiments;
    experiments[plan->count++] = planned;
    return &planned->design;
}

static bool add_file(struct plan *plan, const char *path, const struct config_overrides *overrides,
                     const struct speedup_workload *const *builtins, struct speedup_error *error)
{
    struct buffer text = {0};
    bool ok = encoding_read_file(path, YAML_MAX_BYTES, &text, error);
    bool has_next = true;
    for (size_t document = 0; ok && has_next; document++) {
        struct design *design = add_design(plan, error);
        ok = design &&
             config_parse_document(buffer_text(&text), path, document, overrides, &design->config,
                                   error) &&
             design_build(design, builtins, error) &&
             require_new_name(plan, plan->count - 1, error);
        has_next = ok && design->config.has_next;
    }
    buffer_free(&text);
    return ok;
}

bool plan_build(struct plan *plan, const char *const *paths, size_t count,
                const struct config_overrides *overrides,
                const struct speedup_workload *const *builtins, struct speedup_error *error)
{
    if (!plan->shard.is_named)
        plan->shard.count = 1;

    /* The configs come first, since their mistakes can be told without waiting for the GPU. */
    for (size_t i = 0; i < count; i++)
        if (!add_file(plan, paths[i], overrides, builtins, error))
            return false;
    bool ok = plan->is_for_elsewhere ? machine_read_host("", &plan->machine, error)
                                     : machine_read(&plan->machine, error);
    if (plan->is_for_elsewhere)
        plan->machine.memory_bytes = INFINITY;
    for (size_t i = 0; ok && i < plan->count; i++) {
        plan->experiments[i]->design.runner->machine = &plan->machine;
        ok = plan_survey(plan->experiments[i], &plan->machine, error);
    }
    return ok;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        design_free(&plan->experiments[i]->design);
    arena_free(&plan->arena);
    plan->experiments = NULL;
    plan->count = 0;
}
