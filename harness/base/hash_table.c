#include "base/hash_table.h"

#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOT_COUNT = 16 };

struct hash_table_entry {
    const void *key;
    uint32_t size, hash;
};

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *probe(const struct hash_table *table, const void *key, size_t size, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        uint32_t *slot = &table->slots[at & (table->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const struct hash_table_entry *entry = &table->entries[*slot - 1];
        if (entry->hash == hash && entry->size == size &&
            (size == 0 || memcmp(entry->key, key, size) == 0))
            return slot;
    }
}

/* At most half of the slots are ever taken. */
static bool grow(struct hash_table *table)
{
    const size_t slot_count = table->slot_count ? 2 * table->slot_count : FIRST_SLOT_COUNT;
    struct hash_table_entry *entries = realloc(table->entries, slot_count / 2 * sizeof *entries);
    if (!entries)
        return false;
    table->entries = entries;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (size_t i = 0; i < table->count; i++)
        *probe(table, entries[i].key, entries[i].size, entries[i].hash) = (uint32_t)i + 1;
    return true;
}

bool hash_table_add(struct hash_table *table, const void *key, size_t size, size_t *number,
                    struct speedup_error *error)
{
    if (size >= UINT32_MAX || table->count >= INT32_MAX ||
        (2 * table->count == table->slot_count && !grow(table)))
        return FAIL_NO_MEMORY(error);
    const uint32_t hash = (uint32_t)hash_bytes(key, size);
    uint32_t *slot = probe(table, key, size, hash);
    if (*slot == 0) {
        const char *copy = arena_copy_part(&table->arena, size ? key : "", size, error);
        if (!copy)
            return false;
        table->entries[table->count++] = (struct hash_table_entry){copy, (uint32_t)size, hash};
        *slot = (uint32_t)table->count;
    }
    *number = *slot - 1;
    return true;
}

bool hash_table_find(const struct hash_table *table, const void *key, size_t size, size_t *number)
{
    const uint32_t slot =
        table->count ? *probe(table, key, size, (uint32_t)hash_bytes(key, size)) : 0;
    if (slot != 0)
        *number = slot - 1;
    return slot != 0;
}

bool hash_table_has(const struct hash_table *table, const char *text)
{
    size_t number = 0;
    return hash_table_find(table, text, strlen(text), &number);
}

const void *hash_table_key(const struct hash_table *table, size_t number)
{
    return table->entries[number].key;
}

const char *hash_table_intern(struct hash_table *table, const char *text,
                              struct speedup_error *error)
{
    size_t number = 0;
    return hash_table_add(table, text, strlen(text), &number, error) ? hash_table_key(table, number)
                                                                     : NULL;
}

void hash_table_free(struct hash_table *table)
{
    arena_free(&table->arena);
    free(table->entries);
    free(table->slots);
    *table = (struct hash_table){0};
}
