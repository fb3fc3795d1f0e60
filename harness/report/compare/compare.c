#include "report/compare/compare.h"

#include "base/file.h"
#include "report/case_csv.h"
#include "report/compare/tables.h"
#include "report/figure/defaults.h"
#include "report/standard/machine.h"
#include "report/text/wording.h"

#include <string.h>

enum { MOST_SPLITS = 12, MOST_CASES_NAMED = 20 };

struct compare {
    const struct compare_request *request;
    struct compare_inputs inputs;
    struct document document;
    struct arena arena;
};

static bool add_table(struct compare *compare, struct table *table, const char *folder,
                      unsigned uses, struct speedup_error *error)
{
    const bool ok = document_table(&compare->document, table, folder, uses, error);
    table_free(table);
    return ok;
}

static bool add_figures(struct compare *compare, const struct comparison *comparison,
                        const char *folder, struct speedup_error *error)
{
    struct experiment shared = comparison->joined;
    struct figure_request figures[2];
    shared.cases = comparison->shared;
    dimensions_add(&shared.problem_axes, DIMENSION_LABEL);
    if (!default_overview(&shared, &compare->arena, "time", MEASURE_SECONDS_PER_STEP, &figures[0],
                          error))
        return false;
    figures[0].panels = DIMENSION_LABEL;
    figures[1] = figures[0];
    figures[1].common.name = "ratio";
    figures[1].y = MEASURE_SPEEDUP;
    figures[1].y_label = "Ratio: above 1 is faster";
    figures[1].omits_baseline = figures[1].log_y = true;
    return document_figures(&compare->document, &shared, figures, SPEEDUP_COUNT(figures),
                            MOST_SPLITS, folder, error);
}

static void warn_of_failures(struct compare *compare, const struct comparison *comparison)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->joined.cases.count; i++)
        count += status_is_failure(comparison->joined.cases.items[i]->stored->status);
    if (count > 0)
        document_warn(&compare->document, "%s: failed cases are left out: %zu",
                      comparison->joined.name, count);
}

/* Two programs under one workload can have the same cases, so such a pairing is only a guess. */
static void warn_of_other_names(struct compare *compare, const struct comparison *comparison)
{
    const struct experiment *first = NULL;
    for (size_t i = 0; i < compare->inputs.folder_count && comparison->shared.count > 0; i++) {
        const struct experiment *part = comparison->parts[i];
        first = first ? first : part;
        if (part && strcmp(part->name, first->name) != 0)
            document_warn(&compare->document, "%s in %s has no namesake, and is compared with %s",
                          part->name, compare->inputs.labels[i], first->name);
    }
}

static bool add_experiment(struct compare *compare, struct comparison *comparison,
                           struct speedup_error *error)
{
    const char *name = comparison->joined.name;
    const char *tables =
        arena_format(&compare->arena, error, "%s/%s/tables", compare->request->out, name);
    const char *figures =
        arena_format(&compare->arena, error, "%s/%s/figures", compare->request->out, name);
    struct disagreement *found = NULL;
    size_t count = 0;
    struct table table = {0};
    if (!tables || !figures || !comparison_disagreements(comparison, &found, &count, error))
        return false;
    document_experiment(&compare->document, &comparison->joined);
    warn_of_other_names(compare, comparison);
    warn_of_failures(compare, comparison);

    compare_times_table(&compare->inputs, comparison, &table);
    if (!add_table(compare, &table, tables, TABLE_ON_CONSOLE, error))
        return false;
    if (count > 0)
        document_warn(&compare->document,
                      "%s: the same problem at the same step count gave different answers; see "
                      "%s/answers.md",
                      name, tables);
    compare_answers_table(comparison, found, count, &table);
    if (!add_table(compare, &table, tables, TABLE_ON_CONSOLE, error) ||
        (comparison->shared.count > 0 && !add_figures(compare, comparison, figures, error)))
        return false;

    compare_unmatched_table(&compare->inputs, comparison, &table);
    if (table_row_count(&table) > 0)
        document_say(&compare->document,
                     "  Cases that not every folder has: %zu, in %s/unmatched.md",
                     table_row_count(&table), tables);
    return add_table(compare, &table, tables, 0, error);
}

static bool name_regression(struct compare *compare, const struct experiment *joined,
                            const struct summary *summary, struct speedup_error *error)
{
    struct buffer text = {0};
    wording_case(&text, joined, summary, experiment_axes(joined));
    const char *name = arena_take(&compare->arena, &text, error);
    if (name)
        document_warn(&compare->document, "%s: %s is %.1f%% slower in %s", joined->name, name,
                      100 * (summary_speedup(summary->baseline, summary).value - 1),
                      summary->label);
    return name != NULL;
}

static bool find_regressions(struct compare *compare, bool *is_slower, struct speedup_error *error)
{
    const struct comparison *first = compare->inputs.comparisons;
    const struct comparison *end = first + compare->inputs.comparison_count;
    const double limit = compare->request->limit_percent;
    size_t tests = 0;
    size_t untested = 0;
    for (const struct comparison *each = first; each < end; each++) {
        for (size_t i = 0; i < each->shared.count; i++) {
            const struct summary *summary = each->shared.items[i];
            tests += comparison_is_testable(summary);
            untested += summary->baseline != summary && !comparison_is_testable(summary);
        }
    }
    size_t slower = 0;
    for (const struct comparison *each = first; each < end; each++)
        for (size_t i = 0; i < each->shared.count; i++)
            if (comparison_is_regression(each->shared.items[i], limit, tests) &&
                ++slower <= MOST_CASES_NAMED &&
                !name_regression(compare, &each->joined, each->shared.items[i], error))
                return false;
    if (untested > 0)
        document_warn(
            &compare->document,
            "cases not tested for a slowdown, as that takes two samples both there and in "
            "the first folder: %zu",
            untested);
    document_say(&compare->document, "Significantly more than %g%% slower: %zu of %zu cases", limit,
                 slower, tests);
    *is_slower = slower > 0;
    return true;
}

static bool write_csv(struct compare *compare, struct speedup_error *error)
{
    struct buffer text = {0};
    const bool ok = folder_create(compare->request->out, error) &&
                    compare_csv_format(compare->inputs.comparisons,
                                       compare->inputs.comparison_count, &text, error) &&
                    file_write_in(compare->request->out, "compare.csv", &text, error);
    buffer_free(&text);
    return ok;
}

static bool write_comparison(struct compare *compare, bool *is_slower, struct speedup_error *error)
{
    struct compare_inputs *inputs = &compare->inputs;
    const char *out = compare->request->out;
    bool ok = write_csv(compare, error);
    for (size_t i = 0; ok && i < inputs->comparison_count; i++)
        ok = add_experiment(compare, &inputs->comparisons[i], error);
    if (!ok)
        return false;

    struct table table = {0};
    document_say(&compare->document, "%s", "");
    compare_overview_table(inputs, &table);
    if (!add_table(compare, &table, out, TABLE_IN_FRONT | TABLE_ON_CONSOLE, error))
        return false;
    machine_differences(inputs->machines, inputs->labels, inputs->folder_count, &table);
    if (!add_table(compare, &table, out, TABLE_IN_FRONT, error))
        return false;
    if (compare->request->has_limit && !find_regressions(compare, is_slower, error))
        return false;

    struct buffer lead = {0};
    for (size_t i = 0; i < inputs->folder_count; i++)
        buffer_format(&lead, "%s%s", i ? " · " : "", inputs->labels[i]);
    ok = buffer_check(&lead, error) &&
         document_finish(&compare->document, out, "Speedup comparison", buffer_text(&lead), error);
    buffer_free(&lead);
    return ok;
}

bool compare_folders(const struct compare_request *request, const struct report_options *options,
                     struct speedup_error *error)
{
    struct compare compare = {.request = request, .document = {.options = options, .label = ""}};
    struct report_outcome outcome = {0};
    outcome.is_bad_input = !compare_inputs_read(request, &compare.document, &compare.inputs, error);
    const bool ok = !outcome.is_bad_input && write_comparison(&compare, &outcome.is_slower, error);
    *options->outcome = outcome;
    compare_inputs_free(&compare.inputs);
    document_free(&compare.document);
    arena_free(&compare.arena);
    return ok;
}
