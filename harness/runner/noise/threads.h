/* A worker's own evidence of a disturbance: each thread of the team probes its core right before
 * and after a run, and reads how long it was kept from its CPU in between. The driver could not do
 * this for it, since a virtual CPU may come back from each sleep on another core. */
#ifndef RUNNER_NOISE_THREADS_H
#define RUNNER_NOISE_THREADS_H

#include "base/arena.h"
#include "runner/repetition.h"

struct thread_monitor {
    const struct noise_request *request;
    bool has_team;
    int count;
    struct thread_record *records;
    double process_seconds;
};

/* If the repetition asks for no evidence, the other functions then do nothing. */
bool thread_monitor_open(struct thread_monitor *monitor, const struct repetition *repetition,
                         struct arena *arena, struct speedup_error *error);

/* Gives threads on shared cores some time to get quiet ones. Returns the seconds that this took. */
double thread_monitor_settle(const struct thread_monitor *monitor);

/* On either side of the timed region. The second sets the measurement's disturbance. */
void thread_monitor_begin(struct thread_monitor *monitor);
void thread_monitor_end(struct thread_monitor *monitor, struct measurement *measurement);

#endif
