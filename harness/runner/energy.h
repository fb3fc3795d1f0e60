/* The driver's side of `energy`: it watches the counters while a runner loops, and turns what they
 * did into a measurement's metrics. */
#ifndef RUNNER_ENERGY_H
#define RUNNER_ENERGY_H

#include "machine/meter.h"
#include "model/backend.h"
#include "runner/repetition.h"

/* A zeroed one is closed. */
struct energy {
    bool is_open, knows_idle;
    struct meter meter;
    double idle_watts[CONSUMER_COUNT]; /* NaN if unknown */
    struct buffer reason; /* why the latest figures are not complete; empty if they are */
};

/* Opens it if need be. False, with a reason, if the machine has no counter at all. */
bool energy_has_counters(struct energy *energy, const struct gpu *gpu);

/* Before a loop. The first time, it measures the idle machine. After a success, call energy_end. */
bool energy_begin(struct energy *energy, struct speedup_error *error);

/* Fills in the metrics of energy from the measurement's loop, and the reason for those it cannot.
 */
void energy_end(struct energy *energy, const struct backend *backend,
                struct measurement *measurement);

void energy_close(struct energy *energy);

#endif
