#include "analysis/suite.h"

#include <string.h>

static bool sets_tuning(const struct experiment *experiment, const char *name)
{
    const int dimension = dimension_find(experiment->schema, name);
    if (!dimension_is_tuning(experiment->schema, dimension))
        return false;
    for (size_t i = 0; i < experiment->cases.count; i++)
        if (*summary_cell(experiment->cases.items[i], dimension))
            return true;
    return false;
}

/* Keeps those of the shared parameters that this experiment sets too. */
static bool narrow_shared(struct suite *suite, const struct experiment *experiment,
                          struct speedup_error *error)
{
    const struct schema before = suite->member_count == 0 ? *experiment->schema : suite->shared;
    suite->shared.parameter_count = 0;
    for (size_t i = 0; i < before.parameter_count; i++) {
        struct column column = before.parameters[i];
        if (!sets_tuning(experiment, column.name))
            continue;
        column.name = arena_copy(&suite->arena, column.name, error);
        column.unit = "";
        if (!column.name)
            return false;
        suite->shared.parameters[suite->shared.parameter_count++] = column;
    }
    return true;
}

bool suite_register(struct suite *suite, const struct experiment *experiment,
                    struct speedup_error *error)
{
    const char *name = arena_copy(&suite->arena, experiment->name, error);
    if (suite->member_count == 0) {
        suite->name = arena_copy(&suite->arena, experiment->config->suite, error);
        suite->baseline = arena_copy(&suite->arena, experiment->baseline, error);
    }
    if (suite->figure_width == 0)
        suite->figure_width = experiment->config->figure_width;
    suite->is_bare |= experiment->config->bare;
    const char **members =
        arena_grow(&suite->arena, suite->members, suite->member_count, sizeof *members, error);
    if (!name || !suite->name || !suite->baseline || !members ||
        !narrow_shared(suite, experiment, error))
        return false;
    suite->members = members;
    members[suite->member_count++] = name;
    return true;
}

/* An experiment while it is being added. */
struct member {
    struct suite *suite;
    const struct experiment *experiment;
    struct dimensions key; /* the implementation, then the shared parameters */
    struct groups problems;
    struct selection baselines;

    /* For the implementation at hand. */
    struct dimensions matched; /* the problem axes, and the shared parameters that it uses */
    struct selection fastest_baselines; /* for each value of `matched`, in order */
};

/* Only a row's first reason is kept. `problem` is any case of it, or NULL for all problems. */
static bool give_reason(const struct member *member, struct suite_row *row, const char *experiment,
                        const struct summary *problem, const char *cause, const char *detail,
                        struct speedup_error *error)
{
    if (row->reason)
        return true;
    const struct dimensions *axes = &member->experiment->problem_axes;
    struct buffer text = {0};
    buffer_add(&text, experiment);
    for (size_t i = 0; problem && i < axes->count; i++)
        buffer_format(&text, ", %s %s", schema_name(member->experiment->schema, axes->items[i]),
                      summary_cell(problem, axes->items[i]));
    buffer_format(&text, ": %s%s%s", cause, *detail ? ": " : "", detail);
    row->reason = arena_take(&member->suite->arena, &text, error);
    return row->reason != NULL;
}

static bool note_absence(const struct member *member, struct suite_row *row, const char *experiment,
                         const struct summary *problem, struct speedup_error *error)
{
    return give_reason(member, row, experiment, problem, "no such case", "", error);
}

static struct case_key row_key(const struct member *member, const struct summary *summary)
{
    const char *cells[SPEEDUP_MAX_PARAMETERS];
    for (size_t i = 1; i < member->key.count; i++)
        cells[i - 1] = summary_cell(summary, member->key.items[i]);
    return case_key_of_cells(&member->suite->shared, ALL_PARAMETERS,
                             summary->stored->implementation, cells, 0);
}

static bool add_row(const struct member *member, const struct summary *example,
                    struct speedup_error *error)
{
    struct suite *suite = member->suite;
    const size_t count = member->key.count;
    const char **texts = arena_array(&suite->arena, 2 * count, sizeof *texts, error);
    struct suite_row *rows =
        arena_grow(&suite->arena, suite->rows, suite->row_count, sizeof *rows, error);
    if (!texts || !rows)
        return false;
    for (size_t i = 0; i < count; i++) {
        texts[i] = arena_copy(&suite->arena, summary_cell(example, member->key.items[i]), error);
        if (!texts[i])
            return false;
    }
    suite->rows = rows;
    struct suite_row *row = &rows[suite->row_count++];
    *row = (struct suite_row){texts[0], row_key(member, example), texts + 1,
                              example->stored->processors, .over = texts + count};
    return suite->added_count == 0 || note_absence(member, row, suite->members[0], NULL, error);
}

static bool is_baseline(const struct member *member, const struct summary *summary)
{
    const struct suite_row *common = member->suite->common_baseline;
    if (!common)
        return summary->baseline == summary;
    const struct case_key key = row_key(member, summary);
    return memcmp(&key, &common->key, sizeof key) == 0;
}

static bool list_baselines(struct member *member, struct arena *arena, struct speedup_error *error)
{
    const struct selection *cases = &member->experiment->cases;
    struct selection *baselines = &member->baselines;
    baselines->items = arena_array(arena, cases->count, sizeof *baselines->items, error);
    for (size_t i = 0; baselines->items && i < cases->count; i++)
        if (is_baseline(member, cases->items[i]))
            baselines->items[baselines->count++] = cases->items[i];
    return baselines->items != NULL;
}

/* In weak scaling, the least time would be that of the smallest problem. */
static const struct summary *fastest_for_its_work(struct selection cases)
{
    const struct summary *fastest = selection_fastest(cases);
    for (size_t i = 0; fastest->is_weak && i < cases.count; i++)
        if (summary_speedup(cases.items[i], fastest).value > 1)
            fastest = cases.items[i];
    return fastest;
}

/* A row counts with its fastest choice of the parameters that it leaves open, so its baseline must
 * count with its fastest choice too. */
static bool choose_baselines(struct member *member, struct arena *arena,
                             const struct summary *example, struct speedup_error *error)
{
    const struct experiment *experiment = member->experiment;
    member->matched = experiment->problem_axes;
    for (size_t i = 1; !member->suite->common_baseline && i < member->key.count; i++)
        if (summary_uses(example, experiment->schema, member->key.items[i]))
            dimensions_add(&member->matched, member->key.items[i]);
    struct groups candidates;
    if (!experiment_group(experiment, arena, member->baselines, member->matched, &candidates,
                          error))
        return false;
    const struct summary **fastest = arena_array(arena, candidates.count, sizeof *fastest, error);
    for (size_t i = 0; fastest && i < candidates.count; i++)
        fastest[i] = fastest_for_its_work(candidates.items[i]);
    member->fastest_baselines = (struct selection){fastest, candidates.count};
    member->suite->has_chosen_baseline |= candidates.count < member->baselines.count;
    return fastest != NULL;
}

static const struct summary *baseline_for(const struct member *member,
                                          const struct summary *summary)
{
    const struct summary *like = summary;
    if (!member->suite->common_baseline) {
        like = summary->baseline;
        if (!like || member->fastest_baselines.count == member->baselines.count)
            return like; /* there was no choice */
    }
    return experiment_search(member->experiment, member->fastest_baselines, &member->matched, like);
}

static bool explain_no_speedup(const struct member *member, struct suite_row *row,
                               const struct summary *summary, const struct summary *baseline,
                               struct speedup_error *error)
{
    const char *name = member->experiment->name;
    if (!summary_is_ok(summary))
        return give_reason(member, row, name, summary, status_names[summary->stored->status],
                           summary->stored->reason, error);
    if (!baseline)
        return give_reason(member, row, name, summary, "no baseline", "", error);
    if (!summary_is_ok(baseline))
        return give_reason(member, row, name, summary, "the baseline is not ok",
                           status_names[baseline->stored->status], error);
    return give_reason(member, row, name, summary, "no time to compare", "", error);
}

/* A parameter that either side has no use for cannot tell two baselines apart. */
static bool track_baseline(const struct member *member, struct suite_row *row,
                           const struct summary *summary, const struct summary *baseline,
                           struct speedup_error *error)
{
    const struct schema *schema = member->experiment->schema;
    for (size_t i = 0; i < member->key.count; i++) {
        const int dimension = member->key.items[i];
        const char *cell = summary_cell(baseline, dimension);
        if (!summary_uses(summary, schema, dimension) || !summary_uses(baseline, schema, dimension))
            continue;
        if (!row->over[i])
            row->over[i] = arena_copy(&member->suite->arena, cell, error);
        if (!row->over[i])
            return false;
        row->is_mixed = row->is_mixed || strcmp(row->over[i], cell) != 0;
    }
    return true;
}

/* `own` are the row's cases, by problem: some of the experiment's problems, in the same order. */
static bool add_problems(const struct member *member, struct suite_row *row,
                         const struct groups *own, struct speedup_error *error)
{
    const struct experiment *experiment = member->experiment;
    const double weight = 1 / (double)member->problems.count;
    for (size_t i = 0; i < member->problems.count; i++) {
        const struct summary *problem = member->problems.items[i].items[0];
        if (i == own->count || experiment_compare(experiment, &experiment->problem_axes, problem,
                                                  own->items[i].items[0]) != 0)
            return note_absence(member, row, experiment->name, problem, error);
        const struct summary *summary = fastest_for_its_work(own->items[i]);
        const struct summary *baseline = baseline_for(member, summary);
        const struct contrast speedup = summary_speedup(summary, baseline);
        if (isnan(speedup.value))
            return explain_no_speedup(member, row, summary, baseline, error);
        if (!track_baseline(member, row, summary, baseline, error))
            return false;
        geometric_mean_add(&row->mean, speedup, weight);
        row->flags |= summary->flags | (baseline->flags & FLAG_CUT);
        if (row->processors != summary->stored->processors)
            row->processors = 0;
    }
    row->experiments++;
    return true;
}

static bool add_cases(const struct member *member, struct selection cases,
                      struct speedup_error *error)
{
    const struct summary *example = selection_fastest(cases);
    const struct case_key key = row_key(member, example);
    size_t number = 0;
    if (!hash_table_add(&member->suite->keys, &key, sizeof key, &number, error) ||
        (number == member->suite->row_count && !add_row(member, example, error)))
        return false;
    struct suite_row *row = &member->suite->rows[number];
    row->last_member = member->suite->added_count + 1;
    for (size_t i = 0; !row->baseline_of && i < cases.count; i++)
        row->baseline_of = is_baseline(member, cases.items[i]) ? row->last_member : 0;
    struct arena arena = {0};
    struct groups own;
    const bool ok = experiment_group(member->experiment, &arena, cases,
                                     member->experiment->problem_axes, &own, error) &&
                    add_problems(member, row, &own, error);
    arena_free(&arena);
    return ok;
}

static bool add_implementation(struct member *member, struct selection cases,
                               struct speedup_error *error)
{
    struct arena arena = {0};
    struct groups rows = {0};
    bool ok = choose_baselines(member, &arena, cases.items[0], error) &&
              experiment_group(member->experiment, &arena, cases, member->key, &rows, error);
    for (size_t i = 0; ok && i < rows.count; i++)
        ok = add_cases(member, rows.items[i], error);
    arena_free(&arena);
    return ok;
}

bool suite_add(struct suite *suite, const struct experiment *experiment,
               struct speedup_error *error)
{
    struct member member = {suite, experiment, .key = dimensions_of(COLUMN_IMPLEMENTATION)};
    for (size_t i = 0; i < suite->shared.parameter_count; i++) {
        const char *name = suite->shared.parameters[i].name;
        if (!sets_tuning(experiment, name))
            return SPEEDUP_FAIL(error, "%s changed while it was being reported", experiment->name);
        dimensions_add(&member.key, dimension_find(experiment->schema, name));
    }
    struct arena arena = {0};
    struct groups implementations = {0};
    bool ok = experiment_group(experiment, &arena, experiment->cases, experiment->problem_axes,
                               &member.problems, error) &&
              list_baselines(&member, &arena, error) &&
              experiment_group(experiment, &arena, experiment->cases,
                               dimensions_of(COLUMN_IMPLEMENTATION), &implementations, error);
    for (size_t i = 0; ok && i < implementations.count; i++)
        ok = add_implementation(&member, implementations.items[i], error);
    arena_free(&arena);

    suite->added_count++;
    for (size_t i = 0; ok && i < suite->row_count; i++)
        if (suite->rows[i].last_member != suite->added_count)
            ok = note_absence(&member, &suite->rows[i], experiment->name, NULL, error);
    const struct dimensions chosen = dimensions_without(experiment->tuning_axes, member.key);
    for (size_t i = 0; ok && i < chosen.count; i++)
        ok = hash_table_intern(&suite->chosen, schema_name(experiment->schema, chosen.items[i]),
                               error) != NULL;
    return ok;
}

static bool is_earlier_baseline(const struct suite_row *row, const struct suite_row *other)
{
    return row->baseline_of > 0 &&
           (other->baseline_of == 0 || row->baseline_of < other->baseline_of);
}

bool suite_choose_baseline(struct suite *suite)
{
    struct suite_row *end = suite->rows + suite->row_count;
    const struct suite_row *common = NULL;
    bool is_mixed = false;
    for (const struct suite_row *row = suite->rows; row < end; row++) {
        if (row->reason)
            continue;
        is_mixed = is_mixed || row->is_mixed;
        common = !common || is_earlier_baseline(row, common) ? row : common;
    }
    if (!is_mixed)
        return false;
    for (struct suite_row *row = suite->rows; row < end; row++)
        *row = (struct suite_row){row->implementation, row->key, row->cells, row->processors,
                                  .over = row->over};
    suite->common_baseline = common;
    suite->baseline = common->implementation;
    suite->has_chosen_baseline = false;
    suite->added_count = 0;
    return true;
}

struct contrast suite_speedup(const struct suite_row *row)
{
    return row->reason ? NO_CONTRAST : geometric_mean_of(&row->mean);
}

void suite_free(struct suite *suite)
{
    hash_table_free(&suite->chosen);
    hash_table_free(&suite->keys);
    arena_free(&suite->arena);
}
