/* Detects periods in which a virtual machine's host gives its CPUs to others. Waking a thread then
 * takes milliseconds, and a team's time says nothing about its code. */
#ifndef SCHEDULE_DISTURBANCE_H
#define SCHEDULE_DISTURBANCE_H

#include "machine/steal.h"

/* A zeroed one has seen nothing. */
struct steal_spell {
    bool has_reading;
    struct cpu_seconds latest;
    double excess; /* recently stolen seconds, beyond the ordinary share */
    double seconds_discarded;
};

/* Whether the time since the last reading was part of such a period. */
bool disturbance_observe(struct steal_spell *disturbance, struct cpu_seconds reading);

/* Whether a run with this `duration` may discard one more sample, which is then counted. */
bool disturbance_pay(struct steal_spell *disturbance, double sample_seconds, double duration);

#endif
