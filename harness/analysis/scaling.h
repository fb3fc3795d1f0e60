/* Strong scaling compares code with itself. Its speedup S, efficiency and serial fractions start
 * from a case's `own_serial`, which is the first of these that has a time:
 *
 *   1. the serial implementation of the same variant;
 *   2. the same implementation on one processor;
 *   3. the baseline, if that is serial;
 *   4. the same implementation on its fewest processors, if it also ran on more.
 *
 * With T0 on p0 processors there, S = p0 T0 / T, and a serial fraction is a / (a + b) in
 * T = a + b / p. Weak scaling starts from the first, else from the baseline. */
#ifndef ANALYSIS_SCALING_H
#define ANALYSIS_SCALING_H

#include "analysis/experiment.h"

/* Sets the experiment's `setting_axes`. */
bool scaling_find_settings(struct experiment *experiment, struct speedup_error *error);

/* Sets `own_serial`, `serial_fraction` and the superlinear flag in a sweep: an implementation's
 * cases with one problem and the same settings, which already have their baseline. `serial` is the
 * counterpart in their variant's serial implementation, or NULL. */
bool scaling_link(struct experiment *experiment, struct selection sweep,
                  const struct summary *serial, struct speedup_error *error);

/* p0; 1 in weak scaling, and for a case without `own_serial`. */
int scaling_start_processors(const struct summary *summary);

/* The serial fraction that explains this case's time alone, or NaN. */
double scaling_karp_flatt(const struct summary *summary);

/* Whether a case is a point of its sweep's Amdahl fit. One that is oversubscribed or disturbed, or
 * whose start is disturbed, says nothing about the program's serial part. */
bool scaling_is_fitted(const struct summary *summary);

#endif
