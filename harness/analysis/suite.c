#include "analysis/suite.h"

#include "analysis/measure.h"

#include <math.h>
#include <string.h>

static bool sets_tuning(const struct experiment *experiment, const char *name)
{
    const int dimension = dimension_find(experiment->columns, name);
    if (!dimension_is_tuning(experiment->columns, dimension))
        return false;
    for (size_t i = 0; i < experiment->cases.count; i++)
        if (*summary_cell(experiment->cases.items[i], dimension))
            return true;
    return false;
}

static bool narrow_shared(struct suite *suite, const struct experiment *experiment,
                          struct speedup_error *error)
{
    const struct columns before = suite->member_count == 0 ? *experiment->columns : suite->shared;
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

bool suite_enrol(struct suite *suite, const struct experiment *experiment,
                 struct speedup_error *error)
{
    const char *name = arena_copy(&suite->arena, experiment->name, error);
    const char *baseline = arena_copy(&suite->arena, experiment->baseline, error);
    const char **members =
        arena_grow(&suite->arena, suite->members, suite->member_count, sizeof *members, error);
    if (!name || !baseline || !members || !narrow_shared(suite, experiment, error))
        return false;
    const bool is_common =
        suite->member_count == 0 || (suite->baseline && strcmp(suite->baseline, baseline) == 0);
    suite->baseline = is_common ? baseline : NULL;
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
        buffer_format(&text, ", %s %s", dimension_name(member->experiment->columns, axes->items[i]),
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

/* The row's texts are the parts of its key. */
static bool add_row(const struct member *member, const struct summary *example,
                    struct speedup_error *error)
{
    struct suite *suite = member->suite;
    const size_t count = suite->shared.parameter_count;
    const char **cells = arena_array(&suite->arena, count, sizeof *cells, error);
    struct suite_row *rows =
        arena_grow(&suite->arena, suite->rows, suite->row_count, sizeof *rows, error);
    if (!cells || !rows)
        return false;
    const char *text = catalogue_key(&suite->keys, suite->row_count);
    suite->rows = rows;
    struct suite_row *row = &rows[suite->row_count++];
    *row = (struct suite_row){
        .implementation = text, .cells = cells, .processors = example->stored->processors};
    for (size_t i = 0; i < count; i++)
        cells[i] = text += strlen(text) + 1;
    return suite->added_count == 0 || note_absence(member, row, suite->members[0], NULL, error);
}

static struct suite_row *find_row(const struct member *member, const struct summary *example,
                                  struct speedup_error *error)
{
    struct suite *suite = member->suite;
    struct buffer key = {0};
    for (size_t i = 0; i < member->key.count; i++) {
        const char *cell = summary_cell(example, member->key.items[i]);
        buffer_add_bytes(&key, cell, strlen(cell) + 1);
    }
    size_t number = 0;
    const bool ok = buffer_check(&key, error) &&
                    catalogue_add(&suite->keys, key.data, key.length, &number, error) &&
                    (number < suite->row_count || add_row(member, example, error));
    buffer_free(&key);
    return ok ? &suite->rows[number] : NULL;
}

static bool explain_no_speedup(const struct member *member, struct suite_row *row,
                               const struct summary *summary, struct speedup_error *error)
{
    const char *name = member->experiment->name;
    const struct summary *baseline = summary->baseline;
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
        const struct summary *summary = selection_fastest(own->items[i]);
        struct ratio speedup = summary_speedup(summary, summary->baseline);
        speedup.value = measure_of(summary, MEASURE_SPEEDUP, SPREAD_NONE).value;
        if (isnan(speedup.value))
            return explain_no_speedup(member, row, summary, error);
        geometric_mean_add(&row->mean, speedup, weight);
        row->flags |= summary->flags | (summary->baseline->flags & FLAG_CUT);
        if (row->processors != summary->stored->processors)
            row->processors = 0;
    }
    row->experiments++;
    return true;
}

static bool add_cases(const struct member *member, struct selection cases,
                      struct speedup_error *error)
{
    struct suite_row *row = find_row(member, selection_fastest(cases), error);
    if (!row)
        return false;
    row->last_member = member->suite->added_count + 1;
    struct arena arena = {0};
    struct groups own;
    const bool ok = experiment_group(member->experiment, &arena, cases,
                                     member->experiment->problem_axes, &own, error) &&
                    add_problems(member, row, &own, error);
    arena_free(&arena);
    return ok;
}

bool suite_add(struct suite *suite, const struct experiment *experiment,
               struct speedup_error *error)
{
    struct member member = {suite, experiment, dimensions_of(DIMENSION_IMPLEMENTATION), {0}};
    for (size_t i = 0; i < suite->shared.parameter_count; i++) {
        const char *name = suite->shared.parameters[i].name;
        if (!sets_tuning(experiment, name))
            return SPEEDUP_FAIL(error, "%s changed while it was being reported", experiment->name);
        dimensions_add(&member.key, dimension_find(experiment->columns, name));
    }
    struct arena arena = {0};
    struct groups rows = {0};
    bool ok = experiment_group(experiment, &arena, experiment->cases, experiment->problem_axes,
                               &member.problems, error) &&
              experiment_group(experiment, &arena, experiment->cases, member.key, &rows, error);
    for (size_t i = 0; ok && i < rows.count; i++)
        ok = add_cases(&member, rows.items[i], error);
    arena_free(&arena);

    suite->added_count++;
    for (size_t i = 0; ok && i < suite->row_count; i++)
        if (suite->rows[i].last_member != suite->added_count)
            ok = note_absence(&member, &suite->rows[i], experiment->name, NULL, error);
    const struct dimensions chosen = dimensions_without(experiment->tuning_axes, member.key);
    for (size_t i = 0; ok && i < chosen.count; i++)
        ok = catalogue_intern(&suite->chosen, dimension_name(experiment->columns, chosen.items[i]),
                              error) != NULL;
    return ok;
}

struct ratio suite_speedup(const struct suite_row *row)
{
    return row->reason ? (struct ratio){NAN, NAN, NAN} : geometric_mean_of(&row->mean);
}

void suite_free(struct suite *suite)
{
    catalogue_free(&suite->chosen);
    catalogue_free(&suite->keys);
    arena_free(&suite->arena);
}
