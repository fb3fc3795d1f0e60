/* What makes two cases the same case: for the plan, a resumed run, the sides of `ab` and the
 * folders of a comparison. It is the implementation, the seed, and the parameters that have a
 * value, as results spell them. The order and the roles of the parameters do not count. */
#ifndef MODEL_CASE_KEY_H
#define MODEL_CASE_KEY_H

#include "base/hash.h"
#include "model/schema.h"

/* A digest of all that, so that a million cases need little memory. Join cases by putting their
 * keys in a hash_table. */
struct case_key {
    struct wide_hash digest;
};

/* `cells` has a text for each parameter of the schema, and only those in `among` count. With "" for
 * the implementation and the problem's parameters alone, it is the key of a problem. */
struct case_key case_key_of_cells(const struct schema *schema, parameter_set among,
                                  const char *implementation, const char *const *cells,
                                  uint64_t seed);
/* The same for values that have not been stored yet. */
bool case_key_of_values(const struct schema *schema, parameter_set among,
                        const char *implementation, const struct speedup_value *values,
                        uint64_t seed, struct case_key *key, struct speedup_error *error);

#endif
