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
    if (suite->member_count == 0)
        suite->name = arena_copy(&suite->arena, experiment->config->suite, error);
    if (suite->figure_width == 0)
        suite->figure_width = experiment->config->figure_width;
    suite->is_bare |= experiment->config->bare;
    if (!name || !suite->name || !narrow_shared(suite, experiment, error) ||
        !ARENA_APPEND(&suite->arena, suite->members, suite->member_count, name, error))
        return false;
    /* They stand by name, so that the order of a run does not choose the suite's baseline. */
    size_t place = suite->member_count - 1;
    for (; place > 0 && strcmp(suite->members[place - 1], name) > 0; place--)
        suite->members[place] = suite->members[place - 1];
    suite->members[place] = name;
    if (place == 0)
        suite->baseline = arena_copy(&suite->arena, experiment->baseline, error);
    return suite->baseline != NULL;
}

/* An experiment while it is being added. A failed allocation is remembered until suite_add ends. */
struct member {
    struct suite *suite;
    const struct experiment *experiment;
    struct dimensions key; /* the implementation, then the shared parameters */
    struct groups problems;
    struct selection baselines;

    /* For the implementation at hand. */
    struct dimensions matched; /* the problem axes, and the shared parameters that it uses */
    struct selection fastest_baselines; /* for each value of `matched`, in order */

    struct speedup_error *error;
    bool failed;
};

static struct groups group(struct member *member, struct arena *arena, struct selection cases,
                           struct dimensions by)
{
    struct groups groups;
    member->failed |=
        !experiment_group(member->experiment, arena, cases, by, &groups, member->error);
    return member->failed ? (struct groups){0} : groups;
}

/* A copy that lasts as long as the suite. */
static const char *keep(struct member *member, const char *text)
{
    const char *copy = arena_copy(&member->suite->arena, text, member->error);
    member->failed |= !copy;
    return copy ? copy : "";
}

/* Only a row's first reason is kept. `problem` is any case of it, or NULL for all problems. */
static void give_reason(struct member *member, struct suite_row *row, const char *experiment,
                        const struct summary *problem, const char *cause, const char *detail)
{
    if (row->reason)
        return;
    const struct dimensions *axes = &member->experiment->problem_axes;
    struct buffer text = {0};
    buffer_add(&text, experiment);
    for (size_t i = 0; problem && i < axes->count; i++)
        buffer_format(&text, ", %s %s", schema_name(member->experiment->schema, axes->items[i]),
                      summary_cell(problem, axes->items[i]));
    buffer_format(&text, ": %s%s%s", cause, *detail ? ": " : "", detail);
    row->reason = arena_take(&member->suite->arena, &text, member->error);
    member->failed |= !row->reason;
}

static const char no_such_case[] = "no such case";

static struct case_key row_key(const struct member *member, const struct summary *summary)
{
    const char *cells[SPEEDUP_MAX_PARAMETERS];
    for (size_t i = 1; i < member->key.count; i++)
        cells[i - 1] = summary_cell(summary, member->key.items[i]);
    return case_key_of_cells(&member->suite->shared, ALL_PARAMETERS,
                             summary->stored->implementation, cells, 0);
}

/* Finds or adds the row of a case. NULL when memory runs out. */
static struct suite_row *find_row(struct member *member, const struct summary *example)
{
    struct suite *suite = member->suite;
    const struct case_key key = row_key(member, example);
    size_t number = 0;
    if (!hash_table_add(&suite->keys, &key, sizeof key, &number, member->error))
        return NULL;
    if (number < suite->row_count)
        return &suite->rows[number];
    const size_t count = member->key.count;
    const char **texts = arena_array(&suite->arena, 2 * count, sizeof *texts, member->error);
    if (!texts || !arena_grow(&suite->arena, (void *)&suite->rows, number, sizeof *suite->rows,
                              member->error))
        return NULL;
    for (size_t i = 0; i < count; i++)
        texts[i] = keep(member, summary_cell(example, member->key.items[i]));
    struct suite_row *row = &suite->rows[suite->row_count++];
    *row = (struct suite_row){texts[0], key, texts + 1, example->stored->processors,
                              .over = texts + count};
    if (suite->added_count > 0)
        give_reason(member, row, suite->members[0], NULL, no_such_case, "");
    return row;
}

static bool is_baseline(const struct member *member, const struct summary *summary)
{
    const struct suite_row *common = member->suite->common_baseline;
    if (!common)
        return summary->baseline == summary;
    const struct case_key key = row_key(member, summary);
    return memcmp(&key, &common->key, sizeof key) == 0;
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
static void choose_baselines(struct member *member, struct arena *arena,
                             const struct summary *example)
{
    member->matched = member->experiment->problem_axes;
    for (size_t i = 1; !member->suite->common_baseline && i < member->key.count; i++)
        if (summary_uses(example, member->experiment->schema, member->key.items[i]))
            dimensions_add(&member->matched, member->key.items[i]);
    const struct groups candidates = group(member, arena, member->baselines, member->matched);
    /* Each group's fastest goes to the front of the groups' own array. */
    const struct summary **fastest = candidates.count > 0 ? candidates.items->items : NULL;
    for (size_t i = 0; i < candidates.count; i++)
        fastest[i] = fastest_for_its_work(candidates.items[i]);
    member->fastest_baselines = (struct selection){fastest, candidates.count};
    member->suite->has_chosen_baseline |= candidates.count < member->baselines.count;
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

static void explain_no_speedup(struct member *member, struct suite_row *row,
                               const struct summary *summary, const struct summary *baseline)
{
    const char *name = member->experiment->name;
    const struct stored_case *stored = summary->stored;
    if (!summary_is_ok(summary))
        give_reason(member, row, name, summary, status_names[stored->status], stored->reason);
    else if (baseline && !summary_is_ok(baseline))
        give_reason(member, row, name, summary, "the baseline is not ok",
                    status_names[baseline->stored->status]);
    else
        give_reason(member, row, name, summary, baseline ? "no time to compare" : "no baseline",
                    "");
}

/* A parameter that either side has no use for cannot tell two baselines apart. */
static void track_baseline(struct member *member, struct suite_row *row,
                           const struct summary *summary, const struct summary *baseline)
{
    const struct schema *schema = member->experiment->schema;
    for (size_t i = 0; i < member->key.count; i++) {
        const int dimension = member->key.items[i];
        const char *cell = summary_cell(baseline, dimension);
        if (!summary_uses(summary, schema, dimension) || !summary_uses(baseline, schema, dimension))
            continue;
        if (!row->over[i])
            row->over[i] = keep(member, cell);
        row->is_mixed = row->is_mixed || strcmp(row->over[i], cell) != 0;
    }
}

/* `own` are the row's cases, by problem: some of the experiment's problems, in the same order. */
static void add_problems(struct member *member, struct suite_row *row, struct groups own)
{
    const struct experiment *experiment = member->experiment;
    for (size_t i = 0; i < member->problems.count; i++) {
        const struct summary *problem = member->problems.items[i].items[0];
        if (i == own.count || experiment_compare(experiment, &experiment->problem_axes, problem,
                                                 own.items[i].items[0]) != 0) {
            give_reason(member, row, experiment->name, problem, no_such_case, "");
            return;
        }
        const struct summary *summary = fastest_for_its_work(own.items[i]);
        const struct summary *baseline = baseline_for(member, summary);
        const struct contrast speedup = summary_speedup(summary, baseline);
        if (isnan(speedup.value)) {
            explain_no_speedup(member, row, summary, baseline);
            return;
        }
        track_baseline(member, row, summary, baseline);
        geometric_mean_add(&row->mean, speedup, 1 / (double)member->problems.count);
        row->flags |= summary_ratio_flags(summary, baseline);
        if (row->processors != summary->stored->processors)
            row->processors = 0;
    }
    row->experiments++;
}

static void add_implementation(struct member *member, struct selection cases)
{
    struct arena arena = {0};
    choose_baselines(member, &arena, cases.items[0]);
    const struct groups rows = group(member, &arena, cases, member->key);
    for (size_t i = 0; !member->failed && i < rows.count; i++) {
        const struct selection own = rows.items[i];
        struct suite_row *row = find_row(member, selection_fastest(own));
        member->failed |= !row;
        if (!row)
            break;
        row->last_member = member->suite->added_count + 1;
        for (size_t j = 0; !row->baseline_of && j < own.count; j++)
            row->baseline_of = is_baseline(member, own.items[j]) ? row->last_member : 0;
        add_problems(member, row, group(member, &arena, own, member->experiment->problem_axes));
    }
    arena_free(&arena);
}

static void add_cases(struct member *member)
{
    const struct selection cases = member->experiment->cases;
    struct selection *baselines = &member->baselines;
    struct arena arena = {0};
    baselines->items = arena_array(&arena, cases.count, sizeof *baselines->items, member->error);
    member->failed |= !baselines->items;
    for (size_t i = 0; baselines->items && i < cases.count; i++)
        if (is_baseline(member, cases.items[i]))
            baselines->items[baselines->count++] = cases.items[i];
    member->problems = group(member, &arena, cases, member->experiment->problem_axes);
    const struct groups implementations =
        group(member, &arena, cases, dimensions_of(COLUMN_IMPLEMENTATION));
    for (size_t i = 0; i < implementations.count; i++)
        add_implementation(member, implementations.items[i]);
    arena_free(&arena);
}

bool suite_add(struct suite *suite, const struct experiment *experiment,
               struct speedup_error *error)
{
    struct member member = {suite, experiment, dimensions_of(COLUMN_IMPLEMENTATION),
                            .error = error};
    for (size_t i = 0; i < suite->shared.parameter_count; i++) {
        const char *name = suite->shared.parameters[i].name;
        if (!sets_tuning(experiment, name))
            return SPEEDUP_FAIL(error, "%s changed while it was being reported", experiment->name);
        dimensions_add(&member.key, dimension_find(experiment->schema, name));
    }
    add_cases(&member);
    suite->added_count++;
    for (size_t i = 0; !member.failed && i < suite->row_count; i++)
        if (suite->rows[i].last_member != suite->added_count)
            give_reason(&member, &suite->rows[i], experiment->name, NULL, no_such_case, "");
    const struct dimensions chosen = dimensions_without(experiment->tuning_axes, member.key);
    for (size_t i = 0; i < chosen.count; i++)
        member.failed |= !hash_table_intern(
            &suite->chosen, schema_name(experiment->schema, chosen.items[i]), error);
    return !member.failed;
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
        if (!common ||
            (row->baseline_of && (!common->baseline_of || row->baseline_of < common->baseline_of)))
            common = row;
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
