/* A text that is written in Markdown and in LaTeX at once. What it is given stays text in both. */
#ifndef REPORT_TEXT_ARTICLE_H
#define REPORT_TEXT_ARTICLE_H

#include "base/buffer.h"

/* A zeroed one is empty. */
struct article {
    struct buffer markdown, latex;
    enum article_block { ARTICLE_PARAGRAPH, ARTICLE_ITEM, ARTICLE_CODE } block; /* the latest */
};

/* The title comes first. The LaTeX compiles on its own, and can be \input. */
void article_title(struct article *article, const char *title);
void article_heading(struct article *article, const char *heading);

/* Items in a row make a list, and lines of code in a row a listing, which must not follow a list.
 */
SPEEDUP_PRINTF(3)
void article_add(struct article *article, enum article_block block, const char *format, ...);

/* Writes STEM.md and STEM.tex. */
bool article_finish(struct article *article, const char *stem, struct speedup_error *error);

void article_free(struct article *article);

#endif
