/* The one clock behind every timing: monotonic wall time. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>

int64_t clock_nanoseconds(void);

/* Seconds since an earlier reading of clock_nanoseconds. */
double clock_seconds_since(int64_t start);

/* For this long, or until a signal is caught. */
void clock_sleep(double seconds);

#endif
