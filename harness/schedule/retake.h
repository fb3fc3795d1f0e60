/* Takes a disturbed sample again, as far as `max_wait` allows. Only the evidence of a disturbance
 * decides, and never the sample's own time, so a program whose time varies keeps its mean. */
#ifndef SCHEDULE_RETAKE_H
#define SCHEDULE_RETAKE_H

#include "schedule/sample.h"

/* One try at a sample, with the same result as sample_take. */
struct attempt {
    /* Gets the case ready on the CPUs of the repetition; may be NULL. */
    void (*prepare)(struct measured_case *measured);
    bool (*take)(struct measured_case *measured, const struct repetition *repetition,
                 const char *activity, struct taken_sample *sample);
    const char *activity;
    bool is_looped;
};

/* Tries until a sample is undisturbed, or the run may wait no longer. The others are recorded as
 * discarded, and the run's own time stands still for them. */
bool retake_until_quiet(struct measured_case *measured, struct attempt attempt,
                        struct taken_sample *sample);

#endif
