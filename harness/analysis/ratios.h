/* Decides which cases each case is measured against, and what follows from that. */
#ifndef ANALYSIS_RATIOS_H
#define ANALYSIS_RATIOS_H

#include "analysis/experiment.h"

/* For each summary of an arranged experiment, sets the three cases that it refers to,
 * `serial_fraction`, and the superlinear flag. It is flagged as imprecise if its interval is wider
 * than `precision` per cent, unless that is 0. */
bool ratios_link(struct experiment *experiment, double precision, struct speedup_error *error);

#endif
