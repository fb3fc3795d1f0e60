/* Whether the folders of a comparison give the same answers. */
#include "analysis/comparison.h"

#include <string.h>

static bool ends_in(const char *text, const char *ending)
{
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

/* A whole file with a tolerance is stored as the root mean square of its numbers, which may show
 * that two files differ but never that they agree. The checks without `equals` have the result
 * columns, in order. */
static bool is_root_mean_square(const struct comparison *comparison, const struct summary *summary,
                                size_t output)
{
    const struct column *outputs = comparison->schema.outputs;
    if (outputs[output].type != SPEEDUP_REAL)
        return false;
    size_t position = 0;
    for (size_t i = 0; i < output; i++)
        position += outputs[i].role == ROLE_RESULT && !ends_in(outputs[i].name, CHECK_EXACT);
    struct extractors list;
    comparison_extractors(comparison, summary, &list);
    for (size_t i = 0; i < list.count; i++)
        if (extractor_is_compared(&list.items[i]) && position-- == 0)
            return extractor_is_whole(&list.items[i]);
    return false;
}

/* The digest of the file behind a root mean square; "" if it was not stored. */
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

/* All implementations should give one answer, so the first case stands for its folder. */
static struct mismatch find_in_columns(const struct schema *schema, struct selection cases)
{
    const struct summary *first = cases.items[0];
    for (size_t i = 1; i < cases.count; i++)
        for (size_t j = 0; cases.items[i]->label != first->label && j < schema->output_count; j++)
            if (schema->outputs[j].role == ROLE_RESULT &&
                differ_in(schema, j, first, cases.items[i]))
                return (struct mismatch){MISMATCH_IN_COLUMN, first, cases.items[i],
                                         output_column(j)};
    return (struct mismatch){0};
}

static struct mismatch find_in_run(struct selection cases)
{
    for (size_t i = 0; i < cases.count; i++)
        if (cases.items[i]->pairs && cases.items[i]->flags & FLAG_CHANGED_ANSWER)
            return (struct mismatch){MISMATCH_IN_RUN, cases.items[i]->baseline, cases.items[i],
                                     COLUMN_NONE};
    return (struct mismatch){0};
}

/* A folder's cases were checked against each other, so one whose file is identical, or was compared
 * by `ab`, verifies them all. An `ab` that stored no digests compared no files either. */
static bool is_verified(const struct schema *schema, size_t output, struct selection cases,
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

static struct mismatch find_unverified(const struct comparison *comparison, struct selection cases)
{
    const struct schema *schema = &comparison->schema;
    for (size_t output = 0; output < schema->output_count; output++) {
        const char *verified = NULL;
        for (size_t i = 0; schema->outputs[output].role == ROLE_RESULT && i < cases.count; i++) {
            const struct summary *summary = cases.items[i];
            if (!summary->baseline || summary->baseline == summary || summary->label == verified ||
                !is_root_mean_square(comparison, summary->baseline, output))
                continue;
            if (!is_verified(schema, output, cases, summary->label))
                return (struct mismatch){MISMATCH_POSSIBLE, summary->baseline, summary,
                                         output_column(output)};
            verified = summary->label;
        }
    }
    return (struct mismatch){0};
}

/* `cases` are ok, ran the same steps of one problem, and are in order of folder. */
static bool check_answer(struct comparison *comparison, struct selection cases,
                         struct speedup_error *error)
{
    struct mismatch found = find_in_columns(&comparison->schema, cases);
    found = found.first ? found : find_in_run(cases);
    found = found.first ? found : find_unverified(comparison, cases);
    comparison->certain_mismatches += found.first && found.kind != MISMATCH_POSSIBLE;
    return !found.first || ARENA_APPEND(&comparison->joined.arena, comparison->mismatches,
                                        comparison->mismatch_count, found, error);
}

bool comparison_check_answers(struct comparison *comparison, struct speedup_error *error)
{
    const struct experiment *joined = &comparison->joined;
    struct dimensions by = dimensions_join(joined->problem_axes, joined->sizes);
    dimensions_add(&by, COLUMN_STEPS); /* which only the cases that are ok have */
    struct arena arena = {0};
    struct groups runs;
    bool ok = experiment_group(joined, &arena, joined->cases, by, &runs, error);
    for (size_t i = 0; ok && i < runs.count; i++) {
        struct groups folders;
        ok = !summary_is_ok(runs.items[i].items[0]) ||
             (experiment_group(joined, &arena, runs.items[i], dimensions_of(COLUMN_LABEL), &folders,
                               error) &&
              check_answer(comparison,
                           (struct selection){folders.items->items, runs.items[i].count}, error));
    }
    arena_free(&arena);
    return ok;
}
