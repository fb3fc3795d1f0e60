/* Brief experiments that show who else uses the CPU on which the caller runs. They need no
 * privileges and no hardware counters. */
#ifndef MACHINE_PROBE_H
#define MACHINE_PROBE_H

#include <stdbool.h>
#include <stddef.h>

/* Times a loop that keeps all of a core's integer units busy, over one that waits on a chain of
 * multiplications. Work on the core's other hardware thread slows only the first, even if that
 * work is another virtual machine's, and the clock rate cancels. So each kind of core has a *quiet
 * level*, and readings lie above it by as much as the core is held back.
 *
 * A reading takes about 20 us. This is the mean of as many as fill `seconds`, and at least one. */
double probe_core(double seconds);

/* The quiet level that single readings show, or NaN if they show none. Sorts them. */
double probe_quiet_level(double *readings, size_t count);

/* The clock rate at this moment, from a chain of operations of one cycle each. It takes 10 us. */
double probe_gigahertz(void);

/* Whether another thread is using this CPU. The caller must be pinned to it. It takes 0.1 ms on a
 * free CPU, and some milliseconds on a taken one. */
bool probe_is_taken(void);

#endif
