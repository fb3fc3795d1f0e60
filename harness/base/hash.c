#include "base/hash.h"

#include <string.h>

/* Compiled in, so that a compute node needs no library for it. */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t length)
{
    return XXH3_64bits(bytes, length);
}

struct wide_hash hash_wide(const void *bytes, size_t length, uint64_t seed)
{
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, length, seed);
    return (struct wide_hash){hash.low64, hash.high64};
}

void hash_add(struct hash_stream *stream, const void *bytes, size_t length)
{
    for (const unsigned char *next = bytes; length > 0;) {
        if (stream->length == sizeof stream->block) {
            stream->earlier = hash_of(stream);
            stream->length = 0;
        }
        const size_t room = sizeof stream->block - stream->length;
        const size_t taken = length < room ? length : room;
        memcpy(stream->block + stream->length, next, taken);
        stream->length += taken;
        next += taken;
        length -= taken;
    }
}

uint64_t hash_of(const struct hash_stream *stream)
{
    return XXH3_64bits_withSeed(stream->block, stream->length, stream->earlier);
}
