#include "analysis/experiment.h"

#include "analysis/contrast.h"
#include "base/number.h"
#include "config/expression.h"

#include <string.h>

/* Where the config lists a value. A workload may record it with a suffix, as in name-standin. */
static double listed_position(const struct node *list, const char *cell)
{
    double position = INFINITY;
    for (size_t i = 0; list && i < list->count; i++) {
        const char *text = list->items[i].text;
        const size_t length = text ? strlen(text) : 0;
        if (!text || strncmp(text, cell, length) != 0)
            continue;
        if (cell[length] == '\0')
            return (double)i;
        if (cell[length] == '-')
            position = (double)i;
    }
    return position;
}

/* Where a case stands among the values of a dimension. */
static double rank_of(const struct experiment *experiment, const struct summary *summary,
                      int dimension)
{
    const char *cell = summary_cell(summary, dimension);
    if (dimension == COLUMN_IMPLEMENTATION)
        return listed_position(experiment->config->implementations, cell);
    if (dimension == COLUMN_BACKEND)
        return (double)backend_position(summary->stored->backend);
    if (dimension == COLUMN_LABEL)
        return (double)summary->folder;
    if (dimension == COLUMN_STATUS) /* the failures first */
        return -(double)summary->stored->status;
    double number = 0;
    if (dimension_is_numeric(experiment->schema, dimension) && number_parse_real(cell, &number))
        return number;
    const char *name = schema_name(experiment->schema, dimension);
    return listed_position(node_find(experiment->config->params, name), cell);
}

/* The position in `by` where two cases first differ, or its count. */
static size_t first_difference(const struct dimensions *by, const struct summary *a,
                               const struct summary *b)
{
    size_t i = 0;
    for (; i < by->count; i++) {
        const char *left = summary_cell(a, by->items[i]);
        const char *right = summary_cell(b, by->items[i]);
        if (left != right && strcmp(left, right) != 0)
            break;
    }
    return i;
}

int experiment_compare(const struct experiment *experiment, const struct dimensions *by,
                       const struct summary *a, const struct summary *b)
{
    const size_t position = first_difference(by, a, b);
    if (position == by->count)
        return 0;
    const int dimension = by->items[position];
    const char *left = summary_cell(a, dimension);
    const char *right = summary_cell(b, dimension);
    if (dimension == COLUMN_REASON)
        return strverscmp(left, right);
    if (!*left || !*right)
        return *left ? -1 : 1;
    const double left_rank = rank_of(experiment, a, dimension);
    const double right_rank = rank_of(experiment, b, dimension);
    if (left_rank != right_rank)
        return left_rank < right_rank ? -1 : 1;
    return strverscmp(left, right);
}

/* How many of the ordered `items` come before `bound`, or with `or_equal` do not come after it.
 * Doubling the stride makes a long run as cheap as a short one. */
static size_t count_before(const struct experiment *experiment, const struct dimensions *by,
                           const struct summary *const *items, size_t count,
                           const struct summary *bound, bool or_equal)
{
    size_t known = 0;
    for (size_t stride = 1; known < count;) {
        const size_t probe = known + stride <= count ? known + stride - 1 : count - 1;
        if (experiment_compare(experiment, by, items[probe], bound) < or_equal) {
            known = probe + 1;
            stride *= 2;
        } else {
            count = probe;
            stride = (count - known + 1) / 2;
        }
    }
    return known;
}

/* A stable merge sort that moves whole runs, since a sweep is mostly in order or has few values. */
static void sort_cases(const struct experiment *experiment, const struct dimensions *by,
                       const struct summary **items, size_t count, const struct summary **scratch)
{
    const size_t half = count / 2;
    if (half == 0)
        return;
    sort_cases(experiment, by, items, half, scratch);
    sort_cases(experiment, by, items + half, count - half, scratch);
    if (experiment_compare(experiment, by, items[half - 1], items[half]) <= 0)
        return;
    memcpy(scratch, items, half * sizeof *items);
    for (size_t left = 0, right = half; left < half;) {
        size_t run =
            count_before(experiment, by, items + right, count - right, scratch[left], false);
        memmove(items + left + right - half, items + right, run * sizeof *items);
        right += run;
        run = right == count
                  ? half - left
                  : count_before(experiment, by, scratch + left, half - left, items[right], true);
        memcpy(items + left + right - half, scratch + left, run * sizeof *items);
        left += run;
    }
}

bool experiment_group(const struct experiment *experiment, struct arena *arena,
                      struct selection cases, struct dimensions by, struct groups *groups,
                      struct speedup_error *error)
{
    *groups = (struct groups){0};
    const struct summary **items = arena_array(arena, cases.count * 3 / 2, sizeof *items, error);
    if (!items)
        return false;
    for (size_t i = 0; i < cases.count; i++)
        items[i] = cases.items[i];
    sort_cases(experiment, &by, items, cases.count, items + cases.count);

    for (size_t i = 0; i < cases.count; i++) {
        const bool is_first = i == 0 || first_difference(&by, items[i - 1], items[i]) < by.count;
        const struct selection group = {items + i, 0};
        if (is_first && !ARENA_APPEND(arena, groups->items, groups->count, group, error))
            return false;
        groups->items[groups->count - 1].count++;
    }
    return true;
}

struct status_counts selection_statuses(struct selection cases)
{
    struct status_counts counts = {0};
    for (size_t i = 0; i < cases.count; i++) {
        counts.of[cases.items[i]->stored->status]++;
        counts.failed += status_is_failure(cases.items[i]->stored->status);
    }
    return counts;
}

const struct summary *experiment_search(const struct experiment *experiment, struct selection cases,
                                        const struct dimensions *by, const struct summary *wanted)
{
    const size_t low = count_before(experiment, by, cases.items, cases.count, wanted, false);
    return low < cases.count && experiment_compare(experiment, by, cases.items[low], wanted) == 0
               ? cases.items[low]
               : NULL;
}

const struct summary *selection_fastest(struct selection cases)
{
    const struct summary *fastest = cases.items[0];
    for (size_t i = 1; i < cases.count; i++)
        if (summary_is_faster(cases.items[i], fastest))
            fastest = cases.items[i];
    return fastest;
}

bool experiment_has_steps(const struct experiment *experiment)
{
    bool has_steps = *experiment->schema->step_name;
    for (size_t i = 0; !has_steps && i < experiment->cases.count; i++)
        has_steps = summary_is_ok(experiment->cases.items[i]) &&
                    experiment->cases.items[i]->full_steps != 1;
    return has_steps;
}

struct dimensions experiment_varying(const struct experiment *experiment, struct dimensions among)
{
    struct dimensions varying = {0};
    for (size_t i = 0; i < among.count; i++) {
        const char *first = "";
        for (size_t j = 0; j < experiment->cases.count; j++) {
            const char *cell = summary_cell(experiment->cases.items[j], among.items[i]);
            first = *first ? first : cell;
            if (*cell && strcmp(cell, first) != 0) {
                dimensions_add(&varying, among.items[i]);
                break;
            }
        }
    }
    return varying;
}

struct dimensions experiment_axes(const struct experiment *experiment)
{
    struct dimensions axes = experiment->problem_axes;
    dimensions_add(&axes, COLUMN_IMPLEMENTATION);
    return dimensions_join(axes, experiment->tuning_axes);
}

struct dimensions experiment_launch_axes(const struct experiment *experiment)
{
    return dimensions_without(experiment->tuning_axes, experiment->scaling);
}

static bool is_choice(const struct experiment *experiment, int axis)
{
    const struct config *config = experiment->config;
    const char *name = schema_name(experiment->schema, axis);
    bool is_built = node_has_placeholder(config->shared.build, name);
    for (size_t i = 0; i < config->program_count; i++)
        is_built = is_built || node_has_placeholder(config->programs[i].build, name);
    return is_built || !dimension_is_numeric(experiment->schema, axis);
}

bool experiment_choice_axes(const struct experiment *experiment, size_t most,
                            struct dimensions *choices, struct speedup_error *error)
{
    const struct dimensions launch = experiment_launch_axes(experiment);
    struct arena arena = {0};
    bool ok = true;
    *choices = (struct dimensions){0};
    for (size_t i = 0; ok && !experiment->config->search.node && i < launch.count; i++) {
        const struct dimensions more = dimensions_join(*choices, dimensions_of(launch.items[i]));
        struct groups groups;
        if (is_choice(experiment, launch.items[i]) &&
            (ok = experiment_group(experiment, &arena, experiment->cases, more, &groups, error)) &&
            groups.count <= most)
            *choices = more;
    }
    arena_free(&arena);
    return ok;
}

struct dimensions experiment_scaling_axes(const struct experiment *experiment)
{
    return dimensions_among(experiment->tuning_axes, experiment->scaling);
}

/* The parameters of one role, those that the config names coming first. */
static struct dimensions parameters_of(const struct experiment *experiment, enum column_role role)
{
    const struct schema *schema = experiment->schema;
    const struct node *params = experiment->config->params;
    struct dimensions named = {0};
    struct dimensions all = {0};
    for (size_t i = 0; params && i < params->count; i++)
        dimensions_add(&named, dimension_find(schema, params->items[i].key));
    for (size_t i = 0; i < schema->parameter_count; i++)
        if (schema->parameters[i].role == role)
            dimensions_add(&all, parameter_column(i));
    return dimensions_join(dimensions_among(named, all), all);
}

/* Orders the cases by `known`, then the candidates. A candidate is an axis if it is the first to
 * differ between two neighbours, for then nothing before it tells them apart. */
static bool find_axes(struct experiment *experiment, struct dimensions known,
                      struct dimensions candidates, struct dimensions *axes,
                      struct speedup_error *error)
{
    struct selection *cases = &experiment->cases;
    const struct dimensions all = dimensions_join(known, candidates);
    const struct summary **scratch =
        arena_array(&experiment->arena, cases->count / 2, sizeof *scratch, error);
    if (!scratch)
        return false;
    sort_cases(experiment, &all, cases->items, cases->count, scratch);

    bool decides[COLUMN_COUNT + 1] = {false};
    for (size_t i = 1; i < cases->count; i++)
        decides[first_difference(&all, cases->items[i - 1], cases->items[i])] = true;
    for (size_t i = known.count; i < all.count; i++)
        if (decides[i])
            dimensions_add(axes, all.items[i]);
    return true;
}

static bool find_used_parameters(struct experiment *experiment, struct speedup_error *error)
{
    struct groups groups;
    if (!experiment_group(experiment, &experiment->arena, experiment->cases,
                          dimensions_of(COLUMN_IMPLEMENTATION), &groups, error))
        return false;
    for (size_t number = 0; number < groups.count; number++) {
        const struct selection *group = &groups.items[number];
        parameter_set uses = 0;
        for (size_t i = 0; i < group->count; i++)
            for (size_t column = 0; column < experiment->schema->parameter_count; column++)
                uses |= *group->items[i]->stored->parameters[column] ? parameter_bit(column) : 0;
        for (size_t i = 0; i < group->count; i++)
            experiment_editable(experiment, group->items[i])->uses = uses;
    }
    return true;
}

/* Finds `scaling`, `sizes` and the derived parameters, and returns the other tuning parameters. */
static struct dimensions classify_parameters(struct experiment *experiment,
                                             struct dimensions *derived)
{
    const struct schema *schema = experiment->schema;
    for (size_t i = 0; i < schema->parameter_count; i++) {
        if (!node_find(experiment->config->derived, schema->parameters[i].name))
            continue;
        dimensions_add(derived, parameter_column(i));
        if (schema->parameters[i].role == ROLE_PROBLEM)
            dimensions_add(&experiment->sizes, parameter_column(i));
    }
    const struct dimensions tuning =
        dimensions_without(parameters_of(experiment, ROLE_TUNING), *derived);
    for (size_t i = 0; i < tuning.count; i++)
        if (tuning.items[i] != experiment->threads &&
            (config_sets_processors(experiment->config, schema_name(schema, tuning.items[i])) ||
             expression_mentions(node_find(experiment->config->derived, threads_parameter.name),
                                 schema_name(schema, tuning.items[i]))))
            dimensions_add(&experiment->scaling, tuning.items[i]);
    dimensions_add(&experiment->scaling, experiment->threads);
    return tuning;
}

bool experiment_arrange(struct experiment *experiment, struct summary *summaries, size_t count,
                        struct speedup_error *error)
{
    experiment->summaries = summaries;
    struct selection *cases = &experiment->cases;
    cases->items = arena_array(&experiment->arena, count, sizeof *cases->items, error);
    if (!cases->items)
        return false;
    for (; cases->count < count; cases->count++)
        cases->items[cases->count] = &summaries[cases->count];

    experiment->threads = dimension_find(experiment->schema, threads_parameter.name);
    if (!dimension_is_tuning(experiment->schema, experiment->threads))
        experiment->threads = COLUMN_NONE;
    struct dimensions derived = {0};
    const struct dimensions swept = classify_parameters(experiment, &derived);
    /* With these last, cases that differ only in their processors are neighbours. A derived
     * parameter tells cases apart only between folders that derive it differently. */
    const struct dimensions tuning = dimensions_join(
        dimensions_join(dimensions_without(swept, experiment->scaling), experiment->scaling),
        derived);
    const struct dimensions problem =
        dimensions_join(dimensions_without(parameters_of(experiment, ROLE_PROBLEM), derived),
                        dimensions_of(COLUMN_SEED));

    /* A few axes would tell a search's finalists apart, but naming them takes all that vary. */
    if (experiment->config->search.node)
        experiment->tuning_axes =
            experiment_varying(experiment, dimensions_without(tuning, derived));
    return find_used_parameters(experiment, error) &&
           find_axes(experiment, (struct dimensions){0}, problem, &experiment->problem_axes,
                     error) &&
           find_axes(experiment, experiment_axes(experiment), tuning, &experiment->tuning_axes,
                     error);
}
