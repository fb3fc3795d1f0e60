/* samples.csv while it grows. Each row reaches the system at once, whole or not at all. */
#ifndef RESULTS_JOURNAL_H
#define RESULTS_JOURNAL_H

#include "results/sample_row.h"
#include "results/samples.h"

#include <sys/types.h>

struct journal {
    const char *path;
    int descriptor;
    off_t length;
};

/* Reads the rows that journal_open would keep, and changes nothing. `samples` starts zeroed. Call
 * samples_free whatever the result. */
bool journal_read(const char *path, const struct schema *schema, struct samples *samples,
                  struct speedup_error *error);

/* The text of the file, without a half-written last row. */
bool journal_read_lines(const char *path, struct buffer *text, struct speedup_error *error);

/* Creates the file, or else opens it and drops a half-written last row. */
bool journal_open(const char *path, const struct schema *schema, struct journal *journal,
                  struct speedup_error *error);

bool journal_append(struct journal *journal, const struct schema *schema,
                    const struct sample_row *row, struct speedup_error *error);

/* Adds whole rows, and frees their text. */
bool journal_append_lines(struct journal *journal, struct buffer *line,
                          struct speedup_error *error);

/* Waits until the rows are on the disk. */
bool journal_sync(struct journal *journal, struct speedup_error *error);

void journal_close(struct journal *journal);

#endif
