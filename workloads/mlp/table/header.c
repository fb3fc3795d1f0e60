#include "mlp/table/header.h"

#include "mlp/table/labels.h"

enum evidence {
    NO_EVIDENCE,
    LIKE_THE_REST,
    LONE_LABEL,         /* a word that occurs once, above labels that repeat */
    WORD_ABOVE_NUMBERS, /* a name, or else a mistake */
    EVIDENCE_KINDS,
};

static size_t count_repeats(const double *cells, size_t count)
{
    size_t repeats = 0;
    for (size_t row = 1; row < count; row++)
        repeats += cell_bits(cells[row]) == cell_bits(cells[0]);
    return repeats;
}

/* The first few stand for all, so that a column of unique names costs no quadratic time. */
static bool labels_repeat(const double *cells, size_t count)
{
    enum { SAMPLE_ROWS = 16 };
    for (size_t row = 0; row < count && row < SAMPLE_ROWS; row++)
        if (count_repeats(cells + row, count - row) > 0)
            return true;
    return false;
}

static enum evidence weigh_column(const double *cells, size_t count)
{
    if (cell_is_missing(cells[0]))
        return cell_word(cells[0]) == WORD_EMPTY ? NO_EVIDENCE : LIKE_THE_REST;

    size_t numbers = 0;
    size_t present = 0;
    for (size_t row = 1; row < count; row++) {
        numbers += !cell_is_word(cells[row]);
        present += !cell_is_missing(cells[row]);
    }
    if (!cell_is_word(cells[0]))
        return numbers > 0 ? LIKE_THE_REST : NO_EVIDENCE;

    const size_t repeats = count_repeats(cells, count);
    if (2 * numbers > present)
        return label_is_common(repeats + 1, present + 1) ? LIKE_THE_REST : WORD_ABOVE_NUMBERS;
    if (repeats > 0)
        return LIKE_THE_REST;
    return labels_repeat(cells + 1, count - 1) ? LONE_LABEL : NO_EVIDENCE;
}

/* How many numbers the first row has, if they count up in ones as names like years do; else 0. */
static size_t count_serial_numbers(const struct grid *grid)
{
    size_t count = 0;
    double previous = 0;
    for (size_t i = 0; i < grid->column_count; i++) {
        const double cell = grid->columns[i].cells[0];
        if (cell_is_word(cell))
            continue;
        if (cell != floor(cell) || (count > 0 && cell != previous + 1))
            return 0;
        previous = cell;
        count++;
    }
    return count;
}

/* As where two files were joined. */
static bool is_first_row_repeated(const struct grid *grid)
{
    for (size_t row = 1; row < grid->row_count; row++) {
        size_t i = 0;
        while (i < grid->column_count &&
               cell_bits(grid->columns[i].cells[row]) == cell_bits(grid->columns[i].cells[0]))
            i++;
        if (i == grid->column_count)
            return true;
    }
    return false;
}

bool header_guess(const struct grid *grid, bool *has_header, struct speedup_error *error)
{
    const struct grid_column *found[EVIDENCE_KINDS] = {0};
    for (size_t i = grid->column_count; i-- > 0;)
        found[weigh_column(grid->columns[i].cells, grid->row_count)] = &grid->columns[i];

    const struct grid_column *word = found[WORD_ABOVE_NUMBERS];
    if (found[LIKE_THE_REST])
        *has_header = word && is_first_row_repeated(grid);
    else
        *has_header = word || found[LONE_LABEL] || grid->row_count == 1;
    if (*has_header)
        return true;
    if (word)
        return GRID_FAIL(grid, grid->lines[0], word, error,
                         "'%s' is not a number; if this line names the columns, set header: true",
                         excerpt_of(word->first).text);
    if (count_serial_numbers(grid) >= (found[LONE_LABEL] ? 2 : 4))
        return SPEEDUP_FAIL(error,
                            "%s:%zu: this line counts up in ones, so it may name the columns or "
                            "be a row; set header: true or false",
                            grid->name, grid->lines[0]);
    return true;
}
