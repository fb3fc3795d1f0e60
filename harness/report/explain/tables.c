/* The shares of each explained case, and its sites. */
#include "report/explain/explain.h"

#include "base/name.h"
#include "base/size.h"
#include "report/text/digits.h"

enum { MOST_CONSOLE_ROWS = 12, SITES_ON_PAGE = 10, FEWEST_SITES_OF_A_CASE = 3, MOST_REASONS = 8 };

/* ---- The case of a row ----------------------------------------------------------------------- */

/* Its heading is made of its key, unless it has one. */
static void add_column(struct table *table, struct table_column column)
{
    if (!column.heading) {
        wording_heading(&table->scratch, column.key);
        column.heading = table_take(table);
    }
    table_add_column(table, column);
}

static struct dimensions case_dimensions(const struct explained *explained, enum detail detail)
{
    struct dimensions shown = explained->axes;
    if (detail == DETAIL_FILE) {
        shown = dimensions_of(COLUMN_IMPLEMENTATION);
        for (size_t i = 0; i < explained->experiment->schema->parameter_count; i++)
            dimensions_add(&shown, parameter_column(i));
        dimensions_add(&shown, COLUMN_SEED);
    }
    if (detail == DETAIL_FILE || !explained->is_gpu)
        dimensions_add(&shown, COLUMN_PROCESSORS);
    return shown.count > 0 ? shown : dimensions_of(COLUMN_IMPLEMENTATION);
}

static void add_case_columns(struct table *table, const struct explained *explained,
                             enum detail detail)
{
    for (int i = COLUMN_EXPERIMENT; detail == DETAIL_FILE && i <= COLUMN_WORKLOAD; i++)
        add_column(table, (struct table_column){.key = own_columns[i].name});
    table_add_dimension_columns(table, explained->experiment, case_dimensions(explained, detail));
}

/* A file has the cells of summary.csv, so that the two can be joined. */
static void add_case(struct table *table, const struct explained *explained, enum detail detail,
                     const struct summary *summary)
{
    const struct dimensions shown = case_dimensions(explained, detail);
    if (detail != DETAIL_FILE) {
        table_add_dimensions(table, explained->experiment, summary, shown);
        return;
    }
    table_add_text(table, explained->experiment->name);
    table_add_text(table, explained->experiment->workload);
    for (size_t i = 0; i < shown.count; i++)
        table_add_text(table, summary_cell(summary, shown.items[i]));
}

/* ---- Shares ---------------------------------------------------------------------------------- */

static size_t list_shares(const struct explained *explained, enum detail detail,
                          struct selection cases, enum share shares[SHARE_COUNT])
{
    size_t count = 0;
    const enum share first = explained->is_gpu ? SHARE_KERNELS : SHARE_USEFUL;
    const enum share last = explained->is_gpu ? SHARE_NEITHER : SHARE_OTHER;
    for (enum share share = first; share <= last; share++) {
        bool is_shown = detail != DETAIL_CONSOLE || explained->is_gpu;
        for (size_t i = 0; i < cases.count; i++)
            is_shown |= !(fabs(summary_share(cases.items[i], share)) < VISIBLE_SHARE);
        if (is_shown)
            shares[count++] = share;
    }
    return count;
}

static void add_share(struct table *table, struct estimate share)
{
    if (isnan(share.value))
        buffer_add(&table->scratch, DIGITS_NONE);
    else
        buffer_format(&table->scratch, "%.0f%%", round(100 * share.value) + 0.0); /* never -0 */
    table_add_spelt(table, share, table_take(table));
}

static void add_flags(struct table *table, unsigned flags)
{
    flags_add_cell(&table->scratch, flags);
    buffer_truncate(&table->scratch, larger(table->scratch.length, 1) - 1); /* its comma */
    table_add_text(table, table_take(table));
}

static void note_shares(struct table *table, struct selection cases, const enum share *shares,
                        size_t share_count)
{
    const char *said[MOST_REASONS];
    size_t count = 0;
    double margin = NAN;
    bool has_outliers = false;
    for (size_t i = 0; i < cases.count; i++) {
        const struct losses *losses = cases.items[i]->losses;
        for (size_t j = 0; j < share_count; j++)
            margin = fmax(margin, losses->shares[shares[j]].high - losses->shares[shares[j]].value);
        has_outliers |= losses->outliers > 0;
        if (*losses->reason && count < MOST_REASONS && name_find(losses->reason, said, count) < 0)
            said[count++] = losses->reason;
    }
    if (!isnan(margin))
        table_note(table, "The widest 95%% interval is ±%.1f points.", 100 * margin);
    if (has_outliers)
        table_note(table, "Runs that were far slower than the others are left out.");
    for (size_t i = 0; i < count; i++)
        table_note(table, "Not everything could be seen: %s.", said[i]);
}

void shares_table(const struct explained *explained, enum detail detail, struct table *table)
{
    const bool is_cut = detail == DETAIL_CONSOLE && explained->cases.count > MOST_CONSOLE_ROWS;
    const struct selection cases = is_cut ? explained->widest : explained->cases;
    enum share shares[SHARE_COUNT];
    const size_t count = list_shares(explained, detail, cases, shares);
    *table = explained->is_gpu
                 ? (struct table){.name = "gpu", .title = "What the GPU does in the time"}
                 : (struct table){.name = "losses", .title = "Where the processors' time goes"};
    add_case_columns(table, explained, detail);
    for (size_t i = 0; i < count; i++)
        add_column(table, (struct table_column){.key = share_names[shares[i]],
                                                .is_number = true,
                                                .spread = SPREAD_INTERVAL});
    const bool has_time = detail != DETAIL_CONSOLE;
    if (has_time)
        add_column(table,
                   (struct table_column){.key = "seconds", .heading = "Time", .is_number = true});
    add_column(table, (struct table_column){.key = "flags", .is_prose = true});
    if (detail == DETAIL_FILE) {
        add_column(table, (struct table_column){.key = "rounds"});
        add_column(table, (struct table_column){.key = "outliers"});
        add_column(table, (struct table_column){.key = "reason"});
    }
    for (size_t row = 0; row < cases.count; row++) {
        const struct losses *losses = cases.items[row]->losses;
        add_case(table, explained, detail, cases.items[row]);
        for (size_t i = 0; i < count; i++)
            add_share(table, losses->shares[shares[i]]);
        if (has_time)
            table_add_number(table, explained->is_gpu ? losses->untraced_seconds : losses->seconds,
                             QUANTITY_TIME);
        add_flags(table, losses->flags);
        if (detail == DETAIL_FILE) {
            table_add_number(table, (double)losses->rounds, QUANTITY_PLAIN);
            table_add_number(table, (double)losses->outliers, QUANTITY_PLAIN);
            table_add_text(table, losses->reason);
        }
    }
    if (detail == DETAIL_PAGE && !explained->is_gpu)
        table_note(table, WORDING_SHARES);
    if (detail == DETAIL_PAGE)
        note_shares(table, cases, shares, count);
}

/* ---- Sites ----------------------------------------------------------------------------------- */

struct site_cell {
    const char *key, *heading;
    double value;
    enum quantity quantity;
};

struct site_cells {
    struct site_cell items[9]; /* until one without a key */
};

static struct site_cells cells_of(const struct site_loss *loss, bool is_gpu)
{
    const struct site *site = &loss->site;
    const double *spent = site->spent;
    const struct site_cell calls = {"calls", "Calls", site->calls, QUANTITY_PLAIN};
    const struct site_cell seconds = {"seconds", "Time", site->seconds, QUANTITY_TIME};
    if (is_gpu)
        return (struct site_cells){{
            calls,
            seconds,
            {"bytes", "Bytes", site->bytes, QUANTITY_RATE},
            {"blocks_used", "Blocks", site->blocks, QUANTITY_PLAIN},
            {"threads_used", "Threads", site->threads, QUANTITY_PLAIN},
            {"registers", "Registers", site->registers, QUANTITY_PLAIN},
        }};
    return (struct site_cells){{
        calls,
        seconds,
        {"lost_seconds", "Lost", loss->lost, QUANTITY_TIME},
        {"imbalance_seconds", "Imbalance", spent[ACTIVITY_IMBALANCE], QUANTITY_TIME},
        {"overhead_seconds", "Overhead", spent[ACTIVITY_OVERHEAD], QUANTITY_TIME},
        {"communication_seconds", "Communication", spent[ACTIVITY_COMMUNICATION], QUANTITY_TIME},
        {"growth_seconds", "Slower work", site_growth(loss), QUANTITY_TIME},
        {"serial_seconds", "Serial", spent[ACTIVITY_SERIAL], QUANTITY_TIME},
    }};
}

static void add_site(struct table *table, const struct site_loss *loss, bool is_gpu,
                     enum detail detail)
{
    explain_name_site(&table->scratch, &loss->site, "", detail != DETAIL_FILE);
    table_add_text(table, table_take(table));
    const struct site_cells cells = cells_of(loss, is_gpu);
    for (const struct site_cell *cell = cells.items; cell->key; cell++) {
        if (cell->quantity != QUANTITY_PLAIN || isnan(cell->value)) {
            table_add_number(table, cell->value, cell->quantity);
            continue;
        }
        buffer_format(&table->scratch, "%.0f", cell->value);
        table_add_spelt(table, (struct estimate){cell->value, NAN, NAN}, table_take(table));
    }
}

void sites_table(const struct explained *explained, enum detail detail, struct table *table)
{
    const bool is_gpu = explained->is_gpu;
    const struct selection cases = detail == DETAIL_FILE ? explained->cases : explained->widest;
    const size_t most = detail == DETAIL_FILE ? SIZE_MAX
                                              : larger(SITES_ON_PAGE / larger(cases.count, 1),
                                                       FEWEST_SITES_OF_A_CASE);
    *table = is_gpu ? (struct table){.name = "kernels", .title = "The longest kernels and copies"}
                    : (struct table){.name = "regions", .title = "Where most is lost"};
    add_case_columns(table, explained, detail);
    add_column(table, (struct table_column){.key = is_gpu ? "kernel" : "region", .is_prose = true});
    const struct site_cells columns = cells_of(&(struct site_loss){0}, is_gpu);
    for (const struct site_cell *cell = columns.items; cell->key; cell++)
        add_column(table, (struct table_column){
                              .key = cell->key, .heading = cell->heading, .is_number = true});
    for (size_t row = 0; row < cases.count; row++) {
        const struct losses *losses = cases.items[row]->losses;
        for (size_t i = 0, count = 0; i < losses->sites.count && count < most; i++) {
            if (site_is_on_gpu(&losses->sites.items[i].site) != is_gpu)
                continue;
            add_case(table, explained, detail, cases.items[row]);
            add_site(table, &losses->sites.items[i], is_gpu, detail);
            count++;
        }
    }
    if (!is_gpu)
        table_note(table, "Lost is the sum of the next four columns. Serial time lies before a "
                          "parallel region, or in starting and finishing MPI.");
    table_note(table, "Times are wall time in one run. %s.csv, beside the samples, has every row.",
               table->name);
}
