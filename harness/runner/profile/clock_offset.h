/* How far one host's clock is ahead of another's, from moments that both saw. */
#ifndef RUNNER_PROFILE_CLOCK_OFFSET_H
#define RUNNER_PROFILE_CLOCK_OFFSET_H

#include <stddef.h>

struct clock_offset {
    struct clock_reading {
        double time, offset;
    } * readings, early, late;
    size_t count;
};

/* Sets `early` and `late` to the medians of the two halves of the readings, which it reorders. */
void clock_offset_fit(struct clock_offset *clock);

/* Clocks drift, so it follows the line through those two, but not far beyond them. */
double clock_offset_at(const struct clock_offset *clock, double time);

#endif
