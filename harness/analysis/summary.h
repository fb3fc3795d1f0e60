/* A case with its statistics, and with the cases that its ratios are taken against. */
#ifndef ANALYSIS_SUMMARY_H
#define ANALYSIS_SUMMARY_H

#include "analysis/dimension.h"
#include "analysis/statistics.h"
#include "results/samples.h"

#define NOISY_VARIATION 0.10        /* deviation over mean */
#define SUPERLINEAR_EFFICIENCY 1.05 /* above this, even an uncertain excess is flagged */
#define SHORTEST_SECONDS 10e-6
#define SHORTEST_PROCESS_SECONDS 5e-3 /* starting a process takes about a millisecond */

#define SHORTEST_SPAN_SECONDS 20.0 /* a shared machine keeps one speed for up to about 10 s */

struct summary {
    const struct stored_case *stored;
    const char *seed, *label, *processors; /* as cells */
    size_t evaluation; /* its place among all the cases that searches tried, from 1; else 0 */
    bool is_weak;      /* its problem has grown with its processors */
    bool has_delays;   /* in its times; see series_has_delays */
    unsigned flags;    /* the stored ones and those found here */
    uint32_t uses;     /* a bit for each parameter that some case of this implementation sets */

    /* Empty unless the status is ok, so that a failed case can have no ratio. */
    struct moments seconds, step_seconds;
    struct moments step_batches; /* step_seconds unwidened; zeroed unless it has been batched */
    const struct moments
        *metrics; /* schema_metric_count of them; per step, if they scale with steps */
    double median_seconds;
    double tick;         /* see resolution.h */
    double span_seconds; /* from its first sample to its last; NaN if not recorded */
    int64_t steps;       /* the fewest that a sample ran */
    int64_t full_steps;  /* that the problem has without a budget; -1 if unknown */

    /* Cases on the same problem, or NULL. */
    const struct summary *baseline;
    const struct summary *best_serial;
    const struct summary *own_serial; /* where its scaling starts; see scaling.h */

    /* In a comparison. */
    bool has_unlike_clock; /* from the first folder's case, which is then not its baseline */
    bool is_paired;        /* with its baseline, so that its speedup is this ratio */
    struct ratio paired_speedup;

    double serial_fraction; /* Amdahl's, fitted over its sweep's processors; or NaN */
};

/* Fills in what follows from the case alone. `repeats` is how many samples it should have. */
bool summary_start(struct summary *summary, struct arena *arena, const struct schema *schema,
                   const struct stored_case *stored, int64_t repeats, struct speedup_error *error);

static inline double sample_seconds_per_step(const struct sample *sample)
{
    return sample->metrics[COLUMN_SECONDS] / (double)sample->steps;
}

static inline bool summary_is_ok(const struct summary *summary)
{
    return summary->stored->status == STATUS_OK;
}

/* "" where the case has no value. */
const char *summary_cell(const struct summary *summary, int dimension);

/* NaN unless the cell is a number. */
double summary_number(const struct summary *summary, int dimension);

/* False for a tuning parameter that means nothing to the case's implementation. */
bool summary_uses(const struct summary *summary, const struct schema *schema, int dimension);

/* How many times faster than `other`, which may be NULL, by mean time per step; in weak scaling,
 * by the time for one processor's share of the problem. */
struct ratio summary_speedup(const struct summary *summary, const struct summary *other);

/* Whether the interval of its speedup, or of its time if it has none, is within `percent`. */
bool summary_is_precise(const struct summary *summary, double percent);

/* What a ratio of the two cases' times per step is multiplied by to give that speedup. */
double summary_work_ratio(const struct summary *summary, const struct summary *other);

/* The processors that the problem has grown with in weak scaling; NaN if unknown. */
double summary_shares(const struct summary *summary);

#endif
