/* The marks for flags, such as †, and the sentences that explain them and the spreads. */
#include "report/table/table.h"

#include "report/text/digits.h"

#include <math.h>
#include <string.h>

/* The flags that share the mark "!". Two have marks of their own. Two others get none: they hold
 * for every cell alike, and make no single number doubtful. */
static const unsigned OTHER_FLAGS =
    ~(unsigned)(FLAG_CUT | FLAG_NOISY | FLAG_WALL_TIME | FLAG_AVERAGED);

static const char *marks_of(unsigned flags)
{
    static const char *const marks[] = {"", "†", "*", "†*", "!", "†!", "*!", "†*!"};
    return marks[(flags & FLAG_CUT ? 1 : 0) + (flags & FLAG_NOISY ? 2 : 0) +
                 (flags & OTHER_FLAGS ? 4 : 0)];
}

const char *table_marks(const struct table_cell *cell)
{
    return marks_of(cell->flags & ~cell->shared_flags);
}

struct column_flags {
    unsigned all; /* of the cells that could have a mark */
    size_t count;
};

static struct column_flags flags_in(const struct table *table, size_t column)
{
    struct column_flags flags = {.all = ~0U};
    bool has_marks = false;
    for (size_t row = 0; row < table_shown_rows(table); row++)
        has_marks |= table_cell(table, row, column)->flags != 0;
    for (size_t row = 0; row < table_shown_rows(table); row++) {
        const struct table_cell *cell = table_cell(table, row, column);
        if (cell->flags || isfinite(cell->estimate.value) ||
            (has_marks && !cell->is_measure && strcmp(cell->text, DIGITS_NONE) != 0)) {
            flags.all &= cell->flags;
            flags.count++;
        }
    }
    return flags;
}

void table_share_marks(struct table *table)
{
    unsigned everywhere = ~0U;
    size_t count = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        const struct column_flags flags = flags_in(table, column);
        everywhere &= flags.all;
        count += flags.count;
    }
    table->shared_flags = count > 1 ? everywhere : 0;
    for (size_t column = 0; column < table->column_count; column++) {
        const struct column_flags flags = flags_in(table, column);
        const unsigned shared = table->shared_flags | (flags.count > 1 ? flags.all : 0);
        const char *marks = marks_of(shared & ~table->shared_flags);
        for (size_t row = 0; row < table_shown_rows(table); row++)
            table->cells[row * table->column_count + column].shared_flags = shared;
        if (*marks) {
            buffer_format(&table->scratch, "%s%s", table->columns[column].heading, marks);
            table->columns[column].heading = table_take(table);
        }
    }
}

static void explain_marks(const struct table *table, unsigned flags, bool has_cut_ratio,
                          struct buffer *text)
{
    const unsigned shared = table->shared_flags;
    if (flags & FLAG_CUT)
        wording_sentence(text, "%s by the budget%s%s", shared & FLAG_CUT ? "All are cut" : "† Cut",
                         has_cut_ratio ? ", here or in the case compared with" : "",
                         table->lacks_full_steps ? ". " WORDING_NO_FULL_STEPS
                                                 : ": scaled from fewer steps.");
    if (flags & FLAG_NOISY)
        wording_sentence(text, "%s: the deviation is above %g%% of the mean.",
                         shared & FLAG_NOISY ? "All are noisy" : "* Noisy", 100 * NOISY_VARIATION);
    for (int is_shared = 1; is_shared >= 0; is_shared--) {
        const unsigned others = flags & OTHER_FLAGS & (is_shared ? shared : ~shared);
        if (!others)
            continue;
        wording_sentence(text, "%s in the summary: ", is_shared ? "All are flagged" : "! Flagged");
        wording_flags(text, others);
        buffer_add_char(text, '.');
    }
    if (flags & FLAG_WALL_TIME)
        wording_sentence(text, "Times are the wall time of the whole process.");
}

void table_legend(const struct table *table, size_t rows, bool shows_bounds, struct buffer *text)
{
    unsigned flags = 0;
    bool has_cut_ratio = false;
    bool shows[SPREAD_COUNT] = {false};
    for (size_t i = 0; i < rows * table->column_count; i++) {
        const struct table_cell *cell = &table->cells[i];
        flags |= cell->flags;
        has_cut_ratio |= cell->is_ratio && cell->flags & FLAG_CUT;
        shows[table->columns[i % table->column_count].spread] |=
            (shows_bounds && *cell->bounds) || strstr(cell->text, "±");
    }
    if (shows[SPREAD_DEVIATION])
        wording_sentence(text, "± is %s.", wording_spread(SPREAD_DEVIATION));
    explain_marks(table, flags, has_cut_ratio, text);
    for (enum spread spread = SPREAD_INTERVAL; spread < SPREAD_COUNT; spread++)
        if (shows[spread])
            wording_sentence(text, "Brackets hold %s.", wording_spread(spread));
}
