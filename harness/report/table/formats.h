/* A finished table as text. Whatever a cell holds stays literal in each format. */
#ifndef REPORT_TABLE_FORMATS_H
#define REPORT_TABLE_FORMATS_H

#include "report/table/table.h"

void table_csv(const struct table *table, struct buffer *text);
void table_markdown(const struct table *table, struct buffer *text);
void table_html(const struct table *table, struct buffer *text);

/* Compiles on its own with pdflatex, and can be \input where booktabs is loaded. */
void table_latex(const struct table *table, struct buffer *text);

/* For a terminal: the first rows, without the bounds if they would make it too wide. */
void table_console(const struct table *table, struct buffer *text);

#endif
