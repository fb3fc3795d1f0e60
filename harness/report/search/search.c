#include "report/search/search.h"

#include "report/case_csv.h"
#include "report/search/figure.h"
#include "report/search/settings.h"
#include "report/search/tables.h"
#include "report/text/wording.h"

#include <math.h>

/* Stands in for a winner where there is none: a failed finalist with its settings left out. */
static const struct summary *without_settings(const struct summary *finalist,
                                              const struct schema *schema, struct arena *arena,
                                              struct speedup_error *error)
{
    struct {
        struct summary summary;
        struct stored_case stored;
        const char *cells[SPEEDUP_MAX_PARAMETERS];
    } *copy = arena_array(arena, 1, sizeof *copy, error);
    if (!copy)
        return NULL;
    for (size_t i = 0; i < schema->parameter_count; i++)
        copy->cells[i] =
            schema->parameters[i].role == ROLE_PROBLEM ? finalist->stored->parameters[i] : "";
    copy->stored = *finalist->stored;
    copy->stored.parameters = copy->cells;
    copy->summary = *finalist;
    copy->summary.stored = &copy->stored;
    return &copy->summary;
}

static bool write_best(struct contests *contests, const char *folder, struct speedup_error *error)
{
    struct arena *arena = &contests->arena;
    struct selection best = {arena_array(arena, contests->count, sizeof *best.items, error), 0};
    for (; best.items && best.count < contests->count; best.count++) {
        const struct contest *each = &contests->items[best.count];
        best.items[best.count] = each->winner
                                     ? each->winner
                                     : without_settings(each->finalists.items[0],
                                                        contests->experiment->schema, arena, error);
        if (!best.items[best.count])
            return false;
    }
    return best.items && summary_csv_write(contests->experiment, best, folder, "best.csv", error);
}

static bool add_table(struct document *document, const struct contests *contests,
                      search_table_builder *build, const char *folder, struct speedup_error *error)
{
    struct table table = {0};
    const bool ok = build(contests, &table, error) &&
                    document_table(document, &table, folder, TABLE_ON_CONSOLE, error);
    table_free(&table);
    return ok;
}

/* The answer that all are held to is that of one case, which may itself be the wrong one. */
static void warn_of_reference(struct document *document, const struct contests *contests)
{
    for (const struct contest *each = contests->items; each < contests->items + contests->count;
         each++) {
        size_t counts[STATUS_COUNT] = {0};
        for (size_t i = 0; i < each->tried.count; i++)
            counts[each->tried.items[i]->stored->status]++;
        if (each->winner && counts[STATUS_MISMATCH] > counts[STATUS_OK]) {
            document_warn(document,
                          "%s: most cases of %s gave another answer than the reference; make sure "
                          "that its answer is the right one",
                          contests->experiment->name, each->winner->stored->implementation);
            return;
        }
    }
}

/* Problems differ in what they cost, so across them the highest gain is named. */
static const struct contest *find_best(const struct contests *contests)
{
    const struct contest *best = NULL;
    for (const struct contest *each = contests->items; each < contests->items + contests->count;
         each++) {
        if (each->winner && (!best || (each->problem == best->problem
                                           ? contests_cost(contests, each->winner) <
                                                 contests_cost(contests, best->winner)
                                           : contests_gain(contests, each->winner).value >
                                                 contests_gain(contests, best->winner).value)))
            best = each;
    }
    return best;
}

static void add_answer(struct document *document, const struct contests *contests)
{
    const struct experiment *experiment = contests->experiment;
    const struct contest *best = find_best(contests);
    const int measure = contests_measure(contests);
    struct buffer text = {0};
    if (!best) {
        buffer_add(&text, "The search has no winner.");
        document_answer(document, &text, measure);
        return;
    }
    const struct estimate gain = contests_gain(contests, best->winner);
    buffer_format(&text, "The best of %zu case%s tried for ", best->tried.count,
                  best->tried.count == 1 ? "" : "s");
    wording_case(&text, experiment, best->winner,
                 dimensions_join(dimensions_of(COLUMN_IMPLEMENTATION), experiment->problem_axes));
    buffer_add(&text, " is ");
    settings_describe(&text, experiment, best->winner, NULL);
    buffer_add(&text, ". ");
    wording_measure(&text, experiment, measure);
    buffer_add(&text, ": ");
    wording_estimate(&text, measure_of(best->winner, measure, SPREAD_INTERVAL),
                     column_quantity(schema_column(experiment->schema, measure)));
    if (isfinite(gain.value) && best->winner->baseline != best->winner) {
        buffer_add(&text, ", a gain of ");
        wording_estimate(&text, gain, QUANTITY_RATIO);
        buffer_add(&text, " over the baseline");
    }
    buffer_add_char(&text, '.');
    document_answer(document, &text, measure);
}

static void add_advice(const struct contests *contests, struct buffer *advice)
{
    const struct experiment *experiment = contests->experiment;
    const struct summary *best = NULL;
    for (size_t i = 0; i < contests->count; i++) {
        const struct contest *contest = &contests->items[i];
        if (contests_cost(contests, contest->winner) < contests_cost(contests, best))
            best = contest->winner;
        if (!best || (i + 1 < contests->count && contest[1].problem == contest->problem))
            continue;
        struct buffer name = {0};
        wording_case(
            &name, experiment, best,
            dimensions_join(dimensions_of(COLUMN_IMPLEMENTATION), experiment->problem_axes));
        buffer_format(advice, "To run the winner of %s (%s):\n  ", experiment->name,
                      buffer_text(&name));
        settings_add_words(advice, experiment, best);
        buffer_add_char(advice, '\n');
        advice->failed |= name.failed;
        buffer_free(&name);
        best = NULL;
    }
}

bool search_report(struct document *document, const struct stored_experiment *stored,
                   const char *tables_folder, const char *figures_folder, struct buffer *advice,
                   struct speedup_error *error)
{
    struct contests contests;
    bool ok = contests_find(&contests, &stored->experiment, stored->samples.searched, error);
    if (ok)
        add_answer(document, &contests);
    ok = ok && write_best(&contests, stored->folder, error) &&
         add_table(document, &contests, winners_table, tables_folder, error) &&
         add_table(document, &contests, influence_table, tables_folder, error) &&
         (contests.count == 0 || search_figures(document, &contests, figures_folder, error));
    if (ok) {
        warn_of_reference(document, &contests);
        add_advice(&contests, advice);
    }
    contests_free(&contests);
    return ok && buffer_check(advice, error);
}
