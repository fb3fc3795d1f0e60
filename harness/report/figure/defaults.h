/* The figures that follow from what was swept, for a config that lists none. */
#ifndef REPORT_FIGURE_DEFAULTS_H
#define REPORT_FIGURE_DEFAULTS_H

#include "report/request.h"

/* Both add to the figures of `requests`, which must be empty or have grown only through them. */
bool default_figures_add(struct requests *requests, struct arena *arena,
                         const struct experiment *experiment, struct speedup_error *error);

/* For the cases of several folders, joined: the figures have a panel for each folder. */
bool comparison_figures_add(struct requests *requests, struct arena *arena,
                            const struct experiment *joined, struct speedup_error *error);

#endif
