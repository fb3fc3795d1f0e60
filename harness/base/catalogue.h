/* Numbers distinct keys from 0, in order of first appearance: a hash table for grouping things
 * and for keeping one copy of each text. A zeroed catalogue is ready for use. */
#ifndef BASE_CATALOGUE_H
#define BASE_CATALOGUE_H

#include "base/arena.h"

struct catalogue {
    struct arena arena;
    struct catalogue_entry *entries;
    uint32_t *slots; /* an entry's number plus 1, or 0 */
    size_t count, slot_count;
};

/* Finds or adds a key. It is new if `count` has grown. */
bool catalogue_add(struct catalogue *catalogue, const void *key, size_t size, size_t *number,
                   struct speedup_error *error);

bool catalogue_find(const struct catalogue *catalogue, const void *key, size_t size,
                    size_t *number);

/* The catalogue's copy of a key, which never moves and is followed by a NUL. */
const void *catalogue_key(const struct catalogue *catalogue, size_t number);

/* The one copy of a text, so that equal texts have equal addresses. NULL when memory runs out. */
const char *catalogue_intern(struct catalogue *catalogue, const char *text,
                             struct speedup_error *error);

void catalogue_free(struct catalogue *catalogue);

#endif
