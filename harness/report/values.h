/* values.tex: macros that put a report's numbers into a paper's prose. */
#ifndef REPORT_VALUES_H
#define REPORT_VALUES_H

#include "report/claims.h"

/* Adds the definitions for the highest speedup of each of an experiment's implementations. */
bool values_add_headlines(struct buffer *definitions, const struct experiment *experiment,
                          struct speedup_error *error);

/* Writes the file with those and the claims' own, unless the user has one by that name. */
bool values_write(struct buffer *definitions, const struct findings *findings, const char *folder,
                  struct document *document, struct speedup_error *error);

#endif
