/* The figures that follow from what was swept, for a config that lists none. */
#ifndef REPORT_FIGURE_DEFAULTS_H
#define REPORT_FIGURE_DEFAULTS_H

#include "report/request.h"

enum {
    DEFAULT_TIME_FIGURES_MAX = 8,
    DEFAULT_METRIC_FIGURES_MAX = SPEEDUP_MAX_COLUMNS + 2, /* with those of energy */
    DEFAULT_FIGURES_MAX = DEFAULT_TIME_FIGURES_MAX + 1 + DEFAULT_METRIC_FIGURES_MAX /* 1 heat map */
};

/* `figures` has room for DEFAULT_FIGURES_MAX. */
bool default_figures(const struct experiment *experiment, struct arena *arena,
                     struct figure_request *figures, size_t *count, struct speedup_error *error);

/* A figure along the size axis, else along threads, else by implementation. */
bool default_overview(const struct experiment *experiment, struct arena *arena, const char *name,
                      int measure, struct figure_request *figure, struct speedup_error *error);

/* Adds a copy of `overview` for energy, and for each of the workload's metrics, if some case has
 * it. */
bool default_metric_figures(const struct experiment *experiment, struct arena *arena,
                            struct figure_request overview, struct figure_request *figures,
                            size_t *count, struct speedup_error *error);

bool default_figures_add(struct requests *requests, struct arena *arena,
                         const struct experiment *experiment, struct speedup_error *error);
bool comparison_figures_add(struct requests *requests, struct arena *arena,
                            const struct experiment *joined, struct speedup_error *error);

#endif
