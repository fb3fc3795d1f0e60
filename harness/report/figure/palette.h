/* Gives each implementation one of the line styles in plots/style.gp, the same in every figure. */
#ifndef REPORT_FIGURE_PALETTE_H
#define REPORT_FIGURE_PALETTE_H

#include "base/hash_table.h"

/* As in plots/style.gp. */
enum {
    STYLE_COUNT = 12,
    MARKER_COUNT = 10,
    DASH_COUNT = 6,
    GUIDE_STYLE = 100,
    NEUTRAL_STYLE = 101
};

/* Numbers from 1. A marker or dash of 0 is the one that the numbered style has. */
struct line_style {
    int number, marker;
    int dash; /* for a bar, its hatching */
};

/* A zeroed palette is ready for use. */
struct palette {
    struct hash_table names, variants;
    int styles[SPEEDUP_MAX_IMPLEMENTATIONS];
    unsigned taken; /* a bit for each style */
    int others;     /* how many implementations have no style of their own */
};

bool palette_style(struct palette *palette, const char *implementation, int *style,
                   struct speedup_error *error);

void palette_free(struct palette *palette);

#endif
