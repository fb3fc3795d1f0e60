/* booktabs, and no other package, so that a paper can \input the files as they are. A file holds an
 * ordinary tabular, and then the macros that fit it to the paper: fit.tex, and float.tex or
 * bare.tex. */
#include "report/table/table.h"

#include "base/size.h"
#include "base/width.h"
#include "report/text/embedded.h"
#include "report/text/escape.h"

#include <string.h>

/* In characters. */
enum {
    LONGEST_UNWRAPPED = 24, /* cell */
    PROSE_WIDTH = 44,
    COLUMN_GAP = 3,
    NARROWEST_LINE = 38, /* of a column of a two-column paper in 12 pt */
};

static size_t cell_width(const struct table_cell *cell)
{
    return width_of(cell->text) + width_of(table_marks(cell)) +
           (*cell->bounds ? width_of(cell->bounds) + 1 : 0);
}

static size_t widest_cell(const struct table *table, size_t column)
{
    size_t widest = 0;
    for (size_t row = 0; row < table_shown_rows(table); row++)
        widest = larger(widest, cell_width(table_cell(table, row, column)));
    return widest;
}

/* A measure never wraps, but a parameter does if it is long, even if it is a number. */
static bool wraps(const struct table *table, size_t column)
{
    return widest_cell(table, column) > LONGEST_UNWRAPPED &&
           !table_cell(table, 0, column)->is_measure;
}

static size_t column_width(const struct table *table, size_t column)
{
    const struct table_column *about = &table->columns[column];
    const size_t cells =
        smaller(widest_cell(table, column), wraps(table, column) ? PROSE_WIDTH : SIZE_MAX);
    const size_t width = larger(cells, width_of(about->heading));
    return width_of(about->group) > width * table_group_span(table, column) ? width_of(about->group)
                                                                            : width;
}

/* This overestimates a little. */
static size_t estimate_width(const struct table *table)
{
    size_t total = 0;
    for (size_t column = 0; column < table->column_count; column++)
        total += column_width(table, column) + COLUMN_GAP;
    return total;
}

static void add_groups(const struct table *table, struct buffer *text)
{
    for (size_t i = 0; i < table->column_count; i += table_group_span(table, i)) {
        buffer_format(text, "%s\\multicolumn{%zu}{c}{", i ? " & " : "", table_group_span(table, i));
        escape_latex_breakable(text, table->columns[i].group);
        buffer_add_char(text, '}');
    }
    buffer_add(text, " \\\\\n");
    for (size_t i = 0; i < table->column_count; i += table_group_span(table, i))
        if (*table->columns[i].group)
            buffer_format(text, "\\cmidrule(lr){%zu-%zu}\n", i + 1, i + table_group_span(table, i));
}

/* fit.tex finds the marks by their \mbox and the bounds by their ~, which no escaped text holds.
 * The marks are not superscripts, which would be smaller than publishers allow. */
static void add_row(const struct table *table, size_t row, struct buffer *text)
{
    for (size_t column = 0; column < table->column_count; column++) {
        const struct table_cell *cell = table_cell(table, row, column);
        buffer_add(text, column ? " & " : "");
        escape_latex_breakable(text, cell->text);
        if (*table_marks(cell)) {
            buffer_add(text, "\\mbox{");
            escape_latex_breakable(text, table_marks(cell));
            buffer_add_char(text, '}');
        }
        if (*cell->bounds)
            buffer_format(text, "~%s", cell->bounds);
    }
    buffer_add(text, " \\\\\n");
}

static void add_tabular(const struct table *table, struct buffer *text)
{
    buffer_add(text, "\\begin{tabular}{");
    for (size_t i = 0; i < table->column_count; i++) {
        if (wraps(table, i))
            buffer_format(text, "p{%zuem}", smaller(widest_cell(table, i), PROSE_WIDTH) / 2 + 1);
        else
            buffer_add_char(text, table->columns[i].is_number ? 'r' : 'l');
    }
    buffer_add(text, "}\n\\toprule\n");
    if (table_has_groups(table))
        add_groups(table, text);
    for (size_t i = 0; i < table->column_count; i++) {
        buffer_add(text, i ? " & " : "");
        escape_latex_breakable(text, table->columns[i].heading);
    }
    buffer_add(text, " \\\\\n\\midrule\n");
    for (size_t row = 0; row < table_shown_rows(table); row++)
        add_row(table, row, text);
    buffer_add(text, "\\bottomrule\n\\end{tabular}%\n");
}

/* Leaves out comments and empty lines. */
static void add_lines(const char *const *lines, struct buffer *text)
{
    for (; *lines; lines++)
        buffer_add(text, **lines == '%' || **lines == '\n' ? "" : *lines);
}

/* Some of babel's languages make the characters ! : < = > active. */
static void add_macros(const char *const *form, struct buffer *text)
{
    buffer_add(text, "% The rest fits the table to the line and the page, and needs no editing.\n"
                     "\\begingroup\\makeatletter\\catcode61 12 \\catcode33=12 \\catcode58=12 "
                     "\\catcode60=12 \\catcode62=12\n\\endlinechar=-1\\relax%\n");
    add_lines(embedded_fit_tex, text);
    add_lines(form, text);
    buffer_add(text, "\\endgroup%\n");
}

/* On its own, a table gets paper as wide as it is, up to A2's width. */
static void add_preamble(const struct table *table, struct buffer *text)
{
    const size_t millimetres = estimate_width(table) * 17 / 10 + 30;
    char packages[160];
    (void)snprintf(packages, sizeof packages,
                   "  \\usepackage[paperwidth=%zumm,paperheight=297mm,margin=15mm]{geometry}\n"
                   "  \\usepackage{booktabs}\n",
                   smaller(larger(millimetres, 210), 420));
    escape_latex_opening(text, " where booktabs is loaded", packages);
}

void table_latex(const struct table *table, struct buffer *text)
{
    add_preamble(table, text);
    buffer_add(text, "\\def\\speedupcaption{\\caption{");
    escape_latex_breakable(text, table->title);
    buffer_add_char(text, '}');
    escape_latex_label(text, "tab", table->experiment, table->name);
    buffer_add(text, "}%\n\\def\\speedupsource{%\n");
    add_tabular(table, text);
    buffer_add(text, "}%\n\\def\\speedupnotes{");
    escape_latex_breakable(text, buffer_text(&table->notes));
    buffer_add(text, "}%\n");
    escape_latex_macros(text);
    add_macros(embedded_float_tex, text);
    buffer_format(text, "\\speeduptable{%zu}%%\n\\speedupend\n", table_key_count(table));
}

void table_latex_bare(const struct table *table, struct buffer *text)
{
    struct buffer tabular = {0};
    add_tabular(table, &tabular);
    const bool needs_characters = strstr(buffer_text(&tabular), "\\speedupchar") != NULL;
    if (!needs_characters && estimate_width(table) <= NARROWEST_LINE) {
        buffer_add(text, buffer_text(&tabular));
    } else {
        /* The braces keep its & from a tabular around it. */
        buffer_format(text, "{\\def\\speedupsource{%%\n%s}%%\n", buffer_text(&tabular));
        if (needs_characters)
            escape_latex_macros(text);
        add_macros(embedded_bare_tex, text);
        buffer_format(text, "\\speeduptabular{%zu}}%%\n", table_key_count(table));
    }
    text->failed |= tabular.failed;
    buffer_free(&tabular);
}
