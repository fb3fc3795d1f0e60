/* `explain: true`: after an experiment's rounds, runs its cases under instruments. */
#ifndef SCHEDULE_EXPLAIN_H
#define SCHEDULE_EXPLAIN_H

#include "runner/profile/profiler.h"
#include "schedule/sample.h"

/* Adds to profiles.csv what it lacks. */
bool explain_experiment(struct measured_experiment *experiment);

/* copies.c: runs a case on one processor on `count` of the CPUs of `wide` at once, each time in
 * processes of its own. The profile is their mean, or else has the reason why there is none. */
bool copies_profile(struct measured_case *alone, struct measured_case *wide, int count,
                    const char *home, struct symbols *symbols, struct arena *arena,
                    struct profile *profile);

/* Of a run that could not be made. */
static inline struct profile profile_missing(const char *reason)
{
    struct profile profile = {.steps = -1, .reason = reason};
    profile.seconds = profile.timed_seconds = profile.cpu_seconds = profile.disturbance = NAN;
    profile.kernel_seconds = profile.copy_seconds = NAN;
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        profile.spent[i] = NAN;
    return profile;
}

#endif
