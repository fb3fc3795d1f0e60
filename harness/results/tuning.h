/* `tuning` in a stored config.yaml, which may have been edited since the samples were written. */
#ifndef RESULTS_TUNING_H
#define RESULTS_TUNING_H

#include "results/samples.h"

/* An import follows it: its parameters get their roles, and config->baseline_values those values
 * that the config leaves open. A run was laid out by it, so there a change is refused. `baseline`
 * is an implementation. */
bool tuning_apply(struct config *config, struct samples *samples, const char *baseline,
                  struct speedup_error *error);

#endif
