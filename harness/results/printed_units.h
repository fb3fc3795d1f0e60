/* A metric without a `unit` is stored as printed, and the unit that followed it in NAME_unit. */
#ifndef RESULTS_PRINTED_UNITS_H
#define RESULTS_PRINTED_UNITS_H

#include "results/samples.h"

/* Gives each such metric the unit of its first case. Other shards, or a resumed run, may have
 * printed another: those cases are converted, or refused. `folder` is for the message. */
bool printed_units_apply(struct samples *samples, const char *folder, struct speedup_error *error);

#endif
