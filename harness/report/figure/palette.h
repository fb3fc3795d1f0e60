/* Gives each implementation one of the line styles in plots/style.gp, the same in every figure. */
#ifndef REPORT_FIGURE_PALETTE_H
#define REPORT_FIGURE_PALETTE_H

#include "base/hash_table.h"
#include "results/samples.h"

/* A zeroed palette is ready for use. */
struct palette {
    struct hash_table names, variants;
    int styles[SPEEDUP_MAX_IMPLEMENTATIONS];
    unsigned taken; /* a bit for each style */
    int others;     /* how many implementations have no style of their own */
};

bool palette_style(struct palette *palette, const struct stored_case *stored, int *style,
                   struct speedup_error *error);

void palette_free(struct palette *palette);

#endif
