/* A table of plain text and numbers, built once and written in several formats. Columns come
 * first, then the cells row by row. A failed allocation is remembered until table_finish. */
#ifndef REPORT_TABLE_TABLE_H
#define REPORT_TABLE_TABLE_H

#include "report/text/wording.h"

/* For people a table ends here, with a note. A CSV file is always complete. */
enum { TABLE_MAX_SHOWN_ROWS = 2000 };

struct table_column {
    const char *group; /* a heading over neighbours that share it, or "" */
    const char *heading;
    const char *key;   /* in CSV */
    bool is_workloads; /* the workload chose `key`: it names a parameter or an output */
    bool is_key;       /* names the row: leading ones are repeated where a table is split */
    bool is_number;    /* aligned to the right */
    bool is_prose;     /* may wrap */
    bool is_marked;    /* its cells show their flags; a ratio always shows `disturbed` */
    enum spread spread;
};

struct table_cell {
    const char *text;
    const char *bounds; /* shown after the text where there is room, or "" */
    bool is_measure;    /* CSV takes `estimate`, not the text */
    bool is_ratio;      /* its flags may be those of the case that it is taken against */
    unsigned flags;
    unsigned shared_flags; /* those of them that its heading or the notes show instead */
    struct estimate estimate;
};

/* A zeroed table is empty. */
struct table {
    const char *name, *title;
    const char *experiment; /* for its label in LaTeX; NULL if it belongs to none */
    struct table_column *columns;
    size_t column_count;
    struct table_cell *cells;
    size_t cell_count;
    bool repeats_summary;    /* summary.csv has its rows, so a long one is cut and has no CSV */
    const char *conclusions; /* lines that Markdown lists under it, even without rows; or NULL */
    bool lacks_full_steps;   /* as its experiment does */
    size_t rows_left_out;
    unsigned shared_flags; /* that all its numbers have; set by table_finish */
    struct buffer notes;   /* a paragraph under the table */
    size_t legend_start;   /* where the sentences that table_finish adds begin in `notes` */

    struct buffer scratch; /* for composing a text, which table_take then keeps */
    struct buffer cell_storage;
    struct arena arena;
    struct speedup_error failure;
    bool failed;
};

/* Empties `scratch` and returns a lasting copy of what it held. */
const char *table_take(struct table *table);

/* The texts must last as long as the table. A NULL group is "". */
void table_add_column(struct table *table, struct table_column column);
void table_add_columns(struct table *table, const struct table_column *columns, size_t count);
void table_add_dimension_columns(struct table *table, const struct experiment *experiment,
                                 struct dimensions dimensions);
struct table_column table_measure_column(struct table *table, const struct experiment *experiment,
                                         int measure, enum spread spread);

/* How many of `count` rows the builder is to add. */
size_t table_plan_rows(struct table *table, size_t count);

/* `text` must last as long as the table. */
void table_add_text(struct table *table, const char *text);

/* Adds to `scratch`, and makes a cell of all that it then holds. */
SPEEDUP_PRINTF(2) void table_add_format(struct table *table, const char *format, ...);

void table_add_number(struct table *table, double value, enum quantity quantity);

/* With the spread of its column, and marked with `flags`. */
void table_add_estimate(struct table *table, struct estimate estimate, enum quantity quantity,
                        unsigned flags);

/* A number that CSV takes from `estimate`, and that people see as `text`. */
void table_add_spelt(struct table *table, struct estimate estimate, const char *text);

void table_add_dimensions(struct table *table, const struct experiment *experiment,
                          const struct summary *summary, struct dimensions dimensions);

/* With the spread of its column. A case that is not ok shows its status; NULL shows a dash. */
void table_add_measure(struct table *table, const struct experiment *experiment,
                       const struct summary *summary, int measure);

/* Marks the latest cell, unless it is a dash, if `flags` hold `disturbed`. */
void table_mark_if_disturbed(struct table *table, unsigned flags);

/* Adds a sentence to the notes. */
#define table_note(table, ...) wording_sentence(&(table)->notes, __VA_ARGS__)

/* Moves the marks that a whole column has to its heading, and those of the whole table to the
 * notes. Explains the spreads and marks there, and reports any failure so far. */
bool table_finish(struct table *table, struct speedup_error *error);

/* The first step of table_finish. */
void table_share_marks(struct table *table);

/* Adds the sentences that explain the spreads and marks in the first `rows` rows. */
void table_legend(const struct table *table, size_t rows, bool shows_bounds, struct buffer *text);

/* Removes empty columns of prose, and columns without a CSV key that have only dashes. */
void table_drop_blank_columns(struct table *table);

size_t table_key_count(const struct table *table);
size_t table_row_count(const struct table *table);
size_t table_shown_rows(const struct table *table);
const struct table_cell *table_cell(const struct table *table, size_t row, size_t column);

/* The signs that a cell shows for its flags, such as "†". */
const char *table_marks(const struct table_cell *cell);

/* How many columns from this one on share its group. */
size_t table_group_span(const struct table *table, size_t column);
bool table_has_groups(const struct table *table);

void table_free(struct table *table);

/* Fills a zeroed table with a row for each value of some dimensions, and columns for each value of
 * others. It has no rows if no case that the request selects has run. */
struct table_request;
bool pivot_build(const struct experiment *experiment, const struct table_request *request,
                 struct table *table, struct speedup_error *error);

/* A finished table as text. Whatever a cell holds stays literal in each format. */
void table_csv(const struct table *table, struct buffer *text);
void table_markdown(const struct table *table, struct buffer *text);
void table_html(const struct table *table, struct buffer *text);

/* A float. It compiles on its own with pdflatex, and can be \input where booktabs is loaded. */
void table_latex(const struct table *table, struct buffer *text);

/* The tabular alone, for a float of the paper's own. */
void table_latex_bare(const struct table *table, struct buffer *text);

/* For a terminal: the first rows, in lines of at most `line_width` columns, which is 20 or more. */
void table_console(const struct table *table, size_t line_width, struct buffer *text);

/* NAME.csv; and NAME.md, NAME.tex and NAME-bare.tex. A table with nothing to show has no files, and
 * those of an earlier report are removed. */
bool table_write_csv(const struct table *table, const char *folder, struct speedup_error *error);
bool table_write_texts(const struct table *table, const char *folder, struct speedup_error *error);

#endif
