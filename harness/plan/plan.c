#include "plan/plan.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/number.h"
#include "results/sample_row.h"

#include <stdlib.h>
#include <string.h>

bool shard_parse(const char *text, struct shard *shard, struct speedup_error *error)
{
    char copy[48];
    char *slash = snprintf(copy, sizeof copy, "%s", text) < (int)sizeof copy ? strchr(copy, '/')
                                                                             : NULL;
    uint64_t index = 0;
    uint64_t count = 0;
    if (slash)
        *slash = '\0';
    if (!slash || !number_parse_unsigned(copy, &index) ||
        !number_parse_unsigned(slash + 1, &count) || index >= count || count > MAX_CASES)
        return SPEEDUP_FAIL(error, "a shard is I/N with I from 0 to N - 1, not '%.60s'", text);
    *shard = (struct shard){index, count};
    return true;
}

static uint64_t hash_problem(const struct experiment *experiment,
                             const struct planned_problem *problem, struct buffer *cells)
{
    buffer_truncate(cells, 0);
    for (size_t p = 0; p < experiment->parameter_count; p++) {
        value_format(experiment->parameters[p].type, &problem->cases[0].recorded[p], cells);
        buffer_add_char(cells, '\n');
    }
    return hash_bytes(cells->data, cells->length);
}

/* Two spellings of one problem would be measured twice and reported as one. */
static bool refuse_repeat(const struct experiment *experiment, const struct machine *machine,
                          size_t index, struct speedup_error *error)
{
    struct planned_problem problem;
    struct buffer name = {0};
    if (problem_plan(experiment, machine, index, &problem, error)) {
        problem_name(experiment, &problem, &name);
        speedup_set_error(error, NULL, false, "the sweep holds the problem %s twice",
                          buffer_text(&name));
        node_blame(node_find(&experiment->config.root, "params"), error);
    }
    buffer_free(&name);
    problem_free(&problem);
    return false;
}

bool plan_survey(struct planned_experiment *planned, const struct machine *machine,
                 struct speedup_error *error)
{
    struct experiment *experiment = &planned->experiment;
    struct arena *arena = &experiment->config.arena;
    const size_t count = experiment->problem_count;
    uint64_t *hashes = arena_array(arena, count, sizeof *hashes, error);
    planned->sizes = arena_array(arena, count, sizeof *planned->sizes, error);
    struct buffer cells = {0};

    bool ok = hashes && planned->sizes;
    for (size_t index = 0; ok && index < count; index++) {
        struct planned_problem problem;
        ok = problem_plan(experiment, machine, index, &problem, error);
        if (ok) {
            hashes[index] = hash_problem(experiment, &problem, &cells);
            planned->sizes[index] = (struct problem_size){problem.steps, problem.work_per_step, 0};
            for (size_t i = 0; i < problem.measured_count; i++)
                planned->sizes[index].runnable_cases += !problem.cases[i].skip_reason;
        }
        problem_free(&problem);
    }
    size_t repeat = 0;
    ok = ok && buffer_check(&cells, error) && hash_find_repeat(hashes, count, &repeat, error);
    buffer_free(&cells);
    return ok && (repeat == SIZE_MAX || refuse_repeat(experiment, machine, repeat, error));
}

static bool require_new_name(const struct plan *plan, size_t index, struct speedup_error *error)
{
    const struct config *config = &plan->experiments[index].experiment.config;
    const struct node *name = node_find(&config->root, "name");
    for (size_t i = 0; i < index; i++) {
        const struct config *earlier = &plan->experiments[i].experiment.config;
        if (strcmp(earlier->name, config->name) == 0)
            return NODE_FAIL(name ? name : &config->root, error,
                             "the name '%s' is also that of %s; each experiment needs its own",
                             config->name, earlier->root.source);
    }
    return true;
}

bool plan_build(struct plan *plan, const char *const *paths, size_t count,
                const struct config_overrides *overrides,
                const struct speedup_workload *const *builtins, struct speedup_error *error)
{
    plan->experiments = calloc(count, sizeof *plan->experiments);
    if (!plan->experiments)
        return FAIL_NO_MEMORY(error);
    plan->count = count;

    /* The configs come first, since their mistakes can be told without waiting for the GPU. */
    for (size_t i = 0; i < count; i++) {
        struct experiment *experiment = &plan->experiments[i].experiment;
        if (!config_load(paths[i], overrides, &experiment->config, error) ||
            !experiment_build(experiment, builtins, error) || !require_new_name(plan, i, error))
            return false;
    }
    bool ok = machine_read(&plan->machine, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = plan_survey(&plan->experiments[i], &plan->machine, error);
    return ok;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        experiment_free(&plan->experiments[i].experiment);
    free(plan->experiments);
    plan->experiments = NULL;
    plan->count = 0;
}
