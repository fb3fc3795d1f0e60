#include "base/clock.h"

#include <time.h>

int64_t clock_nanoseconds(void)
{
    struct timespec now = {0};
    /* Fails only for an unknown clock or a bad pointer. */
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double clock_seconds_since(int64_t start)
{
    return (double)(clock_nanoseconds() - start) / 1e9;
}

void clock_sleep(double seconds)
{
    const int64_t nanoseconds = (int64_t)(seconds * 1e9);
    (void)nanosleep(&(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000}, NULL);
}
