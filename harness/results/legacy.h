/* All that only the result folders of earlier releases need. Each function fills in or converts
 * what such a folder lacks while it is read, so that no other code knows of them. The files on the
 * disk stay as they are. */
#ifndef RESULTS_LEGACY_H
#define RESULTS_LEGACY_H

#include "results/problem_rows.h"

/* Version 0.1.0 stored published.csv byte for byte, and took it for UTF-16 or Windows-1252 where it
 * was not UTF-8. This converts such bytes to UTF-8. `name` is for messages. */
bool legacy_decode_published(struct buffer *bytes, const char *name, struct speedup_error *error);

/* Whether the latest file was measured one problem after another, and not in rounds. */
bool legacy_lacks_rounds(const struct problem_rows *rows);

#endif
