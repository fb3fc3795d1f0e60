/* A case with its statistics, and with the cases that its ratios are taken against. */
#ifndef ANALYSIS_SUMMARY_H
#define ANALYSIS_SUMMARY_H

#include "analysis/dimension.h"
#include "analysis/statistics.h"
#include "config/search.h"
#include "results/samples.h"

#define NOISY_VARIATION 0.10       /* deviation over mean */
#define SHORTEST_SPAN_SECONDS 20.0 /* a shared machine keeps one speed for up to about 10 s */

#define TIME_OBJECTIVE ((struct objective){.metric = COLUMN_SECONDS, .has_direction = true})

/* The statistics of one metric of one case. */
struct metric_summary {
    struct moments moments; /* per step, if `is_per_step` */
    double tick;            /* of its clock, as a share of the mean; 0 if there is none */
    double factor;          /* from the unit of the samples to that of the moments */
    int position;           /* among the values of a sample */
    bool is_per_step;       /* it scales with steps, and every sample ran some */
};

/* A case and one of its references, each with only the samples of the rounds that they shared. */
struct meeting {
    const struct stored_case *with;
    const struct summary *own, *other;
    const struct meeting *next;
};

struct summary {
    const struct stored_case *stored;
    const char *seed, *label, *processors, *steps_cell; /* as cells */
    size_t evaluation;  /* its place among all the cases that searches tried, from 1; else 0 */
    bool is_weak;       /* its problem has grown with its processors */
    unsigned flags;     /* the stored ones and those found here */
    parameter_set uses; /* the parameters that some case of this implementation sets */

    struct objective objective; /* what its speed is: the time, unless the config says otherwise */

    /* By column, and never NULL. They are empty unless the status is ok, so that a failed case can
     * have no ratio. */
    const struct metric_summary *const *metrics;

    struct moments seconds; /* of the steps that ran, as `mean_seconds` and its like report them */
    double median_seconds;
    double span_seconds; /* from its first sample to its last; NaN if not recorded */
    int64_t steps;       /* the fewest that a sample ran */
    int64_t full_steps;  /* that the problem has without a budget; -1 if unknown */

    /* Cases on the same problem, or NULL. */
    const struct summary *baseline;
    const struct summary *best_serial;
    const struct summary *own_serial; /* where its scaling starts; see scaling.h */
    double serial_fraction;           /* Amdahl's, fitted over its sweep's processors; or NaN */

    /* See sittings.c. Without several sittings, these are 0 and NULL. */
    uint64_t sittings; /* a digest of those of its own samples */
    const struct meeting *meetings;

    const struct losses *losses; /* see losses.h; NULL unless it was explained */

    /* In a comparison. */
    unsigned folder;
    bool has_unlike_clock;       /* from the first folder's case, which is then not its baseline */
    const struct moments *pairs; /* by column, its gaps to a baseline that `ab` paired; or NULL */
};

/* Fills in what follows from the case alone. `repeats` is how many samples it should have. */
bool summary_init(struct summary *summary, struct arena *arena, const struct schema *schema,
                  const struct stored_case *stored, int64_t repeats, struct speedup_error *error);

/* Also makes `noisy` a remark on that metric. */
void summary_set_objective(struct summary *summary, struct objective objective);

/* Whether their own samples are from the same rounds, or else from different folders. */
static inline bool summary_shares_sittings(const struct summary *a, const struct summary *b)
{
    return a->sittings == b->sittings || a->folder != b->folder;
}

/* Replaces two cases by their samples from the rounds that they shared. False if that is not known,
 * as neither is a reference of the other, or if there were none. */
bool summary_meet(const struct summary **a, const struct summary **b);

/* An output's statistics in another unit; empty for any other column. NULL when memory runs out. */
const struct metric_summary *summary_convert_metric(const struct summary *summary, int column,
                                                    double factor, struct arena *arena,
                                                    struct speedup_error *error);

static inline const struct moments *summary_moments(const struct summary *summary, int column)
{
    return &summary->metrics[column]->moments;
}

static inline double summary_mean(const struct summary *summary, int column)
{
    return summary_moments(summary, column)->mean;
}

static inline bool summary_has(const struct summary *summary, int column)
{
    return isfinite(summary_mean(summary, column));
}

/* Whether it ran some steps in some time, and so can be compared by speed. False for NULL. */
static inline bool summary_has_speed(const struct summary *summary)
{
    return summary && summary->steps > 0 && summary_mean(summary, summary->objective.metric) > 0;
}

/* One of the values behind summary_moments; NaN if that sample lacks the metric. */
double summary_sample(const struct summary *summary, int column, size_t index);

static inline bool summary_is_ok(const struct summary *summary)
{
    return summary->stored->status == STATUS_OK;
}

/* Whether the case itself was held back. False for NULL, and for a case that is not ok. */
static inline bool summary_is_disturbed(const struct summary *summary)
{
    return summary && summary_is_ok(summary) && summary->flags & FLAG_DISTURBED;
}

/* The flags of its ratio to `reference`, which may be NULL. */
unsigned summary_ratio_flags(const struct summary *summary, const struct summary *reference);

/* The flags of a row with all its ratios: its own, and `disturbed` if any of those is. */
unsigned summary_row_flags(const struct summary *summary);

/* Of a dimension, or of the steps, status or reason; "" where the case has no value. */
const char *summary_cell(const struct summary *summary, int dimension);

/* NaN unless the cell is a number. */
double summary_number(const struct summary *summary, int dimension);

/* False for a tuning parameter that means nothing to the case's implementation. */
bool summary_uses(const struct summary *summary, const struct schema *schema, int dimension);

/* The work of one of its steps over that of one of `other`'s: 1, except in weak scaling. */
double summary_work_ratio(const struct summary *summary, const struct summary *other);

/* The processors that the problem has grown with in weak scaling; NaN if unknown. */
double summary_shares(const struct summary *summary);

#endif
