#include "schedule/series.h"

#include "analysis/join.h"

/* The parameters that tell problems apart on both sides. */
static parameter_set problem_parameters(const struct design *design, const struct design *other)
{
    parameter_set set = design->problem_set;
    for (size_t p = 0; p < design->parameter_count; p++) {
        const int twin = column_find(design->parameters[p].name, other->schema.parameters,
                                     other->parameter_count);
        if (twin >= 0 && !parameter_set_has(other->problem_set, (size_t)twin))
            set &= ~parameter_bit(p);
    }
    return set;
}

/* The design that a case is paired with; in a series of one experiment, its own. */
static const struct design *other_design(const struct series *series,
                                         const struct measured_problem *problem)
{
    return series->experiments[problem->experiment == series->experiments ? series->count - 1 : 0]
        .design;
}

/* Finds or adds the key of a case, or else that of its problem. Sides that differ only in their
 * seed are still paired, so the key leaves that out. */
static bool number_key(const struct series *series, const struct measured_case *measured,
                       bool is_of_problem, struct hash_table *keys, size_t *number)
{
    const struct design *design = measured->problem->design;
    const struct design *other = other_design(series, measured->problem);
    struct speedup_error *error = measured->problem->status->error;
    struct speedup_value values[SPEEDUP_MAX_PARAMETERS];
    struct number_text scratch[SPEEDUP_MAX_PARAMETERS];
    for (size_t p = 0; p < design->parameter_count; p++) {
        values[p] = measured->planned->recorded[p];
        if (values[p].is_set && design->schema.parameters[p].type == SPEEDUP_TEXT)
            values[p].text = join_spelling(&design->config, &design->schema.parameters[p],
                                           values[p].text, &other->schema, &scratch[p]);
    }
    struct case_key key;
    return case_key_of_values(
               &design->schema, is_of_problem ? problem_parameters(design, other) : ALL_PARAMETERS,
               is_of_problem ? "" : measured_name(measured), values, 0, &key, error) &&
           hash_table_add(keys, &key, sizeof key, number, error);
}

static bool add_problem(struct series *series, struct measured_problem *problem,
                        struct hash_table *keys)
{
    struct scheduler *scheduler = problem->scheduler;
    size_t number = 0;
    if (!number_key(series, problem->cases, true, keys, &number))
        return false;
    struct case_group *group = &series->groups[number];
    series->group_count = keys->count;
    group->count += problem->planned.measured_count;
    return ARENA_APPEND(&scheduler->arena, group->problems, group->problem_count, problem,
                        scheduler->status.error);
}

/* Turns a list with one case of each pair, which has room for all, into a list of all. */
static void insert_partners(const struct case_group *group, struct measured_case **list)
{
    for (size_t pair = group->pair_count, end = group->count; pair-- > 0;) {
        struct measured_case *first = list[pair];
        if (first->partner)
            list[--end] = first->partner;
        list[--end] = first;
    }
}

/* Cases are paired by all their values, whatever role each side gives them. */
static bool list_cases(const struct series *series, struct case_group *group)
{
    struct scheduler *scheduler = series->experiments->scheduler;
    struct hash_table keys = {0};
    group->cases =
        arena_array(&scheduler->arena, group->count, sizeof *group->cases, scheduler->status.error);
    bool ok = group->cases != NULL;
    for (size_t p = 0; p < group->problem_count; p++) {
        for (size_t i = 0; ok && i < group->problems[p]->planned.measured_count; i++) {
            struct measured_case *each = &group->problems[p]->cases[i];
            size_t pair = group->pair_count;
            ok = group->problem_count == 1 || number_key(series, each, false, &keys, &pair);
            if (pair == group->pair_count) {
                group->cases[group->pair_count++] = each;
            } else if (group->cases[pair]->partner ||
                       group->cases[pair]->problem->experiment == each->problem->experiment) {
                group->count--; /* its side has this case twice, and results could not tell */
            } else {
                each->partner = group->cases[pair];
                each->partner->partner = each;
            }
        }
    }
    hash_table_free(&keys);
    if (ok)
        insert_partners(group, group->cases);
    return ok;
}

bool series_group(struct series *series)
{
    struct scheduler *scheduler = series->experiments->scheduler;
    const size_t most = series->experiments[0].problem_count + series->experiments[1].problem_count;
    struct hash_table keys = {0};
    series->groups =
        arena_array(&scheduler->arena, most, sizeof *series->groups, scheduler->status.error);
    bool ok = series->groups != NULL;
    for (size_t e = 0; e < series->count; e++)
        for (size_t p = 0; ok && p < series->experiments[e].problem_count; p++)
            ok = add_problem(series, &series->experiments[e].problems[p], &keys);
    hash_table_free(&keys);
    for (size_t i = 0; ok && i < series->group_count; i++)
        ok = list_cases(series, &series->groups[i]);
    return ok;
}

bool group_update(struct case_group *group)
{
    int64_t rounds = INT64_MAX;
    double span = INFINITY;
    bool is_needed = false;
    for (size_t i = 0; i < group->count; i++) {
        const struct measured_case *each = group->cases[i];
        if (each->status != STATUS_OK || each->repetitions >= each->rounds)
            continue;
        is_needed |= each->repetitions < each->own_rounds;
        rounds = each->repetitions < rounds ? each->repetitions : rounds;
        span = fmin(span, each->last_started - each->first_started);
    }
    if (!is_needed)
        return false;
    group->state.rounds = rounds;
    group->state.span_seconds = span;
    return true;
}

static size_t draw(const struct case_group *group, size_t number, size_t below)
{
    const struct measured_problem *problem = group->problems[0];
    const uint64_t counter[] = {problem->design->config.seed, problem->planned.index,
                                (uint64_t)group->state.rounds, number};
    return hash_bytes(counter, sizeof counter) % below;
}

void group_order(const struct case_group *group, bool shuffles_pairs, struct measured_case **order)
{
    struct measured_case *const *next = group->cases;
    for (size_t pair = 0; pair < group->pair_count; pair++) {
        const size_t size = (*next)->partner ? 2 : 1;
        const size_t place = shuffles_pairs ? draw(group, pair, pair + 1) : pair;
        order[pair] = order[place];
        order[place] = next[draw(group, group->pair_count + pair, size)];
        next += size;
    }
    insert_partners(group, order);
}
