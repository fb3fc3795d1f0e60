/* Finds the values that a claim is about, and judges them. */
#ifndef ANALYSIS_CLAIM_H
#define ANALYSIS_CLAIM_H

#include "analysis/measure.h"
#include "analysis/verdict.h"
#include "config/claim.h"

/* Looks up every name in the claim. `over` is the schema of the experiment that `over` picks from,
 * or NULL if that is not at hand. */
bool claim_check(const struct claim *claim, const struct schema *schema, const struct schema *over,
                 struct speedup_error *error);

/* `over` is as above; without it, a claim that needs it is untested. Sets *quantity to that of the
 * judgement's values. */
bool claim_judge(const struct claim *claim, const struct experiment *experiment,
                 const struct experiment *over, struct judgement *judgement,
                 enum quantity *quantity, struct speedup_error *error);

/* An experiment without claims has one for each case of which this is true: that its speedup stays
 * within so many per cent. */
enum { IMPLIED_CLAIM_PERCENT = 25 };
static inline bool claim_is_implied(const struct summary *summary)
{
    return summary->baseline != summary && measure_value(summary, COLUMN_SPEEDUP) > 0 &&
           !(measure_flags(summary, COLUMN_SPEEDUP) & FLAG_DISTURBED);
}

/* In claim_value.c: a case's measure; and its ratio to another's, whose experiment may number its
 * columns otherwise. */
bool claim_measure_has_interval(const struct schema *schema, int measure);
struct judged_value claim_value(const struct experiment *experiment, const struct summary *summary,
                                int measure);
struct judged_value claim_ratio(const struct experiment *experiment, const struct summary *summary,
                                int measure, struct judged_value over, bool is_same_experiment);

#endif
