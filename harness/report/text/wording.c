#include "report/text/wording.h"

#include "base/encoding.h"
#include "base/number.h"
#include "report/text/digits.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_NUMBERS_LISTED = 3, MOST_TEXTS_LISTED = 12 };

static void add_words(struct buffer *text, const char *name)
{
    for (; *name; name++)
        buffer_add_bytes(text, *name == '_' ? " " : name, 1);
}

void wording_heading(struct buffer *text, const char *name)
{
    /* A name of one letter is a symbol, whose case matters. */
    if (strlen(name) > 1)
        buffer_add_char(text, (char)toupper((unsigned char)*name++));
    add_words(text, name);
}

const char *wording_value(const struct experiment *experiment, const struct summary *summary,
                          int dimension)
{
    const char *cell = summary_cell(summary, dimension);
    return !*cell && dimension_is_tuning(experiment->schema, dimension) &&
                   summary_uses(summary, experiment->schema, dimension)
               ? "auto"
               : cell;
}

static bool needs_name(int dimension)
{
    return !dimension_is_implementation(dimension) && dimension != COLUMN_LABEL;
}

void wording_case(struct buffer *text, const struct experiment *experiment,
                  const struct summary *summary, struct dimensions dimensions)
{
    const size_t start = text->length;
    for (size_t i = 0; i < dimensions.count; i++) {
        const int dimension = dimensions.items[i];
        const char *value = wording_value(experiment, summary, dimension);
        if (!*value)
            continue;
        buffer_add(text, text->length > start ? ", " : "");
        if (dimension == experiment->threads && isdigit((unsigned char)*value)) {
            buffer_format(text, "%s thread%s", value, strcmp(value, "1") == 0 ? "" : "s");
            continue;
        }
        if (needs_name(dimension)) {
            add_words(text, schema_name(experiment->schema, dimension));
            buffer_add_char(text, ' ');
        }
        buffer_add(text, value);
    }
}

void wording_aside(struct buffer *text, const struct experiment *experiment,
                   const struct summary *summary, struct dimensions dimensions)
{
    const size_t bare = text->length;
    buffer_add(text, " (");
    const size_t start = text->length;
    wording_case(text, experiment, summary, dimensions);
    if (text->length > start)
        buffer_add_char(text, ')');
    else
        buffer_truncate(text, bare);
}

void wording_same(struct buffer *text, const struct schema *schema, struct dimensions dimensions)
{
    for (size_t i = 0; i < dimensions.count; i++) {
        buffer_add(text, i == 0 ? " with the same " : " and ");
        add_words(text, schema_name(schema, dimensions.items[i]));
    }
}

static void add_values(struct buffer *text, const struct experiment *experiment,
                       const struct groups *values, int dimension)
{
    const char *first = wording_value(experiment, values->items[0].items[0], dimension);
    if (needs_name(dimension)) {
        add_words(text, schema_name(experiment->schema, dimension));
        buffer_add_char(text, ' ');
    }
    buffer_add(text, first);
    if (values->count > MOST_NUMBERS_LISTED &&
        dimension_is_numeric(experiment->schema, dimension)) {
        buffer_format(
            text, " to %s",
            wording_value(experiment, values->items[values->count - 1].items[0], dimension));
        return;
    }
    const size_t listed = values->count < MOST_TEXTS_LISTED ? values->count : MOST_TEXTS_LISTED;
    for (size_t i = 1; i < listed; i++) {
        const char *value = wording_value(experiment, values->items[i].items[0], dimension);
        buffer_format(text, "%s%s", *value ? ", " : "", value);
    }
    if (listed < values->count)
        buffer_format(text, " and %zu more", values->count - listed);
}

bool wording_extent(struct buffer *text, const struct experiment *experiment,
                    struct selection cases, struct dimensions dimensions,
                    struct speedup_error *error)
{
    const size_t start = text->length;
    struct arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < dimensions.count; i++) {
        const int dimension = dimensions.items[i];
        struct groups values;
        ok = experiment_group(experiment, &arena, cases, dimensions_of(dimension), &values, error);
        if (ok && values.count > 0 &&
            *wording_value(experiment, values.items[0].items[0], dimension)) {
            buffer_add(text, text->length > start ? "; " : "");
            add_values(text, experiment, &values, dimension);
        }
    }
    arena_free(&arena);
    return ok;
}

void wording_settings(struct buffer *text, const struct experiment *experiment)
{
    const struct node *params = node_find(&experiment->config->root, "params");
    struct dimensions fixed = {0};
    for (size_t i = 0; params && i < params->count && experiment->cases.count > 0; i++) {
        const int dimension = dimension_find(experiment->schema, params->items[i].key);
        if (*summary_cell(experiment->cases.items[0], dimension))
            dimensions_add(&fixed, dimension);
    }
    fixed = dimensions_without(fixed, experiment_axes(experiment));
    fixed = dimensions_without(fixed, experiment_varying(experiment, fixed));
    buffer_format(text, "Workload %s%s", experiment->workload, fixed.count ? ": " : "");
    if (fixed.count > 0)
        wording_case(text, experiment, experiment->cases.items[0], fixed);
    buffer_add_char(text, '.');
}

const char *wording_step(const struct experiment *experiment)
{
    return *experiment->schema->step_name ? experiment->schema->step_name : "step";
}

void wording_measure(struct buffer *text, const struct experiment *experiment, int measure)
{
    const struct schema *schema = experiment->schema;
    if (column_is_output(measure)) {
        const struct column *column = &schema->outputs[output_index(measure)];
        wording_heading(text, column->name);
        if (*column->unit && column_quantity(schema_column(schema, measure)) != QUANTITY_TIME)
            buffer_format(text, " (%s)", column->unit);
    } else if ((measure == COLUMN_THROUGHPUT || measure == COLUMN_WORK_PER_JOULE) &&
               *schema->work_unit) {
        wording_heading(text, schema->work_unit);
        buffer_add(text, measure == COLUMN_THROUGHPUT ? "/s" : "/J");
    } else {
        buffer_add(text, own_columns[measure].heading);
        buffer_add(text, measure == COLUMN_SECONDS_PER_STEP ? wording_step(experiment) : "");
    }
}

void wording_baseline(struct buffer *text, const struct experiment *experiment,
                      const struct summary *baseline, struct dimensions left_out)
{
    if (!baseline) {
        buffer_add(text, experiment->baseline);
        return;
    }
    /* A thread count matters even where it is not swept. */
    struct dimensions shown =
        dimensions_join(dimensions_of(COLUMN_IMPLEMENTATION), experiment->tuning_axes);
    dimensions_add(&shown, experiment->threads);
    wording_case(text, experiment, baseline, dimensions_without(shown, left_out));
}

static void define_speedup(struct buffer *text, const struct experiment *experiment)
{
    const struct summary *first = experiment->first_baseline;
    const struct dimensions *axes = &experiment->baseline_axes;
    buffer_add(text, "Speedup is over ");
    wording_baseline(text, experiment, first, *axes);
    wording_same(text, experiment->schema, *axes);
    if (axes->count > 0) {
        buffer_add(text, ", so each of those cases is its own baseline and shows 1. To compare all "
                         "with one case, give a baseline map: baseline: {implementation: ");
        buffer_add(text, experiment->baseline);
        for (size_t i = 0; i < axes->count; i++)
            buffer_format(text, ", %s: %s", schema_name(experiment->schema, axes->items[i]),
                          wording_value(experiment, first, axes->items[i]));
        buffer_add_char(text, '}');
    }
    buffer_add_char(text, '.');
}

static void define_energy(struct buffer *text, const struct experiment *experiment)
{
    const size_t start = text->length;
    for (enum energy_domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        if (!measure_is_known(experiment, energy_domains[domain].joules))
            continue;
        const bool is_first = text->length == start;
        wording_separate(text, " ");
        buffer_format(text, "%s the %s", is_first ? "Energy is that of" : "and",
                      energy_domains[domain].name);
    }
    if (text->length > start)
        buffer_format(text, " over %s, idle power included.",
                      strcmp(experiment->workload, COMMAND_WORKLOAD) == 0
                          ? "the whole process"
                          : "a run without its set-up");
}

static bool has_value(const struct summary *summary, int measure)
{
    return isfinite(measure_of(summary, measure, SPREAD_NONE).value);
}

static void define_efficiency(struct buffer *text, const struct experiment *experiment)
{
    if (experiment->config->is_weak) {
        buffer_add(text, "The problem grows with the processors, so efficiency is the baseline's "
                         "time over this one's.");
        return;
    }
    bool has_gpu = false;
    bool has_threads = false;
    bool has_others = false;
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        const struct backend *backend = summary->stored->backend;
        if (backend->is_serial || !has_value(summary, COLUMN_EFFICIENCY))
            continue;
        const bool counts_threads = backend->has_team && experiment->scaling.count <= 1;
        has_gpu |= backend->uses_gpu;
        has_threads |= counts_threads;
        has_others |= !backend->uses_gpu && !counts_threads;
    }
    const char *cpus = has_threads && !has_others ? "the threads" : "the processors";
    buffer_add(text, "Efficiency is the speedup over ");
    if (wording_own_serial(text, experiment))
        buffer_add(text, ", divided by the ratio of their processors.");
    else if (has_gpu && (has_threads || has_others))
        buffer_format(text, ", divided by %s or CUDA cores.", cpus);
    else
        buffer_format(text, ", divided by %s.", has_gpu ? "the CUDA cores" : cpus);
}

void wording_definition(struct buffer *text, const struct experiment *experiment, int measure)
{
    if (measure == COLUMN_JOULES || measure == COLUMN_WORK_PER_JOULE)
        define_energy(text, experiment);
    if (measure < COLUMN_SPEEDUP || measure > COLUMN_AMDAHL_SERIAL_FRACTION ||
        !measure_is_known(experiment, measure))
        return;
    wording_separate(text, " ");
    switch (measure) {
    case COLUMN_SPEEDUP:
        define_speedup(text, experiment);
        if (experiment->config->is_weak)
            buffer_add(text,
                       " It is scaled: the efficiency times the processors, over the baseline's.");
        break;
    case COLUMN_SPEEDUP_VS_BEST_SERIAL:
        buffer_add(text, "Best serial is the fastest serial implementation on the same problem.");
        break;
    case COLUMN_SPEEDUP_VS_OWN_SERIAL:
        buffer_add(text, "Own serial is ");
        if (wording_own_serial(text, experiment))
            buffer_add(text, ", with its time multiplied by its processors");
        buffer_add_char(text, '.');
        break;
    case COLUMN_SPEEDUP_WITH_TRANSFERS:
        buffer_add(
            text, "With transfers, packing and copies to and from the device count on both sides.");
        break;
    case COLUMN_EFFICIENCY:
        define_efficiency(text, experiment);
        break;
    default:
        buffer_add(text, "The serial fraction is a/(a + b) in the time a + b/p on p processors, "
                         "starting from ");
        wording_own_serial(text, experiment);
        buffer_add_char(text, '.');
    }
}

static bool is_used(const struct experiment *experiment, int dimension)
{
    for (size_t i = 0; i < experiment->cases.count; i++)
        if (summary_uses(experiment->cases.items[i], experiment->schema, dimension))
            return true;
    return false;
}

void wording_best(struct buffer *text, const struct experiment *experiment, struct dimensions best)
{
    size_t named = 0;
    for (size_t i = 0; i < best.count; i++) {
        if (!is_used(experiment, best.items[i]))
            continue;
        wording_separate(text, " ");
        buffer_add(text, named++ == 0 ? "Each figure is for the fastest choice of " : "and ");
        add_words(text, schema_name(experiment->schema, best.items[i]));
    }
    buffer_add(text, named > 0 ? "." : "");
}

bool wording_short_span(struct buffer *text, double seconds)
{
    if (!(seconds < SHORTEST_SPAN_SECONDS))
        return false;
    buffer_format(text,
                  "some cases' samples span only %s, so their intervals cover only those seconds, "
                  "and another run may fall outside them; for intervals that hold, set `duration` "
                  "to %g or more, as with --set duration=30",
                  number_duration(seconds).text, SHORTEST_SPAN_SECONDS);
    return true;
}

void wording_estimate(struct buffer *text, struct estimate estimate, enum quantity quantity)
{
    const struct digits digits = digits_of(estimate, quantity, SPREAD_INTERVAL);
    buffer_add(text, digits.text);
    if (*digits.bounds && estimate.low != estimate.high)
        buffer_format(text, " (95%% interval %s)", digits.span);
}

const char *wording_spread(enum spread spread)
{
    static const char *const phrases[SPREAD_COUNT] = {"", "one standard deviation",
                                                      "the 95% interval", "minimum and maximum"};
    return phrases[spread];
}

void wording_flags(struct buffer *text, unsigned flags)
{
    const char *separator = "";
    for (int bit = 0; bit < FLAG_COUNT; bit++) {
        if (flags & 1U << bit) {
            buffer_format(text, "%s%s", separator, flag_rows[bit].phrase);
            separator = ", ";
        }
    }
}

void wording_separate(struct buffer *text, const char *separator)
{
    if (text->length > 0)
        buffer_add(text, separator);
}
