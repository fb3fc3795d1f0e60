#include "analysis/disagreement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool ends_in(const char *text, const char *ending)
{
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

static bool is_whole(const struct node *check)
{
    const struct node *take = node_find(check, "take");
    return check->kind == NODE_MAP &&
           (!node_find(check, "regex") || (take && take->text && strcmp(take->text, "all") == 0));
}

/* A whole file with a tolerance is stored as the root mean square of its numbers, which may show
 * that two files differ but never that they agree. The checks without `equals` have the result
 * columns, in order. */
static bool is_root_mean_square(const struct comparison *comparison, const struct summary *summary,
                                size_t output)
{
    const struct column *outputs = comparison->schema.outputs;
    size_t position = 0;
    for (size_t i = 0; i < output; i++)
        position += outputs[i].role == ROLE_RESULT && !ends_in(outputs[i].name, CHECK_EXACT);
    const struct node *checks = config_program_key(comparison_config(comparison, summary),
                                                   summary->stored->implementation, "check");
    for (size_t i = 0; outputs[output].type == SPEEDUP_REAL && i < node_length(checks); i++) {
        const struct node *check = node_item(checks, i);
        if (!node_find(check, "equals") && position-- == 0)
            return is_whole(check);
    }
    return false;
}

/* Of the file behind a root mean square; "" if it was not stored. */
static const char *digest_of(const struct schema *schema, const struct summary *summary,
                             size_t output)
{
    const int digest = schema_find_companion(schema, output, CHECK_DIGEST);
    return digest >= 0 ? summary->stored->outputs[digest] : "";
}

static bool differ_in(const struct schema *schema, size_t output, const struct summary *a,
                      const struct summary *b)
{
    const struct column *column = &schema->outputs[output];
    const char *left = a->stored->outputs[output];
    const char *right = b->stored->outputs[output];
    if (!*left || !*right) {
        /* A file without numbers has no tolerance. */
        left = digest_of(schema, a, output);
        right = digest_of(schema, b, output);
        return *left && *right && strcmp(left, right) != 0;
    }
    const double x = a->stored->output_means[output];
    const double y = b->stored->output_means[output];
    const double allowed = column->absolute + column->tolerance * fmax(fabs(x), fabs(y));
    return strcmp(left, right) != 0 && !(allowed > 0 && fabs(x - y) <= allowed);
}

/* Whichever implementation gave an answer, it is the problem's. */
static struct disagreement find_in_columns(const struct schema *schema, struct selection cases)
{
    const struct summary *first = cases.items[0];
    for (size_t i = 1; i < cases.count; i++)
        for (size_t j = 0; cases.items[i]->label != first->label && j < schema->output_count; j++)
            if (schema->outputs[j].role == ROLE_RESULT &&
                differ_in(schema, j, first, cases.items[i]))
                return (struct disagreement){DISAGREE_IN_COLUMN, first, cases.items[i],
                                             output_column(j)};
    return (struct disagreement){0};
}

static struct disagreement find_in_run(struct selection cases)
{
    for (size_t i = 0; i < cases.count; i++)
        if (cases.items[i]->pairs && cases.items[i]->flags & FLAG_CHANGED_ANSWER)
            return (struct disagreement){DISAGREE_IN_RUN, cases.items[i]->baseline, cases.items[i],
                                         COLUMN_NONE};
    return (struct disagreement){0};
}

/* A folder's cases were held to each other, so one whose file is identical, or was compared by
 * `ab`, vouches for all. An `ab` that stored no digests compared no files either. */
static bool is_vouched_for(const struct schema *schema, size_t output, struct selection cases,
                           const char *label)
{
    for (size_t i = 0; i < cases.count; i++) {
        const struct summary *summary = cases.items[i];
        const char *digest = digest_of(schema, summary, output);
        if (summary->label == label && summary->baseline && *digest &&
            (summary->pairs || strcmp(digest, digest_of(schema, summary->baseline, output)) == 0))
            return true;
    }
    return false;
}

static struct disagreement find_unknown(const struct comparison *comparison, struct selection cases)
{
    const struct schema *schema = &comparison->schema;
    for (size_t output = 0; output < schema->output_count; output++) {
        const char *vouched = NULL;
        for (size_t i = 0; schema->outputs[output].role == ROLE_RESULT && i < cases.count; i++) {
            const struct summary *summary = cases.items[i];
            if (!summary->baseline || summary->baseline == summary || summary->label == vouched ||
                !is_root_mean_square(comparison, summary->baseline, output))
                continue;
            if (!is_vouched_for(schema, output, cases, summary->label))
                return (struct disagreement){DISAGREE_MAYBE, summary->baseline, summary,
                                             output_column(output)};
            vouched = summary->label;
        }
    }
    return (struct disagreement){0};
}

/* `cases` are ok, and ran the same steps of one problem. */
static bool check_answer(struct comparison *comparison, struct selection cases,
                         struct disagreements *found, struct speedup_error *error)
{
    struct disagreement one = find_in_columns(&comparison->schema, cases);
    one = one.first ? one : find_in_run(cases);
    one = one.first ? one : find_unknown(comparison, cases);
    if (!one.first)
        return true;
    found->items =
        arena_grow(&comparison->joined.arena, found->items, found->count, sizeof one, error);
    if (!found->items)
        return false;
    found->items[found->count++] = one;
    found->certain += one.kind != DISAGREE_MAYBE;
    return true;
}

/* By steps, then by folder, then as the experiment orders its cases. */
static int compare_steps(const void *left, const void *right, void *experiment)
{
    const struct summary *a = *(const struct summary *const *)left;
    const struct summary *b = *(const struct summary *const *)right;
    if (a->steps != b->steps)
        return a->steps < b->steps ? -1 : 1;
    const struct dimensions by =
        dimensions_join(dimensions_of(COLUMN_LABEL), experiment_axes(experiment));
    return experiment_compare(experiment, &by, a, b);
}

static bool check_problem(struct comparison *comparison, struct selection problem,
                          struct disagreements *found, struct speedup_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < problem.count; i++)
        if (summary_is_ok(problem.items[i]))
            problem.items[count++] = problem.items[i];
    qsort_r(problem.items, count, sizeof *problem.items, compare_steps, &comparison->joined);
    bool ok = true;
    for (size_t start = 0, end = 0; ok && start < count; start = end) {
        while (end < count && problem.items[end]->steps == problem.items[start]->steps)
            end++;
        ok = check_answer(comparison, (struct selection){problem.items + start, end - start}, found,
                          error);
    }
    return ok;
}

bool disagreements_find(struct comparison *comparison, struct disagreements *found,
                        struct speedup_error *error)
{
    struct experiment *joined = &comparison->joined;
    struct groups problems;
    *found = (struct disagreements){0};
    bool ok =
        experiment_group(joined, &joined->arena, joined->cases,
                         dimensions_join(joined->problem_axes, joined->sizes), &problems, error);
    for (size_t i = 0; ok && i < problems.count; i++)
        ok = check_problem(comparison, problems.items[i], found, error);
    return ok;
}
