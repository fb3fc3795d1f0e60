/* A quick 64-bit digest for telling data apart. It is no defence against forgery. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <speedup/workload.h>

uint64_t hash_bytes(const void *bytes, size_t length);

/* Finds a value that occurs twice, and gives the position of its second occurrence, or SIZE_MAX. */
bool hash_find_repeat(const uint64_t *hashes, size_t count, size_t *position,
                      struct speedup_error *error);

#endif
