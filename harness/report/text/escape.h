/* Adds users' text so that it stays text in each format. Control characters become spaces. */
#ifndef REPORT_TEXT_ESCAPE_H
#define REPORT_TEXT_ESCAPE_H

#include "base/buffer.h"

/* The text stands between two pieces of markup, which are added as they are. */
void escape_html(struct buffer *text, const char *before, const char *plain, const char *after);
void escape_markdown(struct buffer *text, const char *before, const char *plain, const char *after);

/* One segment of a link's path. */
void escape_url(struct buffer *text, const char *plain);

/* Adds `length` bytes. They need \speedupchar, which escape_latex_macros defines. */
void escape_latex(struct buffer *text, const char *plain, size_t length);
void escape_latex_macros(struct buffer *text);

/* The same, but a long word such as a path may break: after punctuation if it has some. */
void escape_latex_breakable(struct buffer *text, const char *plain);

/* The start of a file that compiles on its own, with these lines of packages, and that can be
 * \input on some condition. It must end with \speedupend. */
void escape_latex_opening(struct buffer *text, const char *condition, const char *packages);

/* "\label{KIND:EXPERIMENT-NAME}". The experiment may be NULL. */
void escape_latex_label(struct buffer *text, const char *kind, const char *experiment,
                        const char *name);

/* The inside of a double-quoted string, from at most `length` bytes of `plain`. */
void escape_gnuplot(struct buffer *text, const char *plain, size_t length);

#endif
