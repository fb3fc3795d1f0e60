/* Numbers distinct keys 0, 1, 2, ... in order of first appearance. A zeroed one is ready for use.
 */
#ifndef MLP_TABLE_DICTIONARY_H
#define MLP_TABLE_DICTIONARY_H

#include "base/buffer.h"

struct dictionary {
    uint32_t count;
    struct buffer keys;    /* each followed by a NUL */
    struct buffer entries; /* where each key lies */
    uint32_t *slots;       /* a hash table of codes plus one */
    size_t slot_count;
};

/* Finds the code of a key, adding the key if it is new. */
bool dictionary_code(struct dictionary *dictionary, const void *key, size_t length, uint32_t *code,
                     struct speedup_error *error);

/* Valid until the next key is added. */
const char *dictionary_key(const struct dictionary *dictionary, uint32_t code);

void dictionary_free(struct dictionary *dictionary);

#endif
