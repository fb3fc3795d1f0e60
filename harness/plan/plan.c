#include "plan/plan.h"

#include "base/encoding.h"
#include "base/hash_table.h"
#include "base/number.h"
#include "base/size.h"
#include "config/yaml.h"
#include "model/case_key.h"
#include "plan/private.h"
#include "plan/sampler.h"
#include "runner/build/builder.h"

#include <math.h>
#include <string.h>

struct survey {
    struct hash_table seen; /* the problems' keys */
    struct problem_size *sizes;
    size_t case_count;
};

/* Two spellings of one problem would be measured twice and reported as one. */
static bool require_new_problem(const struct design *design, const struct planned_problem *problem,
                                struct hash_table *seen, struct case_key *key,
                                struct speedup_error *error)
{
    const size_t known = seen->count;
    size_t number = 0;
    if (!case_key_of_values(&design->schema, design->problem_set, "", problem->cases[0].recorded, 0,
                            key, error) ||
        !hash_table_add(seen, key, sizeof *key, &number, error))
        return false;
    if (number == known)
        return true;
    struct buffer name = {0};
    problem_name(design, problem, &name);
    speedup_set_error(error, NULL, false, "the sweep holds the problem %s twice",
                      buffer_text(&name));
    buffer_free(&name);
    return NODE_BLAME(design->config.params, error);
}

/* Refuses a problem that nothing can run, if a lack of memory is among the reasons. */
static bool require_memory(const struct design *design, const struct planned_problem *problem,
                           struct speedup_error *error)
{
    const struct planned_case *smallest = NULL;
    for (size_t i = 0; i < problem->measured_count; i++) {
        const struct planned_case *planned = &problem->cases[i];
        if (!planned->skip_reason)
            return true;
        if (planned->lacks_memory && (!smallest || planned->host_bytes < smallest->host_bytes))
            smallest = planned;
    }
    if (!smallest)
        return true;
    struct buffer name = {0};
    problem_name(design, problem, &name);
    speedup_set_error(error, NULL, true, "no listed implementation can hold %s in memory: %s %s",
                      buffer_text(&name), smallest->implementation->entry->name,
                      smallest->skip_reason);
    buffer_free(&name);
    return design_blame(design, error);
}

/* How many cases the rounds will have for this one: a search's first case stands for all of its
 * finalists. */
static size_t cases_in_rounds(const struct design *design, const struct planned_case *planned)
{
    const struct search_settings *search = &design->config.search;
    if (!search->node)
        return 1;
    const int64_t finalists = search->finalists + (planned->implementation == design->baseline);
    return (size_t)fmin((double)finalists, planned->implementation->combinations);
}

/* Widens the type of a derived parameter to hold one of its values. */
static void widen_type(struct design *design, size_t parameter, const struct speedup_value *value)
{
    int64_t integer = 0;
    double real = 0;
    if (!value->is_set)
        return;
    enum speedup_type type = SPEEDUP_TEXT;
    /* Only a text keeps the zeros of 3.10 or 007. */
    if (number_parse_real(value->text, &real) && !number_is_padded(value->text))
        type = number_parse_integer(value->text, &integer) ? SPEEDUP_INTEGER : SPEEDUP_REAL;
    if (type > design->parameters[parameter].type)
        design->schema.parameters[parameter].type = design->parameters[parameter].type = type;
}

static bool add_problem(struct design *design, struct survey *survey,
                        const struct planned_problem *problem, struct speedup_error *error)
{
    struct problem_size *size = &survey->sizes[survey->seen.count];
    struct case_key key;
    if ((!design->config.search.node && !require_memory(design, problem, error)) ||
        !require_new_problem(design, problem, &survey->seen, &key, error))
        return false;
    survey->case_count += problem->measured_count;
    if (survey->case_count > MAX_CASES)
        return NODE_FAIL(design->config.where, error,
                         "where leaves more cases than the limit of %d", MAX_CASES);
    *size = (struct problem_size){problem->inputs->steps, problem->inputs->work_per_step,
                                  .combination = problem->index, .digest = key.digest.low};
    size_t in_rounds = 0;
    for (const struct planned_case *each = problem->cases;
         each < problem->cases + problem->measured_count; each++) {
        const size_t measured = cases_in_rounds(design, each);
        size->runnable_cases += !each->skip_reason || measured > 1 ? measured : 0;
        in_rounds += measured;
        design->most_nodes = each->nodes > design->most_nodes ? each->nodes : design->most_nodes;
        for (parameter_set left = design->untyped_set; left; left &= left - 1)
            widen_type(design, (size_t)__builtin_ctz(left), &each->recorded[__builtin_ctz(left)]);
    }
    design->cases_per_problem = larger(design->cases_per_problem, in_rounds);
    return true;
}

static bool refuse_empty(const struct design *design, struct speedup_error *error)
{
    size_t strictest = 0;
    for (size_t i = 0; i < design->formulas.condition_count; i++)
        strictest = design->left_out[i] > design->left_out[strictest] ? i : strictest;
    const struct node *node = design->formulas.conditions[strictest].expression.node;
    bool is_sampled = false;
    for (size_t i = 0; design->config.search.node && i < design->listed_count; i++)
        is_sampled |= design->listed[i]->combinations > MOST_COMBINATIONS_LISTED;
    return NODE_FAIL(node, error, "where leaves no case%s; '%.200s' rules out the most",
                     is_sampled ? " among a million combinations drawn at random" : "", node->text);
}

bool plan_survey(struct design *design, const struct machine *machine, struct speedup_error *error)
{
    struct arena *arena = &design->config.arena;
    const size_t most_problems = smaller(design->problem_count, MAX_CASES);
    struct survey survey = {.sizes =
                                arena_array(arena, most_problems, sizeof *survey.sizes, error)};
    struct case_source source = source_of(design);
    source.left_out = design->left_out =
        arena_array(arena, design->formulas.condition_count, sizeof *design->left_out, error);
    design->runner->machine = machine;
    design->cases_per_problem = 0;
    bool ok = survey.sizes && design->left_out;
    for (size_t index = 0; ok && index < design->problem_count; index++) {
        struct planned_problem problem;
        ok = problem_plan(design, machine, index, source, &problem, error) &&
             (problem.measured_count == 0 || add_problem(design, &survey, &problem, error));
        problem_free(&problem);
    }
    /* Problems are numbered again without those that have no cases, so that shards are even. */
    design->sizes = survey.sizes;
    design->problem_count = survey.seen.count;
    hash_table_free(&survey.seen);
    return ok && (design->problem_count > 0 || refuse_empty(design, error));
}

bool plan_try_compiling(const struct design *design, const struct machine *machine,
                        struct speedup_error *error)
{
    if (!design->runner->operations->compile)
        return true;
    struct repetition firsts[SPEEDUP_MAX_IMPLEMENTATIONS];
    size_t count = 0;
    struct planned_problem problem;
    bool ok = problem_plan(design, machine, 0, source_of(design), &problem, error);
    for (size_t i = 0; ok && i < problem.measured_count && count < design->listed_count; i++) {
        const struct planned_case *planned = &problem.cases[i];
        const size_t index = planned->implementation->index;
        if (planned->skip_reason || (count > 0 && firsts[count - 1].implementation == index))
            continue;
        firsts[count++] = case_plain_repetition(design, planned);
    }
    ok = ok && builder_refuse_misfits(design->runner, firsts, count, error);
    problem_free(&problem);
    return ok;
}

static bool require_new_name(const struct plan *plan, size_t index, struct speedup_error *error)
{
    const struct config *config = &plan->designs[index]->config;
    const struct node *name = config_node(config, &config->name);
    for (size_t i = 0; i < index; i++) {
        const struct config *earlier = &plan->designs[i]->config;
        if (strcmp(earlier->name, config->name) == 0)
            return NODE_FAIL(name ? name : &config->root, error,
                             "the name '%s' is also that of %s:%zu; each experiment needs its own",
                             config->name, earlier->root.source, earlier->root.line);
    }
    return true;
}

static bool add_file(struct plan *plan, const char *path, const struct plan_request *request,
                     const struct speedup_workload *const *builtins, struct speedup_error *error)
{
    struct buffer text = {0};
    if (request->text)
        buffer_add(&text, request->text);
    bool ok = request->text ? buffer_check(&text, error)
                            : encoding_read_file(path, YAML_MAX_BYTES, &text, error);
    bool has_next = true;
    for (size_t document = 0; ok && has_next; document++) {
        struct design *design = arena_array(&plan->arena, 1, sizeof *design, error);
        ok = design && ARENA_APPEND(&plan->arena, plan->designs, plan->count, design, error) &&
             design_open(design, buffer_text(&text), path, document, request->overrides,
                         request->extended, builtins, error) &&
             require_new_name(plan, plan->count - 1, error);
        has_next = ok && design->config.has_next;
    }
    buffer_free(&text);
    return ok;
}

bool plan_build(struct plan *plan, const struct plan_request *request,
                const struct speedup_workload *const *builtins, struct speedup_error *error)
{
    const enum plan_purpose purpose = request->purpose;
    *plan = (struct plan){.purpose = purpose, .shard.count = 1};
    if (request->shard && !shard_parse(request->shard, &plan->shard, error))
        return false;

    /* The configs come first, since their mistakes can be told without waiting for the GPU. */
    for (size_t i = 0; i < request->paths.count; i++)
        if (!add_file(plan, request->paths.items[i], request, builtins, error))
            return false;
    bool ok = purpose == PLAN_TO_SUBMIT ? machine_read_host("", &plan->machine, error)
                                        : machine_read(&plan->machine, error);
    if (purpose == PLAN_TO_SUBMIT)
        plan->machine.memory_bytes = INFINITY;
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = plan_survey(plan->designs[i], &plan->machine, error);
    return ok;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        design_free(plan->designs[i]);
    arena_free(&plan->arena);
    plan->count = 0;
}
