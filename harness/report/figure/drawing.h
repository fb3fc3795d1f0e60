/* The files of figures: scripts, data, the images that gnuplot draws, and LaTeX floats. */
#ifndef REPORT_FIGURE_DRAWING_H
#define REPORT_FIGURE_DRAWING_H

#include "report/figure/chart.h"

/* Adds up over calls. Its owner frees `paths`. */
struct drawing_outcome {
    size_t failures;
    bool lacks_gnuplot;
    bool lacks_cairo;          /* so there is no PDF or PNG */
    struct hash_table paths;   /* of the files that were made or kept */
    size_t removed;            /* files of an earlier report */
    bool has_damaged_manifest; /* so none were removed */
};

/* Writes each chart's script and data, draws it if gnuplot is there, and gives a PDF its LaTeX
 * float. Images that an earlier report drew from other data are removed. A chart that gnuplot fails
 * on gets a problem. */
bool drawing_draw(struct charts *charts, const char *folder, struct drawing_outcome *outcome,
                  struct speedup_error *error);

/* Adds the extensions of the chart's images that exist: ".svg, .pdf and .png". */
void drawing_list_images(const struct chart *chart, const char *folder, struct buffer *text);

/* Removes the figure files that an earlier report has listed in `folder`, if they are not among the
 * outcome's `paths` and have not changed since. Then it lists those, which start with `folder`. */
bool manifest_replace(struct drawing_outcome *outcome, const char *folder,
                      struct speedup_error *error);

/* A figure as a float that a paper can \input. It starts with this line. */
void latex_float(const struct chart *chart, struct buffer *text);
#define LATEX_FLOAT_FIRST_LINE \
    "% speedup report writes this file anew, unless you remove this line.\n"

#endif
