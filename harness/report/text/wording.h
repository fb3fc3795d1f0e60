/* The words for cases and measures that tables and figures share. All add plain text. */
#ifndef REPORT_TEXT_WORDING_H
#define REPORT_TEXT_WORDING_H

#include "analysis/measure.h"

#define WORDING_NO_FULL_STEPS \
    "These results do not say how many steps a full run has, so times are per step."
#define WORDING_DISTURBED "This rests on disturbed runs."
#define WORDING_SHARES                                                                           \
    "Useful is the time that one processor takes. Where the work itself takes longer, that is "  \
    "contention up to the slowdown of separate serial runs side by side, and extra work beyond " \
    "it."

/* A column's name as a heading: "Threads per block". */
void wording_heading(struct buffer *text, const char *name);

/* A value; "auto" where the implementation chose, and "" where the dimension does not apply. */
const char *wording_value(const struct experiment *experiment, const struct summary *summary,
                          int dimension);

/* "openmp/tuned, size 64, 8 threads" */
void wording_case(struct buffer *text, const struct experiment *experiment,
                  const struct summary *summary, struct dimensions dimensions);

/* The same after a space and in brackets, unless it is empty. */
void wording_aside(struct buffer *text, const struct experiment *experiment,
                   const struct summary *summary, struct dimensions dimensions);

/* "openmp (size 64, 8 threads)" */
void wording_whole_case(struct buffer *text, const struct experiment *experiment,
                        const struct summary *summary);

/* " with the same tile and unroll"; nothing for no dimensions. */
void wording_same(struct buffer *text, const struct schema *schema, struct dimensions dimensions);

/* The values that some cases take: "size 512, 1024; threads 4". */
bool wording_extent(struct buffer *text, const struct experiment *experiment,
                    struct selection cases, struct dimensions dimensions,
                    struct speedup_error *error);

/* The workload, and the parameters that the config fixes: "Workload heat: size 4096." */
void wording_settings(struct buffer *text, const struct experiment *experiment);

/* "Time per generation" */
void wording_measure(struct buffer *text, const struct experiment *experiment, int measure);
/* The same without its unit. */
void wording_measure_name(struct buffer *text, const struct experiment *experiment, int measure);

/* "openmp, tile 16, 1 thread"; for NULL, the baseline's implementation alone. */
void wording_baseline(struct buffer *text, const struct experiment *experiment,
                      const struct summary *baseline, struct dimensions left_out);

/* Where the cases' scaling starts: "serial/paper, else mpi on 32 processors (nodes 1)". Returns
 * whether a start has several processors, by which its time is then multiplied. */
bool wording_own_serial(struct buffer *text, const struct experiment *experiment);

/* A sentence that defines the measure, after a space unless `text` is empty; for some, nothing. It
 * speaks only of the experiment's `cases`, so narrow those to the ones that are shown. */
void wording_definition(struct buffer *text, const struct experiment *experiment, int measure);

/* Likewise, a sentence that says over which parameters the fastest case was taken, if any. */
void wording_best(struct buffer *text, const struct experiment *experiment, struct dimensions best);

/* "7.5 (95% interval 7.1 to 7.9)" */
void wording_estimate(struct buffer *text, struct estimate estimate, enum quantity quantity);

/* "one standard deviation" */
const char *wording_spread(enum spread spread);

/* "cut by the budget, noisy" */
void wording_flags(struct buffer *text, unsigned flags);

/* Adds `separator` unless the text is empty. */
void wording_separate(struct buffer *text, const char *separator);

/* Adds a sentence, after a space unless the text is empty. */
SPEEDUP_PRINTF(2) void wording_sentence(struct buffer *text, const char *format, ...);

/* "generation", or "step" where the workload has no word for it. */
const char *wording_step(const struct experiment *experiment);

#endif
