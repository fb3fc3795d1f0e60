#include "base/hash.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* One to one in `word` and in `hash`, so a difference in a single word always shows. */
static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return hash ^ hash >> 29;
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t hash = mix(1, length);
    uint64_t word = 0;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    word = 0;
    if (length > 0)
        memcpy(&word, next, length);
    return mix(hash, word);
}

bool hash_find_repeat(const uint64_t *hashes, size_t count, size_t *position,
                      struct speedup_error *error)
{
    /* An open-addressed table of positions, counted from 1. */
    const size_t slot_count = 2 * count + 1;
    size_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return FAIL_NO_MEMORY(error);
    *position = SIZE_MAX;
    for (size_t i = 0; i < count && *position == SIZE_MAX; i++) {
        size_t slot = hashes[i] % slot_count;
        while (slots[slot] && hashes[slots[slot] - 1] != hashes[i])
            slot = (slot + 1) % slot_count;
        if (slots[slot])
            *position = i;
        slots[slot] = i + 1;
    }
    free(slots);
    return true;
}
