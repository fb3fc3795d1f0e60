/* The energy of each case, with the power drawn at work and at rest, and why any is missing. */
#include "report/standard/standard.h"

#include "base/name.h"
#include "report/text/digits.h"

/* A case that times less than this share of its run gets a note, as its energy covers all of it. */
static const double least_timed_share = 0.9;

enum { MOST_MEASURES = 2 + 2 * DOMAIN_COUNT, MOST_REASONS = 8 };

/* Whether the GPU's and the CPU's energy say more than the total alone. */
static bool needs_parts(const struct experiment *experiment)
{
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        size_t parts = 0;
        for (enum energy_domain domain = 0; domain < DOMAIN_COUNT; domain++)
            parts += summary_has(summary, energy_domains[domain].joules);
        if (parts > (summary_has(summary, COLUMN_JOULES) ? 1U : 0U))
            return true;
    }
    return false;
}

static size_t choose_measures(const struct experiment *experiment, int measures[MOST_MEASURES])
{
    size_t count = 0;
    measures[count++] = COLUMN_JOULES;
    if (measure_is_known(experiment, COLUMN_WORK_PER_JOULE))
        measures[count++] = COLUMN_WORK_PER_JOULE;
    for (enum energy_domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        const struct energy_columns *row = &energy_domains[domain];
        if (!measure_is_known(experiment, row->joules))
            continue;
        if (needs_parts(experiment))
            measures[count++] = row->joules;
        measures[count++] = row->watts;
    }
    return count;
}

static void note_idle_power(const struct experiment *experiment, struct table *table)
{
    for (enum energy_domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        double sum = 0;
        size_t count = 0;
        for (size_t i = 0; i < experiment->cases.count; i++) {
            const struct moments *idle =
                summary_moments(experiment->cases.items[i], energy_domains[domain].idle_watts);
            sum += idle->count > 0 ? idle->mean : 0;
            count += idle->count > 0;
        }
        if (count > 0)
            table_note(table, "Idle, the %s draws %s.", energy_domains[domain].name,
                       digits_of((struct estimate){sum / (double)count, NAN, NAN}, QUANTITY_POWER,
                                 SPREAD_NONE)
                           .text);
    }
}

static void note_untimed_work(const struct experiment *experiment, struct table *table)
{
    double least = 1;
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        if (summary_has(summary, COLUMN_JOULES))
            least = fmin(least, summary_mean(summary, COLUMN_SECONDS) /
                                    summary_mean(summary, COLUMN_WALL_SECONDS));
    }
    if (least < least_timed_share)
        table_note(table,
                   "Some cases time as little as %.2g%% of their run themselves, but their energy "
                   "is of all of it.",
                   100 * least);
}

static void note_reasons(const struct experiment *experiment, struct table *table)
{
    const char *said[MOST_REASONS];
    size_t count = 0;
    for (size_t i = 0; i < experiment->cases.count && count < MOST_REASONS; i++) {
        const char *reason = experiment->cases.items[i]->stored->energy_reason;
        if (*reason && name_find(reason, said, count) < 0) {
            said[count++] = reason;
            table_note(table, "There is %s.", reason);
        }
    }
}

void energy_table(const struct experiment *experiment, struct table *table)
{
    *table = (struct table){.name = "energy", .title = "Energy", .repeats_summary = true};
    if (!schema_has(experiment->schema, COLUMN_JOULES))
        return;
    const struct dimensions axes = experiment_axes(experiment);
    int measures[MOST_MEASURES];
    const size_t count = choose_measures(experiment, measures);
    table_add_dimension_columns(table, experiment, axes);
    for (size_t i = 0; i < count; i++)
        table_add_column(table, table_measure_column(table, experiment, measures[i],
                                                     i == 0 ? SPREAD_DEVIATION : SPREAD_NONE));
    const size_t rows = table_plan_rows(table, experiment->cases.count);
    for (size_t row = 0; row < rows; row++) {
        table_add_dimensions(table, experiment, experiment->cases.items[row], axes);
        table_add_measures(table, experiment, experiment->cases.items[row], measures, count);
    }
    wording_definition(&table->notes, experiment, COLUMN_JOULES);
    note_idle_power(experiment, table);
    note_untimed_work(experiment, table);
    note_reasons(experiment, table);
}
