#include "analysis/comparison.h"

#include "analysis/join.h"
#include "analysis/scaling.h"
#include "base/unit.h"
#include "results/legacy.h"

#include <string.h>

/* ---- Joining the columns --------------------------------------------------------------------- */

/* Where a part has one of the joined columns. */
struct column_source {
    int column;    /* or COLUMN_NONE */
    double factor; /* to the joined column's unit */
};

/* Of a command's columns, the config names these; the others are its checks and their companions.
 */
static bool column_is_users(const struct column *column)
{
    return column->role == ROLE_PROBLEM || column->role == ROLE_TUNING || column_is_metric(column);
}

/* A command's check is called speedup.NAME in a folder whose config uses NAME. It must then have
 * that name in all folders, or it would be joined to the config's column. NULL without memory. */
static const char *common_name(struct comparison *comparison, const struct stored_experiment *part,
                               const struct column *column, struct speedup_error *error)
{
    const char *qualified =
        arena_format(&comparison->joined.arena, error, OWN_PREFIX "%s", column->name);
    if (!qualified || !config_defines_workload(&part->config) || column_is_users(column))
        return qualified ? column->name : NULL;
    for (size_t i = 0; i < COMPARISON_MAX_FOLDERS; i++) {
        const struct schema *other =
            comparison->parts[i] ? comparison->parts[i]->experiment.schema : NULL;
        if (other && (schema_has_name(other, qualified) ||
                      (schema_has_name(other, column->name) &&
                       column_is_users(schema_column(other, schema_find(other, column->name))))))
            return qualified;
    }
    return column->name;
}

/* Finds or adds the joined column for one of a part's. A metric whose unit cannot be converted is
 * another metric, NAME_2 for the second folder. */
static bool join_column(struct comparison *comparison, struct column column, size_t folder,
                        int *place, struct speedup_error *error)
{
    struct schema *joined = &comparison->schema;
    column.name = common_name(comparison, comparison->parts[folder], &column, error);
    while (column.name) {
        if (!schema_has_name(joined, column.name) && !schema_add(joined, &column, error))
            return false;
        *place = schema_find(joined, column.name);
        if (!column_is_output(*place))
            return true;
        struct column *output = &joined->outputs[output_index(*place)];
        if (!column_is_metric(&column) || !isnan(unit_factor(column.unit, output->unit))) {
            if (column_better(output) == SPEEDUP_BY_UNIT)
                output->better = column.better;
            return true;
        }
        column.name =
            arena_format(&comparison->joined.arena, error, "%s_%zu", column.name, folder + 1);
    }
    return false;
}

/* Fills in the part's `sources`, by joined column. */
static bool join_columns(struct comparison *comparison, size_t folder,
                         struct column_source sources[COLUMN_COUNT], struct speedup_error *error)
{
    const struct schema *own = comparison->parts[folder]->experiment.schema;
    for (int i = 0; i < COLUMN_COUNT; i++)
        sources[i] = (struct column_source){COLUMN_NONE, 1};
    for (int i = 0; i < COLUMN_COUNT; i++) {
        const struct column *column = schema_column(own, i);
        int place = COLUMN_NONE;
        if (!column || column_is_own(i))
            continue;
        if (!join_column(comparison, *column, folder, &place, error))
            return false;
        sources[place].column = i;
        if (column_is_metric(column) && column_is_output(place))
            sources[place].factor =
                unit_factor(column->unit, schema_column(&comparison->schema, place)->unit);
    }
    comparison->schema.features |= own->features;
    return true;
}

/* ---- Copying the cases ----------------------------------------------------------------------- */

/* A cell of a part's column as all the folders spell it. NULL when memory runs out. */
static const char *common_spelling(struct comparison *comparison, const struct summary *summary,
                                   int source, struct speedup_error *error)
{
    const struct experiment *part = &comparison->parts[summary->folder]->experiment;
    const struct column *column = schema_column(part->schema, source);
    const char *cell = summary_cell(summary, source);
    if (!column || !config_defines_workload(part->config) || source == part->threads)
        return cell;
    if (column_is_numeric(column))
        return legacy_restore_zeros(node_find(part->config->params, column->name), cell);
    for (size_t i = 0; i < comparison->folder_count; i++) {
        struct number_text number;
        if (comparison->parts[i] &&
            join_spelling(part->config, column, cell, comparison->parts[i]->experiment.schema,
                          &number) != cell)
            return arena_copy(&comparison->joined.arena, number.text, error);
    }
    return cell;
}

/* Moves the cells and metrics of a copied summary to where the joined schema has them. */
static bool move_columns(struct comparison *comparison, struct summary *summary,
                         const struct column_source *sources, struct speedup_error *error)
{
    struct arena *arena = &comparison->joined.arena;
    const struct schema *schema = &comparison->schema;
    struct stored_case *copy = arena_array(arena, 1, sizeof *copy, error);
    const char **parameters = arena_array(arena, schema->parameter_count, sizeof(char *), error);
    const char **outputs = arena_array(arena, schema->output_count, sizeof(char *), error);
    double *means = arena_array(arena, schema->output_count, sizeof *means, error);
    const struct metric_summary **metrics =
        arena_array(arena, schema_metric_count(schema), sizeof *metrics, error);
    bool ok = copy && parameters && outputs && means && metrics;
    for (size_t i = 0; ok && i < schema->parameter_count; i++) {
        parameters[i] =
            common_spelling(comparison, summary, sources[parameter_column(i)].column, error);
        ok = parameters[i] != NULL;
    }
    for (size_t i = 0; ok && i < schema->output_count; i++) {
        const struct column_source source = sources[output_column(i)];
        outputs[i] = summary_cell(summary, source.column);
        means[i] = source.factor * summary_number(summary, source.column);
        metrics[output_column(i)] =
            summary_convert_metric(summary, source.column, source.factor, arena, error);
        ok = metrics[output_column(i)] != NULL;
    }
    if (!ok)
        return false;
    memcpy(metrics, summary->metrics, OWN_METRIC_COUNT * sizeof *metrics);
    for (size_t i = 0; i < schema->output_count; i++)
        if (sources[output_column(i)].column == summary->objective.metric) {
            summary->objective.metric = output_column(i);
            break;
        }
    *copy = *summary->stored;
    copy->parameters = parameters;
    copy->outputs = outputs;
    copy->output_means = means;
    summary->stored = copy;
    summary->metrics = metrics;
    return true;
}

static const struct summary *moved(const struct summary *summary, const struct experiment *part,
                                   const struct summary *copies)
{
    return summary ? &copies[summary - part->summaries] : NULL;
}

/* Points a copy's references at the `copies` of its part's cases. */
static bool relink(struct summary *copy, const struct stored_experiment *part,
                   const struct summary *copies, struct arena *arena, struct speedup_error *error)
{
    copy->baseline = moved(copy->baseline, &part->experiment, copies);
    copy->best_serial = moved(copy->best_serial, &part->experiment, copies);
    copy->own_serial = moved(copy->own_serial, &part->experiment, copies);
    const struct meeting *each = copy->meetings;
    for (copy->meetings = NULL; each; each = each->next) {
        struct meeting *meeting = arena_array(arena, 1, sizeof *meeting, error);
        if (!meeting)
            return false;
        *meeting = (struct meeting){copies[each->with - part->samples.cases].stored, each->own,
                                    each->other, copy->meetings};
        copy->meetings = meeting;
    }
    return true;
}

static bool copy_part(struct comparison *comparison, size_t folder,
                      const struct column_source *sources, struct summary *copies,
                      struct speedup_error *error)
{
    const struct stored_experiment *part = comparison->parts[folder];
    bool ok = true;
    for (size_t i = 0; ok && i < part->experiment.cases.count; i++) {
        copies[i] = part->experiment.summaries[i];
        copies[i].folder = (unsigned)folder;
        copies[i].label = comparison->labels[folder];
        ok = move_columns(comparison, &copies[i], sources, error);
    }
    for (size_t i = 0; ok && i < part->experiment.cases.count; i++)
        ok = relink(&copies[i], part, copies, &comparison->joined.arena, error);
    return ok;
}

/* Without its ratios to the other cases of its own folder, and the flags that those gave it. */
static struct summary unlinked(struct summary summary)
{
    summary.objective = TIME_OBJECTIVE; /* each metric has a verdict of its own */
    summary.baseline = summary.best_serial = summary.own_serial = NULL;
    summary.serial_fraction = NAN;
    summary.is_weak = false;
    summary.flags &= ~(unsigned)(FLAG_SUPERLINEAR | FLAG_IMPRECISE);
    return summary;
}

/* It takes its axes and its order from the joined experiment. */
static bool arrange_own(struct comparison *comparison, struct summary *summaries,
                        struct speedup_error *error)
{
    struct experiment *own = &comparison->own;
    const struct experiment *joined = &comparison->joined;
    *own = *joined;
    own->arena = (struct arena){0};
    own->summaries = summaries;
    own->cases.items = arena_array(&own->arena, own->cases.count, sizeof *own->cases.items, error);
    if (!own->cases.items)
        return false;
    for (size_t i = 0; i < own->cases.count; i++) {
        summaries[i].uses = joined->summaries[i].uses;
        own->cases.items[i] = comparison_own(comparison, joined->cases.items[i]);
    }
    const struct stored_experiment *const *first = comparison->parts;
    while (!*first)
        first++;
    own->baseline = (*first)->experiment.baseline;
    own->objective = own->cases.count > 0 ? summaries->objective.metric : COLUMN_SECONDS;
    dimensions_add(&own->problem_axes, COLUMN_LABEL);
    experiment_describe_baselines(own);
    return scaling_find_settings(own, error);
}

static bool join_parts(struct comparison *comparison, struct speedup_error *error)
{
    struct experiment *joined = &comparison->joined;
    struct column_source(*sources)[COLUMN_COUNT] =
        arena_array(&joined->arena, comparison->folder_count, sizeof *sources, error);
    if (!sources)
        return false;
    size_t count = 0;
    for (size_t folder = 0; folder < comparison->folder_count; folder++) {
        if (!comparison->parts[folder])
            continue;
        if (!join_columns(comparison, folder, sources[folder], error))
            return false;
        count += comparison->parts[folder]->experiment.cases.count;
        joined->lacks_full_steps |= comparison->parts[folder]->experiment.lacks_full_steps;
    }
    struct summary *own = arena_array(&joined->arena, 2 * count, sizeof *own, error);
    if (!own)
        return false;
    for (size_t folder = 0, done = 0; folder < comparison->folder_count; folder++) {
        if (!comparison->parts[folder])
            continue;
        if (!copy_part(comparison, folder, sources[folder], own + done, error))
            return false;
        done += comparison->parts[folder]->experiment.cases.count;
    }
    for (size_t i = 0; i < count; i++)
        own[count + i] = unlinked(own[i]);
    return experiment_arrange(joined, own + count, count, error) &&
           arrange_own(comparison, own, error);
}

/* ---- Matching the cases ---------------------------------------------------------------------- */

static bool add_to_match(struct comparison *comparison, struct hash_table *keys,
                         const struct summary *summary, struct speedup_error *error)
{
    const struct case_key key = stored_case_key(&comparison->schema, summary->stored);
    size_t number = 0;
    if (!hash_table_add(keys, &key, sizeof key, &number, error))
        return false;
    struct case_match *match = &comparison->matches[number];
    if (number == comparison->match_count) {
        match->example = summary;
        match->cases = arena_array(&comparison->joined.arena, comparison->folder_count,
                                   sizeof *match->cases, error);
        if (!match->cases)
            return false;
        comparison->match_count++;
    }
    match->cases[summary->folder] = summary;
    match->ok_count += summary_is_ok(summary);
    return true;
}

static bool is_precise(const struct comparison *comparison, const struct summary *summary,
                       double percent)
{
    for (int i = 0; summary->pairs && i < (int)schema_metric_count(&comparison->schema); i++) {
        const struct contrast change = comparison_gated_change(comparison, summary, i);
        if (!isnan(change.value) && !change.is_difference && !contrast_is_precise(change, percent))
            return false;
    }
    return summary_is_precise(summary, summary->baseline, percent);
}

static bool set_baseline(struct comparison *comparison, struct summary *summary,
                         const struct summary *first, struct speedup_error *error)
{
    /* A whole process takes longer than the part that it times itself, by any amount. */
    summary->has_unlike_clock =
        summary_is_ok(first) && (summary->flags ^ first->flags) & FLAG_WALL_TIME;
    if (summary->has_unlike_clock)
        return true;
    summary->baseline = first;
    if (summary == first || !summary_is_ok(first) ||
        !stored_are_paired(comparison->parts[0], comparison->parts[summary->folder]))
        return true;
    if (!contrast_pair(summary, &comparison->schema, &comparison->joined.arena, error))
        return false;
    const double percent = comparison->parts[summary->folder]->config.precision;
    if (percent > 0 && !is_precise(comparison, summary, percent))
        summary->flags |= FLAG_IMPRECISE;
    return true;
}

static bool match_cases(struct comparison *comparison, struct speedup_error *error)
{
    struct experiment *joined = &comparison->joined;
    struct selection *shared = &comparison->shared;
    const size_t count = joined->cases.count;
    shared->items = arena_array(&joined->arena, count, sizeof *shared->items, error);
    comparison->matches = arena_array(&joined->arena, count, sizeof *comparison->matches, error);
    struct hash_table keys = {0};
    bool ok = shared->items && comparison->matches;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_to_match(comparison, &keys, joined->cases.items[i], error);
    hash_table_free(&keys);

    for (size_t i = 0; ok && i < comparison->match_count; i++) {
        const struct case_match *match = &comparison->matches[i];
        for (size_t folder = 0; ok && folder < comparison->folder_count; folder++) {
            const struct summary *summary = match->cases[folder];
            if (!summary || !summary_is_ok(summary))
                continue;
            if (match->ok_count > 1)
                shared->items[shared->count++] = summary;
            ok = !match->cases[0] || set_baseline(comparison, experiment_editable(joined, summary),
                                                  match->cases[0], error);
        }
    }
    return ok;
}

bool comparison_join(struct comparison *comparison, const struct stored_experiment *const *parts,
                     const char *const *labels, size_t folder_count, struct speedup_error *error)
{
    *comparison = (struct comparison){.labels = labels, .folder_count = folder_count};
    memcpy(comparison->parts, parts, folder_count * sizeof *parts);
    while (!*parts)
        parts++;
    const struct experiment *first = &(*parts)->experiment;
    comparison->schema = *first->schema;
    comparison->joined =
        experiment_new(first->name, first->workload, labels[0], first->config, &comparison->schema);
    return join_parts(comparison, error) && match_cases(comparison, error);
}

/* ---- Changes --------------------------------------------------------------------------------- */

bool comparison_shares_baseline(const struct comparison *comparison, const struct summary *a,
                                const struct summary *b)
{
    const struct dimensions axes = experiment_axes(&comparison->joined);
    return a->baseline && b->baseline && a->objective.metric == b->objective.metric &&
           experiment_compare(&comparison->own, &axes, a->baseline, b->baseline) == 0;
}

/* Total energy is the sum over the counters that a machine has, so it compares only like sums. */
static bool have_same_counters(const struct summary *a, const struct summary *b)
{
    for (enum energy_domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (summary_has(a, energy_domains[domain].joules) !=
            summary_has(b, energy_domains[domain].joules))
            return false;
    return true;
}

struct contrast comparison_change(const struct comparison *comparison,
                                  const struct summary *summary, int column)
{
    const struct summary *first = summary->baseline;
    if (!first || first == summary ||
        (column == COLUMN_JOULES && !have_same_counters(summary, first)))
        return NO_CONTRAST;
    return column == COLUMN_SECONDS
               ? summary_speedup(summary, first)
               : contrast_of(summary, first, column,
                             column_better(schema_column(&comparison->schema, column)));
}

const char *comparison_verdict(const struct comparison *comparison, const struct summary *summary,
                               int column)
{
    static const char *const of_time[] = {"", "inconclusive", "faster", "slower"};
    static const char *const names[] = {"", "inconclusive", "better", "worse", "higher", "lower"};
    const enum verdict verdict = contrast_verdict(comparison_change(comparison, summary, column));
    return column == COLUMN_SECONDS ? of_time[verdict] : names[verdict];
}

bool comparison_is_testable(const struct comparison *comparison, const struct summary *summary)
{
    return !isnan(comparison_change(comparison, summary, COLUMN_SECONDS).error);
}

void comparison_extractors(const struct comparison *comparison, const struct summary *summary,
                           struct extractors *extractors)
{
    const struct config *config = &comparison->parts[summary->folder]->config;
    struct speedup_error ignored; /* the program will not run again, so a mistake does no harm */
    (void)extractors_read(config, config_program(config, summary->stored->implementation),
                          extractors, &ignored);
}

static bool declares(const struct comparison *comparison, const struct summary *summary,
                     const char *name)
{
    const struct config *config = &comparison->parts[summary->folder]->config;
    return node_find(config_program(config, summary->stored->implementation)->metrics, name) ||
           node_find(config->shared.metrics, name);
}

bool comparison_is_gated(const struct comparison *comparison, const struct summary *summary,
                         int column)
{
    const struct column *about = schema_column(&comparison->schema, column);
    return column == COLUMN_SECONDS ||
           (column_is_output(column) && column_is_metric(about) &&
            column_better(about) != SPEEDUP_BY_UNIT && summary->baseline &&
            declares(comparison, summary, about->name) &&
            declares(comparison, summary->baseline, about->name));
}

struct contrast comparison_gated_change(const struct comparison *comparison,
                                        const struct summary *summary, int column)
{
    return comparison_is_gated(comparison, summary, column) &&
                   comparison_is_testable(comparison, summary)
               ? comparison_change(comparison, summary, column)
               : NO_CONTRAST;
}

void comparison_free(struct comparison *comparison)
{
    arena_free(&comparison->joined.arena);
    arena_free(&comparison->own.arena);
}
