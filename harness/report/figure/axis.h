/* The range and ticks of a figure's axis. They are chosen here, not by gnuplot, so that ticks can
 * carry units and the margins can be made to fit them. */
#ifndef REPORT_FIGURE_AXIS_H
#define REPORT_FIGURE_AXIS_H

#include "analysis/measure.h"

enum { AXIS_MAX_TICKS = 100 };

struct tick {
    double at;
    const char *name; /* of a category, else NULL */
    char text[32];    /* of a number; "" for a minor tick */
};

struct axis {
    bool is_log;
    bool is_slanted; /* its names do not fit side by side */
    double minimum, maximum;
    struct tick ticks[AXIS_MAX_TICKS];
    size_t tick_count;
};

static inline const char *tick_label(const struct tick *tick)
{
    return tick->name ? tick->name : tick->text;
}

/* Whether values from `least` to `most` are easier to read on a logarithmic axis. */
bool axis_suits_log(double least, double most);

/* A linear one starts at 0. A logarithmic one needs `least` above 0. */
void axis_for_measure(struct axis *axis, double least, double most, bool is_log,
                      enum quantity quantity);

/* Ticks stand at the ascending `values` where their labels fit in `room` characters. */
void axis_for_values(struct axis *axis, const double *values, size_t count, bool is_log,
                     double room);

/* Name i stands at i. There must be no more than AXIS_MAX_TICKS. */
void axis_for_names(struct axis *axis, const char *const *names, size_t count, double room);

size_t axis_widest_label(const struct axis *axis);

#endif
