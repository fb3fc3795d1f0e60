/* The range of a figure's axis, and what may be named along it. */
#ifndef REPORT_FIGURE_AXIS_H
#define REPORT_FIGURE_AXIS_H

#include "analysis/measure.h"

enum { AXIS_MAX_NAMES = 100 };

/* What a config asks of an axis. Left to itself, one that spans a wide range is logarithmic. */
enum axis_scale { SCALE_AUTO, SCALE_LINEAR, SCALE_LOG };

/* An axis refers to its values or names, which must outlive it. */
struct axis {
    bool is_log;
    double minimum, maximum;
    enum quantity quantity;
    const double *values;     /* where ticks should stand, ascending; or NULL */
    const char *const *names; /* name i stands at i; or NULL */
    size_t count;             /* of either */
    bool has_numbers;         /* its names are numbers, so some may be left out */
};

/* Whether values from `least` to `most` are easier to read on a logarithmic axis. */
bool axis_suits_log(double least, double most);

/* A linear axis starts at 0. A logarithmic one needs `least` above 0. */
struct axis axis_for_measure(double least, double most, bool is_log, enum quantity quantity);

/* A scale of colours ends at its values, so that they get all of it. */
struct axis axis_for_colours(double least, double most, bool is_log, enum quantity quantity);

struct axis axis_for_values(const double *values, size_t count, bool is_log);
struct axis axis_for_names(const char *const *names, size_t count, bool has_numbers);

/* A position runs from 0 at the minimum to 1 at the maximum. */
double axis_position(const struct axis *axis, double value);
double axis_value(const struct axis *axis, double position);

#endif
