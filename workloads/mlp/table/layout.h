/* Finds how a table was saved, from its first records: separator, width, and any title above it. */
#ifndef MLP_TABLE_LAYOUT_H
#define MLP_TABLE_LAYOUT_H

#include <speedup/workload.h>

struct layout {
    char separator;
    size_t width;       /* without the empty columns that spreadsheets add on the right */
    size_t title_bytes; /* before the first record of the table */
    size_t title_lines; /* among those, the ones with content */

    /* The last title line that could also be a row of the wrong length; 0 if there is none. */
    size_t doubtful_line, doubtful_width;
};

/* `text` is normalised (see base/encoding.h). */
bool layout_find(const char *text, const char *name, struct layout *layout,
                 struct speedup_error *error);

#endif
