#include "analysis/comparison.h"

#include "analysis/resolution.h"
#include "analysis/spelling.h"
#include "base/error.h"
#include "base/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A metric whose unit cannot be converted is another metric, NAME_2 for the second folder. */
static bool join_column(struct comparison *comparison, struct column column, size_t folder,
                        int *dimension, struct speedup_error *error)
{
    struct schema *joined = &comparison->schema;
    for (;;) {
        *dimension = dimension_find(joined, column.name);
        if (!column_is_output(*dimension) || !column_is_metric(&column) ||
            !isnan(unit_factor(column.unit, schema_column(joined, *dimension)->unit)))
            break;
        column.name =
            arena_format(&comparison->joined.arena, error, "%s_%zu", column.name, folder + 1);
        if (!column.name)
            return false;
    }
    if (column_is_own(*dimension) && !schema_add(joined, &column, error))
        return false;
    *dimension = dimension_find(joined, column.name);
    struct column *output =
        column_is_output(*dimension) ? &joined->outputs[output_index(*dimension)] : NULL;
    if (output && column_better(output) == SPEEDUP_BY_UNIT)
        output->better = column.better;
    return true;
}

static bool join_columns(struct comparison *comparison, size_t folder, struct speedup_error *error)
{
    const struct schema *own = comparison->parts[folder]->schema;
    struct column_source *sources =
        arena_array(&comparison->joined.arena, COLUMN_COUNT, sizeof *sources, error);
    comparison->sources[folder] = sources;
    for (int i = 0; sources && i < COLUMN_COUNT; i++)
        sources[i] = (struct column_source){COLUMN_NONE, 1};
    for (int i = 0; sources && i < COLUMN_COUNT; i++) {
        const struct column *column = schema_column(own, i);
        int place = COLUMN_NONE;
        if (!column || column_is_own(i))
            continue;
        if (!join_column(comparison, *column, folder, &place, error))
            return false;
        sources[place].dimension = i;
        if (column_is_metric(column) && column_is_output(place))
            sources[place].factor =
                unit_factor(column->unit, schema_column(&comparison->schema, place)->unit);
    }
    return sources != NULL;
}

static struct moments scale_moments(struct moments moments, double factor)
{
    moments.mean *= factor;
    moments.deviation *= factor;
    moments.minimum *= factor;
    moments.maximum *= factor;
    moments.error *= factor;
    return moments;
}

/* Gives a copy of a part's summary its cells and metrics where the joined columns have them. */
static bool move_cells(struct comparison *comparison, const struct experiment *part,
                       struct summary *summary, const struct column_source *sources,
                       struct speedup_error *error)
{
    struct arena *arena = &comparison->joined.arena;
    const struct schema *schema = &comparison->schema;
    struct stored_case *copy = arena_array(arena, 1, sizeof *copy, error);
    const char **parameters = arena_array(arena, schema->parameter_count, sizeof(char *), error);
    const char **outputs = arena_array(arena, schema->output_count, sizeof(char *), error);
    double *means = arena_array(arena, schema->output_count, sizeof *means, error);
    struct moments *metrics =
        arena_array(arena, schema_metric_count(schema), sizeof *metrics, error);
    if (!copy || !parameters || !outputs || !means || !metrics)
        return false;
    memcpy(metrics, summary->metrics, OWN_METRIC_COUNT * sizeof *metrics);
    for (size_t i = 0; i < schema->parameter_count; i++)
        parameters[i] = summary_cell(summary, sources[parameter_column(i)].dimension);
    for (size_t i = 0; i < schema->output_count; i++) {
        const int source = sources[output_column(i)].dimension;
        const double factor = sources[output_column(i)].factor;
        outputs[i] = summary_cell(summary, source);
        means[i] = factor * summary_number(summary, source);
        metrics[output_column(i)] = !column_is_output(source)
                                        ? moments_of(NULL, 0)
                                        : scale_moments(summary->metrics[source], factor);
    }
    *copy = *summary->stored;
    copy->parameters = parameters;
    copy->outputs = outputs;
    copy->output_means = means;
    summary->stored = copy;
    summary->metrics = metrics;
    return spelling_unify(comparison->parts, COMPARISON_MAX_FOLDERS, part, schema, arena,
                          parameters, error);
}

static bool add_cases(struct comparison *comparison, size_t folder, const char *label,
                      struct summary *summaries, struct speedup_error *error)
{
    const struct experiment *part = comparison->parts[folder];
    comparison->joined.lacks_full_steps |= part->lacks_full_steps;
    for (size_t i = 0; i < part->cases.count; i++) {
        struct summary *summary = &summaries[i];
        *summary = *part->cases.items[i];
        summary->label = label;
        summary->baseline = summary->best_serial = summary->own_serial = NULL;
        summary->serial_fraction = NAN;
        summary->is_weak = false;
        summary->flags &= ~(unsigned)(FLAG_SUPERLINEAR | FLAG_IMPRECISE);
        if (!move_cells(comparison, part, summary, comparison->sources[folder], error))
            return false;
    }
    return true;
}

/* The two samples of a pair have one repetition number. */
static bool pair_samples(struct summary *summary, struct speedup_error *error)
{
    const struct stored_case *own = summary->stored;
    const struct stored_case *first = summary->baseline->stored;
    double *log_ratios = calloc(own->sample_count, sizeof *log_ratios);
    if (!log_ratios)
        return FAIL_NO_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < own->sample_count && j < first->sample_count;) {
        const struct sample *ours = &own->samples[i];
        const struct sample *theirs = &first->samples[j];
        if (ours->repetition == theirs->repetition)
            log_ratios[count++] =
                log(sample_seconds_per_step(theirs) / sample_seconds_per_step(ours));
        i += ours->repetition <= theirs->repetition;
        j += theirs->repetition <= ours->repetition;
    }
    summary->paired_speedup = ratio_of_pairs(log_ratios, count);
    resolution_widen_ratio(&summary->paired_speedup, summary->tick, summary->baseline->tick);
    summary->is_paired = isnormal(summary->paired_speedup.value);
    free(log_ratios);
    return true;
}

static bool set_baseline(const struct comparison *comparison, struct summary *summary,
                         const struct summary *first, struct speedup_error *error)
{
    /* A whole process takes longer than the part that it times itself, by any amount. */
    summary->has_unlike_clock =
        summary_is_ok(first) && (summary->flags ^ first->flags) & FLAG_WALL_TIME;
    if (summary->has_unlike_clock)
        return true;
    summary->baseline = first;
    const struct experiment *part = comparison_part(comparison, summary);
    if (summary == first || !summary_is_ok(first) || !*part->pairing ||
        strcmp(part->pairing, comparison->parts[0]->pairing) != 0)
        return true;
    if (!pair_samples(summary, error))
        return false;
    const double percent = part->config->precision;
    if (percent > 0 && !summary_is_precise(summary, percent))
        summary->flags |= FLAG_IMPRECISE;
    return true;
}

static bool match_cases(struct comparison *comparison, const char *const *labels,
                        struct speedup_error *error)
{
    struct experiment *joined = &comparison->joined;
    struct selection *shared = &comparison->shared;
    shared->items = arena_array(&joined->arena, joined->cases.count, sizeof *shared->items, error);
    if (!shared->items || !experiment_group(joined, &joined->arena, joined->cases,
                                            experiment_axes(joined), &comparison->matches, error))
        return false;
    for (size_t i = 0; i < comparison->matches.count; i++) {
        const struct selection *match = &comparison->matches.items[i];
        const struct summary *first = match->items[0];
        const size_t before = shared->count;
        for (size_t j = 0; j < match->count; j++) {
            if (!summary_is_ok(match->items[j]))
                continue;
            shared->items[shared->count++] = match->items[j];
            if (first->label == labels[0] &&
                !set_baseline(comparison, &joined->summaries[match->items[j] - joined->summaries],
                              first, error))
                return false;
        }
        if (shared->count - before < 2)
            shared->count = before;
    }
    return true;
}

bool comparison_join(struct comparison *comparison, const char *const *labels, size_t folder_count,
                     struct speedup_error *error)
{
    struct experiment *joined = &comparison->joined;
    struct schema *schema = &comparison->schema;
    size_t count = 0;
    for (size_t i = 0; i < folder_count; i++) {
        const struct experiment *part = comparison->parts[i];
        if (part && !joined->name) {
            *schema = *part->schema;
            *joined = (struct experiment){.name = part->name,
                                          .workload = part->workload,
                                          .baseline = labels[0],
                                          .pairing = "",
                                          .config = part->config,
                                          .schema = schema};
        }
        if (part && !join_columns(comparison, i, error))
            return false;
        schema->features |= part ? part->schema->features : 0;
        count += part ? part->cases.count : 0;
    }
    joined->summaries = arena_array(&joined->arena, count, sizeof *joined->summaries, error);
    if (!joined->summaries)
        return false;
    for (size_t i = 0, added = 0; i < folder_count; i++) {
        const struct experiment *part = comparison->parts[i];
        if (part && !add_cases(comparison, i, labels[i], joined->summaries + added, error))
            return false;
        added += part ? part->cases.count : 0;
    }
    return experiment_arrange(joined, count, error) && match_cases(comparison, labels, error);
}

size_t comparison_folder(const struct comparison *comparison, const struct summary *summary)
{
    /* The parts' cases follow each other among the joined ones. */
    size_t position = (size_t)(summary - comparison->joined.summaries);
    const struct experiment *const *part = comparison->parts;
    for (; !*part || position >= (*part)->cases.count; part++)
        position -= *part ? (*part)->cases.count : 0;
    return (size_t)(part - comparison->parts);
}

const struct summary *comparison_in_folder(const struct selection *match, const char *label)
{
    for (size_t i = 0; i < match->count; i++)
        if (match->items[i]->label == label)
            return match->items[i];
    return NULL;
}

const char *comparison_verdict(const struct summary *summary)
{
    const struct ratio ratio = summary_speedup(summary, summary->baseline);
    if (summary->baseline == summary || isnan(ratio.value))
        return "";
    const double factor = ratio_interval_factor(ratio);
    if (ratio.value / factor > 1)
        return "faster";
    return ratio.value * factor < 1 ? "slower" : "inconclusive";
}

bool comparison_is_testable(const struct summary *summary)
{
    return summary->baseline != summary &&
           !isnan(summary_speedup(summary, summary->baseline).log_error);
}

bool comparison_is_regression(const struct summary *summary, double percent, size_t tests)
{
    return comparison_is_testable(summary) &&
           ratio_p_above(summary_speedup(summary->baseline, summary), 1 + percent / 100) <
               regression_level(tests);
}

void comparison_free(struct comparison *comparison)
{
    arena_free(&comparison->joined.arena);
}
