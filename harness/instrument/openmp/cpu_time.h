/* The CPU time of the threads that have been in parallel regions, for openmp_cpu_seconds. */
#ifndef INSTRUMENT_OPENMP_CPU_TIME_H
#define INSTRUMENT_OPENMP_CPU_TIME_H

/* Counts the calling thread, from its start to its end. Calling it again costs little. */
void cpu_time_add_thread(void);

void cpu_time_reset(void);

#endif
