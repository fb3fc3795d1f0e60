/* The profiles that a case's losses rest on, matched by round, and their means. */
#ifndef ANALYSIS_PROFILE_ROUNDS_H
#define ANALYSIS_PROFILE_ROUNDS_H

#include "analysis/statistics.h"
#include "results/profiles.h"

struct loss_sources {
    int processors; /* 1 on a GPU */
    struct case_profiles own, reference;
    double work_ratio;    /* of a step of the case to one of the reference */
    struct moments plain; /* the wall time of the case's samples, which have no instruments */
};

/* The case itself, its reference alone, and copies of its reference side by side. */
enum side { SIDE_CASE, SIDE_ALONE, SIDE_COPIES, SIDE_COUNT };

struct profile_round {
    const struct profile *of[SIDE_COUNT]; /* NULL for an outlier, and for a run without a time */
    double scale[SIDE_COUNT];             /* to the steps and the work of the case */
};

/* The rounds in which the case and its reference both ran, or else all of the case's. They are too
 * few to average out a run that stalled for a cause that no probe sees, such as a hypervisor's page
 * faults, so a run that is far slower than the others of its side is left out as an outlier. */
struct profile_rounds {
    struct profile_round *items;
    size_t count, outliers;
    const char *reasons[SIDE_COUNT]; /* the first that a profile of the side gives, or NULL */
    bool is_disturbed;
};

bool profile_rounds_match(const struct loss_sources *sources, struct arena *arena,
                          struct profile_rounds *rounds, struct speedup_error *error);

/* A side's scaled times, over all rounds but `left_out`, which may be NULL. NaN if it has none. */
struct profile profile_rounds_mean(const struct profile_rounds *rounds, enum side side,
                                   const struct profile_round *left_out);

/* Means over the rounds, in wall seconds of one run. */
struct site_loss {
    struct site site;                 /* whose sums are over the processors */
    double reference[ACTIVITY_COUNT]; /* likewise; if it lacks the site, 0 and a work of NaN */
    double work_in_copies;            /* likewise; NaN if they lack it */
    double extra_work;                /* of its growth; NaN where that is not divided by site */
    double lost;                      /* for a kernel or a copy, its seconds */
};

static inline bool site_is_on_gpu(const struct site *site)
{
    return site->kind == SITE_KERNEL || site->kind == SITE_COPY;
}

static inline double site_growth(const struct site_loss *loss)
{
    return loss->site.spent[ACTIVITY_WORK] - loss->reference[ACTIVITY_WORK];
}

struct site_losses {
    struct site_loss *items; /* the worst first */
    size_t count;
};

bool profile_rounds_list_sites(const struct profile_rounds *rounds,
                               const struct profile_round *left_out, int processors,
                               struct arena *arena, struct site_losses *sites,
                               struct speedup_error *error);

#endif
