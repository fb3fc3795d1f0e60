/* A hash table that numbers distinct keys from 0, in order of first appearance. It serves to group
 * and join things, and to keep one copy of each text. A zeroed one is ready for use. */
#ifndef BASE_HASH_TABLE_H
#define BASE_HASH_TABLE_H

#include "base/arena.h"

struct hash_table {
    struct arena arena;
    struct hash_table_entry *entries;
    uint32_t *slots; /* an entry's number plus 1, or 0 */
    size_t count, slot_count;
};

/* Finds or adds a key. It is new if `count` has grown. */
bool hash_table_add(struct hash_table *table, const void *key, size_t size, size_t *number,
                    struct speedup_error *error);

bool hash_table_find(const struct hash_table *table, const void *key, size_t size, size_t *number);

/* Whether a text is one of its keys. */
bool hash_table_has(const struct hash_table *table, const char *text);

/* The table's copy of a key, which never moves and is followed by a NUL. */
const void *hash_table_key(const struct hash_table *table, size_t number);

/* The one copy of a text, so that equal texts have equal addresses. NULL when memory runs out. */
const char *hash_table_intern(struct hash_table *table, const char *text,
                              struct speedup_error *error);

void hash_table_free(struct hash_table *table);

#endif
