/* By how much the machine held a sample back, on evidence other than the sample's time. */
#ifndef MODEL_DISTURBANCE_H
#define MODEL_DISTURBANCE_H

#include <stdbool.h>

/* Above this a sample is taken again, and a case whose samples' mean is above it is flagged. */
#define DISTURBANCE_LIMIT 0.05

enum cause {
    CAUSE_NONE,
    CAUSE_SHARED_CORE,
    CAUSE_PROCESSES,
    CAUSE_STEAL,
    CAUSE_CPU_CLOCK,
    CAUSE_GPU_USERS,
    CAUSE_GPU_CLOCK,
    CAUSE_COUNT,
};

struct cause_row {
    const char *name;   /* in the column `disturbed_by` */
    const char *phrase; /* for people, after "held back by" */
};

extern const struct cause_row cause_rows[CAUSE_COUNT];

struct disturbance {
    double size; /* 0 is not at all, and 1 is half speed */
    enum cause cause;
};

static inline bool disturbance_is_over_limit(struct disturbance disturbance)
{
    return disturbance.size > DISTURBANCE_LIMIT;
}

/* Two kinds of evidence often see the same delay, so the larger counts and not their sum. */
static inline void disturbance_raise(struct disturbance *disturbance, double size, enum cause cause)
{
    if (size > disturbance->size)
        *disturbance = (struct disturbance){size, cause};
}

#endif
