/* Why a case is not p times as fast on p processors: its profiles against those of its `own_serial`
 * on one processor, which is called the reference here. */
#ifndef ANALYSIS_LOSSES_H
#define ANALYSIS_LOSSES_H

#include "analysis/experiment.h"
#include "analysis/profile_rounds.h"

enum share {
    /* Of processors × time. Those that are known sum to 1. */
    SHARE_USEFUL = ACTIVITY_WORK,
    SHARE_SERIAL = ACTIVITY_SERIAL,
    SHARE_IMBALANCE = ACTIVITY_IMBALANCE,
    SHARE_OVERHEAD = ACTIVITY_OVERHEAD,
    SHARE_COMMUNICATION = ACTIVITY_COMMUNICATION,
    SHARE_CONTENTION,
    SHARE_EXTRA_WORK,
    SHARE_OTHER,
    CPU_SHARE_COUNT,

    /* The growth of the work: contention and extra work, even if they cannot be told apart. */
    SHARE_GROWTH = CPU_SHARE_COUNT,

    /* Of the time without instruments, by what the GPU did. */
    SHARE_KERNELS,
    SHARE_COPIES,
    SHARE_NEITHER,
    SHARE_COUNT,
};

extern const char *const share_names[SHARE_COUNT];

#define VISIBLE_SHARE 0.005 /* less is 0% */

struct losses {
    struct estimate shares[SHARE_COUNT]; /* NaN where one could not be measured */
    size_t rounds;                       /* 0 if none of its runs gave a time */
    size_t outliers;                     /* runs that were left out; see profile_rounds.h */
    double seconds, timed_seconds;
    double untraced_seconds; /* what the GPU's shares are of */
    unsigned flags;
    const char *reason; /* why shares are missing, as clauses; or "" */
    struct site_losses sites;
};

/* The result refers to the profiles' texts. */
bool losses_compute(const struct loss_sources *sources, struct arena *arena, struct losses *losses,
                    struct speedup_error *error);

/* Sets `losses` in each case that is ok and has profiles, which must outlive the experiment. */
bool experiment_explain(struct experiment *experiment, const struct stored_profiles *profiles,
                        struct speedup_error *error);

/* Whether a case is explained as one on several CPUs, and as one on a GPU. It may be both. */
bool summary_has_cpu_losses(const struct summary *summary);
bool summary_has_gpu_losses(const struct summary *summary);

static inline double summary_share(const struct summary *summary, enum share share)
{
    return summary->losses->shares[share].value;
}

#endif
