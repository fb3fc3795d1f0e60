/* Keeps answers for the whole run, since every later sample is compared with them. They would not
 * all fit in memory, so long ones go to a temporary file and are read only when digests differ. */
#ifndef VERIFY_ANSWER_STORE_H
#define VERIFY_ANSWER_STORE_H

#include "base/hash_table.h"
#include "verify/answer.h"

struct kept_answer {
    struct answer answer; /* its numbers are NULL if they are in the file */
    uint64_t fingerprint; /* equal for identical answers */
};

/* A zeroed one is empty. */
struct answer_store {
    int file;
    off_t length;
    struct hash_table fingerprints; /* of the arrays in the file */
    struct buffer offsets;          /* an off_t for each */
};

/* The result points at the answer's own numbers. */
struct kept_answer answer_borrow(const struct answer *answer);

/* Makes a borrowed answer last as long as `arena` and the store. */
bool answer_store_keep(struct answer_store *store, struct arena *arena, struct kept_answer *kept,
                       struct speedup_error *error);

/* answer_distance of two answers without NaN. */
bool answer_store_distance(const struct answer_store *store, const struct kept_answer *given,
                           const struct kept_answer *expected, struct distance *distance,
                           struct speedup_error *error);

void answer_store_free(struct answer_store *store);

#endif
