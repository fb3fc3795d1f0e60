#include "report/text/wording.h"

#include "base/number.h"
#include "base/size.h"
#include "report/text/digits.h"

#include <ctype.h>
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

/* "size 64". An implementation's name and a folder's label speak for themselves. */
static void add_named(struct buffer *text, const struct schema *schema, int dimension,
                      const char *value)
{
    if (!dimension_is_implementation(dimension) && dimension != COLUMN_LABEL) {
        add_words(text, schema_name(schema, dimension));
        buffer_add_char(text, ' ');
    }
    buffer_add(text, value);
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
        if (dimension == experiment->threads && isdigit((unsigned char)*value))
            buffer_format(text, "%s thread%s", value, strcmp(value, "1") == 0 ? "" : "s");
        else
            add_named(text, experiment->schema, dimension, value);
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

void wording_whole_case(struct buffer *text, const struct experiment *experiment,
                        const struct summary *summary)
{
    buffer_add(text, summary->stored->implementation);
    wording_aside(text, experiment, summary,
                  dimensions_join(experiment->problem_axes, experiment->tuning_axes));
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
    add_named(text, experiment->schema, dimension,
              wording_value(experiment, values->items[0].items[0], dimension));
    if (values->count > MOST_NUMBERS_LISTED &&
        dimension_is_numeric(experiment->schema, dimension)) {
        buffer_format(
            text, " to %s",
            wording_value(experiment, values->items[values->count - 1].items[0], dimension));
        return;
    }
    const size_t listed = smaller(values->count, MOST_TEXTS_LISTED);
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
    const struct node *params = experiment->config->params;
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

static bool is_named_after_unit(const struct column *column)
{
    static const char *const pairs[][2] = {{"gflops", "GFLOP/s"}, {"gb_per_second", "GB/s"}};
    for (size_t i = 0; i < SPEEDUP_COUNT(pairs); i++)
        if (strcmp(column->name, pairs[i][0]) == 0 && strcmp(column->unit, pairs[i][1]) == 0)
            return true;
    return false;
}

/* As the heading of an imported column may: `Rate (GB/s)`. */
static bool has_unit_in_name(const struct column *column)
{
    return strpbrk(column->name, "([/") && strstr(column->name, column->unit);
}

void wording_measure_name(struct buffer *text, const struct experiment *experiment, int measure)
{
    const struct column *column = schema_column(experiment->schema, measure);
    if (column->work_rate && *experiment->schema->work_unit) {
        wording_heading(text, experiment->schema->work_unit);
        buffer_add(text, column->work_rate);
    } else if (column->is_per_step && !experiment_has_steps(experiment)) {
        buffer_add(text, own_columns[COLUMN_SECONDS].heading);
    } else if (column->heading) {
        buffer_format(text, "%s%s", column->heading,
                      column->is_per_step ? wording_step(experiment) : "");
    } else if (is_named_after_unit(column)) {
        buffer_add(text, column->unit);
    } else {
        wording_heading(text, column->name);
    }
}

void wording_measure(struct buffer *text, const struct experiment *experiment, int measure)
{
    const struct column *column = schema_column(experiment->schema, measure);
    wording_measure_name(text, experiment, measure);
    /* The numbers of any other quantity come with their units. */
    if (!column->heading && *column->unit && column_quantity(column) == QUANTITY_PLAIN &&
        !is_named_after_unit(column) && !has_unit_in_name(column))
        buffer_format(text, " (%s)", column->unit);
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
        if (named++ == 0)
            wording_sentence(text, "Each figure is for the %s choice of ",
                             experiment->objective == COLUMN_SECONDS ? "fastest" : "best");
        else
            buffer_add(text, " and ");
        add_words(text, schema_name(experiment->schema, best.items[i]));
    }
    buffer_add(text, named > 0 ? "." : "");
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

void wording_sentence(struct buffer *text, const char *format, ...)
{
    wording_separate(text, " ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(text, format, arguments);
    va_end(arguments);
}
