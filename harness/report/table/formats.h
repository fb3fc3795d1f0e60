/* A finished table as text and as files. Whatever a cell holds stays literal in each format. */
#ifndef REPORT_TABLE_FORMATS_H
#define REPORT_TABLE_FORMATS_H

#include "report/table/table.h"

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
bool table_write_csv(struct table *table, const char *folder, struct speedup_error *error);
bool table_write_texts(struct table *table, const char *folder, struct speedup_error *error);

#endif
