/* Lists the cases of one problem in their order, and has the workload open their inputs. */
#include "plan/problem.h"

#include "base/hash_table.h"
#include "model/case_key.h"
#include "plan/private.h"
#include "plan/sampler.h"

#include <stdlib.h>

struct planner {
    const struct design *design;
    const struct machine *machine;
    struct planned_problem *problem;
    struct case_source source;
    struct speedup_error *error;

    struct space space;    /* of the implementation whose cases are being listed */
    size_t implementation; /* its place among the listed ones */
    struct buffer cases;   /* an array of listed_case */
    size_t count;
    bool has_baseline;
    struct hash_table sizes; /* numbers the inputs in weak scaling */

    struct speedup_problem opened; /* the input whose cases are being completed */
};

/* A case to measure, with what decides its place among the others. */
struct listed_case {
    size_t input, implementation, number;
    struct planned_case planned;
};

/* Numbers the distinct sizes of weak scaling by their text, since the type of a derived size is not
 * known until all its values are. */
static bool find_input(struct planner *planner, const struct speedup_value *values, size_t *number)
{
    const struct design *design = planner->design;
    const char *cells[SPEEDUP_MAX_PARAMETERS];
    for (size_t p = 0; p < design->parameter_count; p++)
        cells[p] = values[p].is_set ? values[p].text : "";
    const struct case_key key = case_key_of_cells(&design->schema, design->size_set, "", cells, 0);
    return hash_table_add(&planner->sizes, &key, sizeof key, number, planner->error);
}

/* Lists the pick as a case, unless `where` rules it out. */
static bool list_pick(struct planner *planner, const struct pick *pick)
{
    const struct formula *rejection = NULL;
    if (!space_try(&planner->space, pick, &rejection, planner->error))
        return false;
    if (rejection)
        return true;
    if (planner->count == MAX_CASES)
        return NODE_FAIL(planner->design->config.where, planner->error,
                         "where leaves more cases than the limit of %d", MAX_CASES);
    struct listed_case listed = {.implementation = planner->implementation,
                                 .number = planner->count++};
    if (!case_describe(&listed.planned, &planner->space, &planner->problem->arena,
                       planner->error) ||
        (planner->design->size_set && !find_input(planner, listed.planned.asked, &listed.input)))
        return false;
    planner->has_baseline |= listed.planned.is_baseline;
    buffer_add_bytes(&planner->cases, &listed, sizeof listed);
    return buffer_check(&planner->cases, planner->error);
}

static bool list_implementation(struct planner *planner)
{
    const struct case_source *source = &planner->source;
    struct space *space = &planner->space;
    struct pick pick = {.implementation = planner->design->listed[planner->implementation]};
    space_open(space, planner->design, planner->machine, planner->problem->index,
               pick.implementation);
    space->left_out = source->left_out;
    bool ok = true;
    bool is_found = false;
    switch (source->kind) {
    case CASES_OF_GRID:
        do
            ok = list_pick(planner, &pick);
        while (ok && space_advance(space, space->axes, &pick));
        return ok;
    case CASES_OF_OPENINGS:
        return sampler_opening(space, &pick, &is_found, planner->error) &&
               (!is_found || list_pick(planner, &pick));
    default:
        for (size_t i = 0; ok && i < source->pick_count; i++)
            if (source->picks[i].implementation == pick.implementation)
                ok = list_pick(planner, &source->picks[i]);
        return ok;
    }
}

/* The baseline comes first in its implementation, as the other cases are checked against it. */
static int compare_listed(const void *left, const void *right)
{
    const struct listed_case *a = left;
    const struct listed_case *b = right;
    const size_t keys[][2] = {{a->input, b->input},
                              {a->implementation, b->implementation},
                              {b->planned.is_baseline, a->planned.is_baseline},
                              {a->number, b->number}};
    for (size_t i = 0; i < SPEEDUP_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* Makes the problem's arrays, with room for the cases that only check answers. */
static bool arrange(struct planner *planner)
{
    const size_t stride = 1 + planner->source.room;
    const struct design *design = planner->design;
    struct planned_problem *problem = planner->problem;
    struct speedup_error *error = planner->error;
    struct listed_case *listed = (void *)planner->cases.data;
    qsort(listed, planner->count, sizeof *listed, compare_listed);
    problem->input_count = listed[planner->count - 1].input + 1;
    problem->count = problem->measured_count = planner->count * stride;
    const size_t unlisted = design->workload->implementation_count - design->listed_count;
    problem->inputs =
        arena_array(&problem->arena, problem->input_count, sizeof *problem->inputs, error);
    problem->cases =
        arena_array(&problem->arena, problem->measured_count + problem->input_count * unlisted,
                    sizeof *problem->cases, error);
    if (!problem->inputs || !problem->cases)
        return false;
    for (size_t i = 0; i < problem->measured_count; i++) {
        const struct listed_case *own = &listed[i / stride];
        if (i % stride == 0)
            problem->cases[i] = own->planned;
        problem->cases[i].input = &problem->inputs[own->input];
    }
    return true;
}

static bool complete_case(struct planner *planner, struct planned_case *planned)
{
    return case_complete(planned, planner->design, planner->machine, &planner->opened,
                         &planner->problem->arena, planner->error);
}

/* Of the implementations that are not measured, the reference may check answers, and so may the CPU
 * ones after it. Those before it are slower and larger: a config names a later reference to keep
 * them out. */
static bool may_check_answers(const struct design *design,
                              const struct planned_implementation *implementation)
{
    return !implementation->is_listed &&
           (implementation == design->reference ||
            (implementation > design->reference && !implementation->backend->device &&
             implementation->index < design_default_count(design)));
}

/* Adds a case that only checks answers. It has the first value of each tuning parameter, whatever
 * `where` and `derived` say, and it shares the build of the first measured case. */
static bool add_checker(struct planner *planner,
                        const struct planned_implementation *implementation,
                        const struct planned_case *first)
{
    const struct design *design = planner->design;
    struct planned_case *planned = &planner->problem->cases[planner->problem->count++];
    const bool uses_threads = parameter_set_has(implementation->uses, design_threads_index(design));
    space_open(&planner->space, design, planner->machine, planner->problem->index, implementation);
    planner->space.candidate.threads = uses_threads ? planner->machine->usable_cpus : 1;
    if (!case_describe(planned, &planner->space, &planner->problem->arena, planner->error))
        return false;
    planned->input = first->input;
    for (size_t p = 0; p < design->parameter_count; p++)
        if (design->parameters[p].role == SPEEDUP_PROBLEM ||
            parameter_set_has(design->runner->built_set, p))
            planned->asked[p] = first->asked[p];
    return complete_case(planner, planned);
}

/* Copies the texts that open_problem wrote, which last only until close_problem. */
static bool keep_description(struct planner *planner, const struct planned_case *first,
                             struct problem_input *input)
{
    struct planned_problem *problem = planner->problem;
    struct speedup_problem *opened = &planner->opened;
    if (opened->steps < 0)
        return SPEEDUP_FAIL(planner->error, "%s set a negative step count",
                            planner->design->config.workload);
    for (size_t p = 0; p < planner->design->parameter_count; p++) {
        struct speedup_value *value = &opened->values[p];
        if (!value->is_set || !value->text || value->text == first->asked[p].text)
            continue;
        value->text = arena_copy(&problem->arena, value->text, planner->error);
        if (!value->text)
            return false;
    }
    *input = (struct problem_input){(size_t)(input - problem->inputs), opened->steps,
                                    opened->work_per_step};
    if (!*problem->note && *opened->note)
        problem->note = arena_copy(&problem->arena, opened->note, planner->error);
    if (!*problem->warning && *opened->warning)
        problem->warning = arena_copy(&problem->arena, opened->warning, planner->error);
    return problem->note && problem->warning;
}

/* Call close_input whatever the result. */
static bool open_input(struct planner *planner, const struct planned_case *first,
                       struct problem_input *input)
{
    const struct design *design = planner->design;
    const struct speedup_workload *workload = design->workload;
    planner->opened = (struct speedup_problem){.seed = design->config.seed, .steps = 1};
    for (size_t p = 0; p < design->parameter_count; p++)
        if (design->parameters[p].role == SPEEDUP_PROBLEM)
            planner->opened.values[p] = first->asked[p];

    if (design->runner->operations->cache)
        planner->opened.cache =
            design->runner->operations->cache(design->runner, planner->opened.values);

    return (!workload->open_problem || workload->open_problem(&planner->opened, planner->error) ||
            design_blame(design, planner->error)) &&
           keep_description(planner, first, input);
}

static void close_input(struct planner *planner)
{
    if (planner->opened.data && planner->design->workload->close_problem)
        planner->design->workload->close_problem(&planner->opened);
}

/* Completes the cases that have this input, and moves *next past them. */
static bool plan_input(struct planner *planner, struct problem_input *input,
                       struct planned_case **next)
{
    const struct design *design = planner->design;
    const struct planned_case *first = *next;
    const struct planned_case *end = planner->problem->cases + planner->problem->measured_count;
    bool ok = open_input(planner, first, input);
    for (; ok && *next < end && (*next)->input == input; ++*next)
        ok = planned_case_is_empty(*next) || complete_case(planner, *next);
    for (size_t i = 0; ok && i < design->workload->implementation_count; i++)
        if (!planner->source.omits_checkers &&
            may_check_answers(design, &design->implementations[i]))
            ok = add_checker(planner, &design->implementations[i], first);
    close_input(planner);
    return ok;
}

bool problem_plan(const struct design *design, const struct machine *machine, size_t index,
                  struct case_source source, struct planned_problem *problem,
                  struct speedup_error *error)
{
    *problem = (struct planned_problem){.index = index, .note = "", .warning = ""};
    struct planner planner = {design, machine, problem, source, .error = error};
    bool ok = true;
    for (; ok && planner.implementation < design->listed_count; planner.implementation++)
        ok = list_implementation(&planner);
    ok = ok && (planner.count == 0 || arrange(&planner));
    buffer_free(&planner.cases);
    hash_table_free(&planner.sizes);

    struct planned_case *next = problem->cases;
    for (size_t i = 0; ok && i < problem->input_count; i++)
        ok = plan_input(&planner, &problem->inputs[i], &next);
    if (ok && !planner.has_baseline)
        problem->warning = arena_format(
            &problem->arena, error,
            "%s%s`where` leaves out the baseline of some problems, so their cases have no speedup",
            problem->warning, *problem->warning ? "; and " : "");
    return ok && problem->warning;
}

bool problem_add_case(const struct design *design, const struct machine *machine,
                      struct planned_problem *problem, size_t place, const struct pick *pick,
                      struct speedup_error *error)
{
    struct planner planner = {design, machine, problem, .error = error};
    struct planned_case *planned = &problem->cases[place];
    const struct formula *rejection = NULL;
    space_open(&planner.space, design, machine, problem->index, pick->implementation);
    const bool ok = space_try(&planner.space, pick, &rejection, error) &&
                    case_describe(planned, &planner.space, &problem->arena, error) &&
                    open_input(&planner, planned, problem->inputs) &&
                    complete_case(&planner, planned);
    planned->input = problem->inputs;
    close_input(&planner);
    return ok;
}
