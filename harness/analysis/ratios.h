/* Decides which cases each case is measured against, and what follows from that. */
#ifndef ANALYSIS_RATIOS_H
#define ANALYSIS_RATIOS_H

#include "analysis/experiment.h"

/* For each summary of an arranged experiment, sets the three cases that it refers to,
 * `serial_fraction`, the superlinear and imprecise flags, and `full_steps` where that was not
 * stored. */
bool ratios_link(struct experiment *experiment, struct speedup_error *error);

#endif
