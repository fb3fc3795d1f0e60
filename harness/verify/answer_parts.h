/* Compares and copies the parts of a program's answer, a few numbers at a time. */
#ifndef VERIFY_ANSWER_PARTS_H
#define VERIFY_ANSWER_PARTS_H

#include "base/buffer.h"
#include "runner/repetition.h"

/* The first place at which two answers differ by more than the given one allows. */
struct discrepancy {
    const struct answer_part *part; /* of the given answer; NULL if they agree */
    uint64_t expected_count;
    bool is_in_number;
    uint64_t index;
    double given, expected;
};

/* Both have the same parts. */
bool parts_compare(const struct answer *given, const struct answer *expected,
                   struct discrepancy *found, struct speedup_error *error);

/* Ends a sentence that says that two answers differ. */
void discrepancy_describe(const struct discrepancy *found, struct buffer *text);

/* Adds a part's numbers to a stream. Sets errno on failure. */
bool part_copy(const struct answer_part *part, FILE *stream);

#endif
