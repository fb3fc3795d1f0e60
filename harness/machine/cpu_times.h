/* Linux's accounts of where the time of each CPU went, and of how long a thread had to wait. */
#ifndef MACHINE_CPU_TIMES_H
#define MACHINE_CPU_TIMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of one CPU, since the machine started. */
struct cpu_seconds {
    double worked;     /* in processes */
    double interrupts; /* in their handlers */
    double idle;
    double stolen; /* withheld by a virtual machine's host */
};

/* The seconds to which those are rounded. */
double cpu_times_tick(void);

/* Reads the text of /proc/stat into `cpus`, by CPU number. A CPU without a line of its own gets the
 * first line, which is the total. False, with nothing changed, if there is no such line. */
bool cpu_times_parse(const char *text, struct cpu_seconds *cpus, size_t count);

/* Whether any thread in the system but the caller is running, or ready to. */
bool others_are_runnable(void);

/* Of the calling thread, since it started. */
struct thread_times {
    double ran, queued; /* seconds on a CPU, and ready to run but waiting for one */
    uint64_t turns;     /* how often it has been given a CPU */
};

/* False where the kernel keeps no such account. */
bool thread_times_read(struct thread_times *times);

/* The CPU time of this process, and of all the descendants that were waited for. */
double process_cpu_seconds(void);

/* The same, and that of the descendants that live. */
double process_tree_cpu_seconds(void);

#endif
