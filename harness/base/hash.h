/* XXH3: a quick digest for telling data apart. It is no defence against forgery. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const void *bytes, size_t length);

/* 128 bits, for where an equal digest is to count as equal data. */
struct wide_hash {
    uint64_t low, high;
};

struct wide_hash hash_wide(const void *bytes, size_t length, uint64_t seed);

/* For data that comes in pieces, however it is split. A zeroed one is empty. */
struct hash_stream {
    uint64_t earlier; /* of the blocks before this one */
    size_t length;
    unsigned char block[4096];
};

void hash_add(struct hash_stream *stream, const void *bytes, size_t length);
uint64_t hash_of(const struct hash_stream *stream);

#endif
