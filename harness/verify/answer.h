/* Whether two answers are the same, and how they differ. */
#ifndef VERIFY_ANSWER_H
#define VERIFY_ANSWER_H

#include "base/buffer.h"
#include "runner/repetition.h"

/* ---- A workload's answer: a digest, or one array of numbers ---------------------------------- */

/* Both norms are 0 for equal answers, NaN if either holds a NaN, and infinite if digests differ. */
struct distance {
    double norm;    /* |given - expected| / |expected| in the 2-norm */
    double largest; /* the same in the maximum norm */
    size_t largest_at;
};

/* Makes a run a mismatch if its answer holds a NaN or an infinity, which equals nothing. */
void answer_refuse_nan(struct measurement *measurement);

struct distance answer_distance(const struct answer *given, const struct answer *expected);
bool distance_is_allowed(struct distance distance, const struct speedup_workload *workload);

/* Ends a sentence that says that two answers differ, as does discrepancy_describe. */
void distance_describe(struct distance distance, const struct speedup_workload *workload,
                       struct buffer *text);

/* ---- A command's answer: a part for each check, whose numbers may be in a file --------------- */

/* The first place at which two answers differ by more than the given one allows. */
struct discrepancy {
    const struct answer_part *part; /* of the given answer; NULL if they agree */
    uint64_t expected_count;
    bool is_in_number;
    uint64_t index;
    double given, expected;
};

/* The two answers must come from the same checks. */
bool parts_compare(const struct answer *given, const struct answer *expected,
                   struct discrepancy *found, struct speedup_error *error);
void discrepancy_describe(const struct discrepancy *found, struct buffer *text);

enum { NUMBERS_AT_ONCE = 4096 };

/* Reads up to that many from index `first` on. Returns their count, or 0 with errno set. */
size_t part_read(const struct answer_part *part, uint64_t first, double *numbers);

#endif
