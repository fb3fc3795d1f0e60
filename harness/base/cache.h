/* A file in which processes that run one at a time leave results for each other, such as a parsed
 * input. It has no name in any folder, so it goes when its creator does, however that ends.
 * A cache only saves time: nothing here reports an error, and a NULL path is a cache that is
 * always empty. */
#ifndef BASE_CACHE_H
#define BASE_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CACHE_PATH_SIZE = 48 };

/* Starts zeroed. */
struct cache {
    char path[CACHE_PATH_SIZE]; /* by which any process of this user opens it; "" until created */
    int descriptor;
};

/* Creates it in $TMPDIR unless it exists, and returns its path, or NULL. */
const char *cache_open(struct cache *cache);
void cache_close(struct cache *cache);

/* Each folds one more thing into a key. A NULL text differs from an empty one. */
uint64_t cache_key_number(uint64_t key, uint64_t number);
uint64_t cache_key_text(uint64_t key, const char *text);

/* True if `bytes` now holds what was put with this key and length. Else they are undefined. */
bool cache_get(const char *path, uint64_t key, void *bytes, size_t length);

/* Keeps the first value for a key and length. */
void cache_put(const char *path, uint64_t key, const void *bytes, size_t length);

#endif
