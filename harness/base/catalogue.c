#include "base/catalogue.h"

#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOT_COUNT = 16 };

struct catalogue_entry {
    const void *key;
    uint32_t size, hash;
};

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *probe(const struct catalogue *catalogue, const void *key, size_t size,
                       uint32_t hash)
{
    for (size_t at = hash;; at++) {
        uint32_t *slot = &catalogue->slots[at & (catalogue->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const struct catalogue_entry *entry = &catalogue->entries[*slot - 1];
        if (entry->hash == hash && entry->size == size &&
            (size == 0 || memcmp(entry->key, key, size) == 0))
            return slot;
    }
}

/* At most half of the slots are ever taken. */
static bool grow(struct catalogue *catalogue)
{
    const size_t slot_count = catalogue->slot_count ? 2 * catalogue->slot_count : FIRST_SLOT_COUNT;
    struct catalogue_entry *entries = realloc(catalogue->entries, slot_count / 2 * sizeof *entries);
    if (!entries)
        return false;
    catalogue->entries = entries;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(catalogue->slots);
    catalogue->slots = slots;
    catalogue->slot_count = slot_count;
    for (size_t i = 0; i < catalogue->count; i++)
        *probe(catalogue, entries[i].key, entries[i].size, entries[i].hash) = (uint32_t)i + 1;
    return true;
}

bool catalogue_add(struct catalogue *catalogue, const void *key, size_t size, size_t *number,
                   struct speedup_error *error)
{
    if (size >= UINT32_MAX || catalogue->count >= INT32_MAX ||
        (2 * catalogue->count == catalogue->slot_count && !grow(catalogue)))
        return FAIL_NO_MEMORY(error);
    const uint32_t hash = (uint32_t)hash_bytes(key, size);
    uint32_t *slot = probe(catalogue, key, size, hash);
    if (*slot == 0) {
        const char *copy = arena_copy_part(&catalogue->arena, size ? key : "", size, error);
        if (!copy)
            return false;
        catalogue->entries[catalogue->count++] =
            (struct catalogue_entry){copy, (uint32_t)size, hash};
        *slot = (uint32_t)catalogue->count;
    }
    *number = *slot - 1;
    return true;
}

bool catalogue_find(const struct catalogue *catalogue, const void *key, size_t size, size_t *number)
{
    const uint32_t slot =
        catalogue->count ? *probe(catalogue, key, size, (uint32_t)hash_bytes(key, size)) : 0;
    if (slot != 0)
        *number = slot - 1;
    return slot != 0;
}

const void *catalogue_key(const struct catalogue *catalogue, size_t number)
{
    return catalogue->entries[number].key;
}

const char *catalogue_intern(struct catalogue *catalogue, const char *text,
                             struct speedup_error *error)
{
    size_t number = 0;
    return catalogue_add(catalogue, text, strlen(text), &number, error)
               ? catalogue_key(catalogue, number)
               : NULL;
}

void catalogue_free(struct catalogue *catalogue)
{
    arena_free(&catalogue->arena);
    free(catalogue->entries);
    free(catalogue->slots);
    *catalogue = (struct catalogue){0};
}
