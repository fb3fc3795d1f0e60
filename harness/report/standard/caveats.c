/* What was skipped, failed or flagged, and why: a row for each implementation and cause. */
#include "report/standard/standard.h"

#include "report/text/wording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void explain_flag(struct buffer *text, const struct experiment *experiment,
                         struct selection cases, unsigned flag)
{

    buffer_add(text, flag_rows[__builtin_ctz(flag)].explanation);
    if (flag != FLAG_CUT)
        return;
    int64_t fewest = INT64_MAX;
    int64_t most = 0;
    for (size_t i = 0; i < cases.count; i++) {
        fewest = cases.items[i]->steps < fewest ? cases.items[i]->steps : fewest;
        most = cases.items[i]->steps > most ? cases.items[i]->steps : most;
    }
    buffer_format(text, "only %" PRId64, fewest);
    if (most > fewest)
        buffer_format(text, " to %" PRId64, most);
    buffer_format(text, " %s%s ran", wording_step(experiment), most == 1 ? "" : "s");
    if (experiment->config->max_seconds > 0)
        buffer_format(text, ", for a budget of %g s a repetition", experiment->config->max_seconds);
}

/* All but the last cell. */
static bool start_row(struct table *table, const struct experiment *experiment,
                      struct selection cases, const char *what, struct speedup_error *error)
{
    table_add_text(table, cases.items[0]->stored->implementation);
    table_add_text(table, what);
    table_add_format(table, "%zu", cases.count);
    if (!wording_extent(&table->scratch, experiment, cases,
                        dimensions_join(experiment->problem_axes, experiment->tuning_axes), error))
        return false;
    table_add_text(table, table_take(table));
    return true;
}

static int compare_causes(const struct summary *a, const struct summary *b)
{
    if (a->stored->status != b->stored->status)
        return a->stored->status > b->stored->status ? -1 : 1;
    return strverscmp(a->stored->reason, b->stored->reason);
}

static int order_by_cause(const void *left, const void *right)
{
    const struct summary *a = *(const struct summary *const *)left;
    const struct summary *b = *(const struct summary *const *)right;
    const int order = compare_causes(a, b);
    return order ? order : (a > b) - (a < b);
}

static bool add_statuses(struct table *table, const struct experiment *experiment,
                         struct selection cases, const struct summary **room,
                         struct speedup_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < cases.count; i++)
        if (!summary_is_ok(cases.items[i]))
            room[count++] = cases.items[i];
    qsort(room, count, sizeof *room, order_by_cause);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_causes(room[first], room[end]) == 0)
            end++;
        const struct stored_case *stored = room[first]->stored;
        if (!start_row(table, experiment, (struct selection){room + first, end - first},
                       status_names[stored->status], error))
            return false;
        table_add_text(table, stored->reason);
    }
    return true;
}

static bool add_flags(struct table *table, const struct experiment *experiment,
                      struct selection cases, const struct summary **room,
                      struct speedup_error *error)
{
    for (int bit = 0; bit < FLAG_COUNT; bit++) {
        struct selection flagged = {room, 0};
        for (size_t i = 0; i < cases.count; i++)
            if (summary_is_ok(cases.items[i]) && cases.items[i]->flags & 1U << bit)
                room[flagged.count++] = cases.items[i];
        if (flagged.count == 0)
            continue;
        if (!start_row(table, experiment, flagged, flag_rows[bit].phrase, error))
            return false;
        explain_flag(&table->scratch, experiment, flagged, 1U << bit);
        table_add_text(table, table_take(table));
    }
    return true;
}

bool caveats_table(const struct experiment *experiment, struct table *table,
                   struct speedup_error *error)
{
    static const struct table_column columns[] = {
        {.heading = "Implementation", .key = "implementation", .is_key = true},
        {.heading = "What", .key = "what", .is_key = true},
        {.heading = "Cases", .key = "cases", .is_number = true},
        {.heading = "Among", .key = "among", .is_prose = true},
        {.heading = "Why", .key = "why", .is_prose = true},
    };
    *table = (struct table){.name = "caveats", .title = "Failed, skipped, cut and flagged cases"};
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));

    const struct summary **room =
        arena_array(&table->arena, experiment->cases.count, sizeof *room, error);
    struct groups groups = {0};
    bool ok = room && experiment_group(experiment, &table->arena, experiment->cases,
                                       dimensions_of(COLUMN_IMPLEMENTATION), &groups, error);
    for (size_t i = 0; ok && i < groups.count; i++)
        ok = add_statuses(table, experiment, groups.items[i], room, error);
    for (size_t i = 0; ok && i < groups.count; i++)
        ok = add_flags(table, experiment, groups.items[i], room, error);
    return ok;
}
