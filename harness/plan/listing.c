#include "plan/listing.h"

#include <stdlib.h>

struct listing {
    struct planner *planner;
    size_t implementation; /* the place of the one in hand, among those listed */
    struct buffer cases;   /* until they are all known */
    size_t count;
    struct hash_table sizes;
};

/* A case to measure, with what decides its place among the others. */
struct listed_case {
    size_t input, implementation, number;
    struct planned_case planned;
};

static bool number_size(struct listing *listing, const struct speedup_value *values, size_t *number)
{
    const struct planner *planner = listing->planner;
    struct buffer key = {0};
    for (size_t p = 0; p < planner->design->parameter_count; p++)
        if (parameter_set_has(planner->design->size_set, p))
            buffer_format(&key, "%s%c", values[p].is_set ? values[p].text : "", '\0');
    const bool ok =
        buffer_check(&key, planner->error) &&
        hash_table_add(&listing->sizes, buffer_text(&key), key.length, number, planner->error);
    buffer_free(&key);
    return ok;
}

static bool add_case(void *context)
{
    struct listing *listing = context;
    struct planner *planner = listing->planner;
    if (listing->count == MAX_CASES)
        return NODE_FAIL(node_find(&planner->design->config.root, "where"), planner->error,
                         "where leaves more cases than the limit of %d", MAX_CASES);
    struct listed_case listed = {.implementation = listing->implementation,
                                 .number = listing->count++};
    if (!planner_describe_case(planner, &listed.planned) ||
        (planner->design->size_set && !number_size(listing, listed.planned.asked, &listed.input)))
        return false;
    buffer_add_bytes(&listing->cases, &listed, sizeof listed);
    return buffer_check(&listing->cases, planner->error);
}

/* The baseline comes first among its implementation's cases, as the others are checked against it.
 */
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

static bool arrange(struct listing *listing, size_t room)
{
    const struct design *design = listing->planner->design;
    struct planned_problem *problem = listing->planner->problem;
    struct speedup_error *error = listing->planner->error;
    struct listed_case *listed = (void *)listing->cases.data;
    qsort(listed, listing->count, sizeof *listed, compare_listed);
    problem->input_count = listed[listing->count - 1].input + 1;
    problem->count = problem->measured_count = listing->count * (1 + room);
    const size_t unlisted = design->workload->implementation_count - design->listed_count;
    problem->inputs =
        arena_array(&problem->arena, problem->input_count, sizeof *problem->inputs, error);
    problem->cases =
        arena_array(&problem->arena, problem->measured_count + problem->input_count * unlisted,
                    sizeof *problem->cases, error);
    if (!problem->inputs || !problem->cases)
        return false;
    for (size_t i = 0; i < problem->measured_count; i++) {
        const struct listed_case *own = &listed[i / (1 + room)];
        if (i % (1 + room) == 0)
            problem->cases[i] = own->planned;
        problem->cases[i].input = &problem->inputs[own->input];
    }
    return true;
}

bool listing_fill(struct planner *planner, const struct case_source *source)
{
    const struct design *design = planner->design;
    struct listing listing = {.planner = planner};
    bool ok = true;
    for (; ok && listing.implementation < design->listed_count; listing.implementation++) {
        space_open(&planner->space, design, planner->machine, planner->problem->index,
                   design->listed[listing.implementation]);
        planner->space.left_out = planner->problem->left_out;
        ok = source->list(source, &planner->space, add_case, &listing, planner->error);
    }
    ok = ok && (listing.count == 0 || arrange(&listing, source->room));
    buffer_free(&listing.cases);
    hash_table_free(&listing.sizes);
    return ok;
}
