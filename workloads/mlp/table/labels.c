#include "mlp/table/labels.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FEW_LABELS = 12, LEAST_OCCURRENCES = 3, LEAST_PERCENT = 5 };

/* The first distinct cells of a column: one more than a few. */
struct census {
    size_t distinct;
    struct {
        size_t first_row, occurrences;
    } values[FEW_LABELS + 1];
};

bool label_is_common(size_t occurrences, size_t rows)
{
    return occurrences >= LEAST_OCCURRENCES && 100 * occurrences >= LEAST_PERCENT * rows;
}

static bool is_one_of(const char *word, const char *const *list)
{
    while (*list && strcasecmp(word, *list) != 0)
        list++;
    return *list != NULL;
}

/* Includes numbers beyond float32, which the grid keeps as words. */
static bool is_not_finite(const char *word)
{
    static const char *const spellings[] = {"nan", "inf", "infinity", "∞", NULL};
    if (is_one_of(word + (*word == '-' || *word == '+'), spellings))
        return true;
    if (!isdigit((unsigned char)word[*word == '-' || *word == '+']) || strpbrk(word, "xX"))
        return false;
    char *end = NULL;
    (void)strtod(word, &end);
    return *end == '\0';
}

/* What programs and people write for want of a number. #N/A and its kin come from spreadsheets. */
static bool is_placeholder(const char *word)
{
    static const char *const spellings[] = {"na", "n/a", "n.a.", "<na>", "null",    "nil",
                                            "-",  "--",  "–",    "—",    "missing", "unknown",
                                            ".",  "\\n", "??",   "none", "error",   NULL};
    return *word == '#' || is_one_of(word, spellings);
}

/* Such as 12%, $1,200.50, (3.5) and 1 000; not a date or a range such as 10-19. */
static bool is_formatted_number(const char *word)
{
    static const char marks[] = " .,'%$()€£¥−’\xc2\xa0\xe2\x80\xaf";
    word += strspn(word, marks);
    word += *word == '-' || *word == '+';
    word += strspn(word, marks);
    if (!isdigit((unsigned char)*word))
        return false;
    while (isdigit((unsigned char)*word) || (*word && strchr(marks, *word)))
        word++;
    return *word == '\0';
}

/* Such as 1.5 kg. */
static bool is_number_with_unit(const char *word)
{
    word += *word == '-';
    const size_t length = strspn(word, "0123456789.,");
    return isdigit((unsigned char)*word) && !strpbrk(word + length, "0123456789");
}

static void take_census(const double *cells, size_t count, struct census *census)
{
    *census = (struct census){0};
    for (size_t row = 0; row < count && census->distinct <= FEW_LABELS; row++) {
        size_t i = 0;
        while (i < census->distinct &&
               cell_bits(cells[census->values[i].first_row]) != cell_bits(cells[row]))
            i++;
        if (i == census->distinct)
            census->values[census->distinct++].first_row = row;
        census->values[i].occurrences++;
    }
}

static const char *word_at(const struct grid *grid, const struct grid_column *column, size_t row)
{
    return hash_table_key(&grid->words, cell_word(column->cells[row]));
}

/* The first row whose cell is a word for which `test` gives `outcome`; else the row count. */
static size_t find_word(const struct grid *grid, const struct grid_column *column,
                        bool (*test)(const char *word), bool outcome)
{
    size_t row = 0;
    while (row < grid->row_count &&
           !(cell_is_word(column->cells[row]) && test(word_at(grid, column, row)) == outcome))
        row++;
    return row;
}

static bool all_words(const struct grid *grid, const struct grid_column *column,
                      bool (*test)(const char *word))
{
    return find_word(grid, column, test, false) == grid->row_count;
}

/* In a column that is mostly numbers, the first row with a word that is no label. */
static size_t find_stray_word(const struct grid *grid, const struct grid_column *column,
                              const struct census *census, size_t first_word)
{
    if (census->distinct > FEW_LABELS || 2 * census->distinct > grid->row_count)
        return first_word;
    for (size_t i = 0; i < census->distinct; i++) {
        const size_t row = census->values[i].first_row;
        if (cell_is_word(column->cells[row]) &&
            (!label_is_common(census->values[i].occurrences, grid->row_count) ||
             is_placeholder(word_at(grid, column, row))))
            return row;
    }
    return grid->row_count;
}

static bool fail_at_word(const struct grid *grid, const struct grid_column *column, size_t row,
                         const char *complaint, struct speedup_error *error)
{
    return GRID_FAIL(grid, grid->lines[row], column, error,
                     "'%s' %s, or list the column in labels or ignore",
                     excerpt_of(word_at(grid, column, row)).text, complaint);
}

bool labels_detect(const struct grid *grid, const struct grid_column *column, bool *has_labels,
                   struct speedup_error *error)
{
    const size_t rows = grid->row_count;
    size_t words = 0;
    size_t first_word = rows;
    for (size_t row = 0; row < rows; row++) {
        if (cell_is_word(column->cells[row]) && words++ == 0)
            first_word = row;
    }
    *has_labels = words > 0;
    if (words == 0)
        return true;

    const size_t not_finite = find_word(grid, column, is_not_finite, true);
    if (not_finite < rows)
        return fail_at_word(grid, column, not_finite,
                            "is not a finite float32 number; write ? for a missing value", error);

    struct census census;
    take_census(column->cells, rows, &census);
    if (all_words(grid, column, is_formatted_number) ||
        (census.distinct > FEW_LABELS && all_words(grid, column, is_number_with_unit)))
        return fail_at_word(grid, column, first_word,
                            "is not a plain number; save it without units and thousands separators",
                            error);

    size_t stray = rows;
    if (2 * words <= rows)
        stray = find_stray_word(grid, column, &census, first_word);
    else if ((words < rows && all_words(grid, column, is_placeholder)) ||
             (census.distinct > FEW_LABELS && label_is_common(rows - words, rows)))
        stray = first_word;
    return stray == rows ||
           fail_at_word(grid, column, stray, "is not a number; write ? for a missing value", error);
}

static void simplify_label(const char *word, struct buffer *key)
{
    buffer_truncate(key, 0);
    for (; *word; word++) {
        if (strncmp(word, "\xc2\xa0", 2) == 0)
            word++;
        else if (!isspace((unsigned char)*word) && strcmp(word, ".") != 0)
            buffer_add_char(key, (char)tolower((unsigned char)*word));
    }
}

bool labels_find_lookalikes(const struct grid *grid, const struct grid_column *column,
                            struct speedup_error *warning, struct speedup_error *error)
{
    enum { MOST_LABELS = 1024 };
    size_t first_rows[MOST_LABELS];
    struct hash_table keys = {0};
    struct buffer key = {0};
    bool ok = true;
    for (size_t row = 0; ok && row < grid->row_count && keys.count < MOST_LABELS; row++) {
        if (!cell_is_word(column->cells[row]))
            continue;
        const size_t known = keys.count;
        size_t code = 0;
        simplify_label(word_at(grid, column, row), &key);
        ok = buffer_check(&key, error) &&
             hash_table_add(&keys, buffer_text(&key), key.length, &code, error);
        if (!ok || code >= known) {
            first_rows[known] = row;
        } else if (cell_word(column->cells[row]) != cell_word(column->cells[first_rows[code]])) {
            speedup_set_error(warning, NULL, false, "'%s' and '%s' count as different labels",
                              excerpt_of(word_at(grid, column, row)).text,
                              excerpt_of(word_at(grid, column, first_rows[code])).text);
            grid_locate(grid, grid->lines[row], column, warning);
            break;
        }
    }
    buffer_free(&key);
    hash_table_free(&keys);
    return ok;
}

bool labels_encode(double *cells, size_t count, struct speedup_error *error)
{
    struct hash_table codes = {0};
    bool ok = true;
    for (size_t row = 0; ok && row < count; row++) {
        size_t code = 0;
        ok = hash_table_add(&codes, &cells[row], sizeof *cells, &code, error);
        cells[row] = (double)code;
    }
    hash_table_free(&codes);
    return ok;
}
