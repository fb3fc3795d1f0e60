/* The driver's side of `energy`: it watches the counters while a runner loops, and turns what they
 * did into a measurement's metrics. */
#ifndef RUNNER_METERS_ENERGY_H
#define RUNNER_METERS_ENERGY_H

#include "runner/meters/energy_gpus.h"
#include "runner/repetition.h"

/* A zeroed one is closed. */
struct energy {
    bool is_open, knows_idle;
    struct meter meter;
    struct gpu_set boards; /* of the latest case */
    struct buffer reason;  /* why the latest figures are not complete; empty if they are */
};

/* Opens it if need be. False, with a reason, if nothing of a case on so many nodes can be counted.
 */
bool energy_can_count(struct energy *energy, const struct gpu *gpu, int nodes);

/* Before a loop. The first time, it measures the idle machine. After a success, call energy_end. */
bool energy_begin(struct energy *energy, const struct energy_case *described,
                  struct speedup_error *error);

/* Fills in the metrics of energy from the measurement's loop, and the reason for those it cannot.
 */
void energy_end(struct energy *energy, const struct energy_case *described,
                struct measurement *measurement);

void energy_close(struct energy *energy);

#endif
