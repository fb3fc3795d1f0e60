#include "mlp/table/dictionary.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

struct entry {
    size_t offset;
    uint32_t length, hash;
};

static const struct entry *entry_of(const struct dictionary *dictionary, uint32_t code)
{
    return (const struct entry *)(const void *)dictionary->entries.data + code;
}

/* FNV-1a, folded so that the low bits depend on every bit of the key. */
static uint32_t hash_bytes(const unsigned char *bytes, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    return (uint32_t)(hash ^ hash >> 32);
}

static bool grow(struct dictionary *dictionary)
{
    const size_t slot_count = dictionary->slot_count ? 4 * dictionary->slot_count : 64;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    for (uint32_t code = 0; code < dictionary->count; code++) {
        size_t slot = entry_of(dictionary, code)->hash & (slot_count - 1);
        while (slots[slot])
            slot = (slot + 1) & (slot_count - 1);
        slots[slot] = code + 1;
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    return true;
}

bool dictionary_code(struct dictionary *dictionary, const void *key, size_t length, uint32_t *code,
                     struct speedup_error *error)
{
    if (dictionary->count >= dictionary->slot_count / 2 && !grow(dictionary))
        return FAIL_NO_MEMORY(error);

    const struct entry wanted = {dictionary->keys.length, (uint32_t)length,
                                 hash_bytes(key, length)};
    const size_t mask = dictionary->slot_count - 1;
    size_t slot = wanted.hash & mask;
    for (; dictionary->slots[slot]; slot = (slot + 1) & mask) {
        *code = dictionary->slots[slot] - 1;
        const struct entry *entry = entry_of(dictionary, *code);
        if (entry->hash == wanted.hash && entry->length == length &&
            memcmp(dictionary->keys.data + entry->offset, key, length) == 0)
            return true;
    }

    buffer_add_bytes(&dictionary->keys, key, length);
    buffer_add_char(&dictionary->keys, '\0');
    buffer_add_bytes(&dictionary->entries, &wanted, sizeof wanted);
    if (!buffer_check(&dictionary->keys, error) || !buffer_check(&dictionary->entries, error))
        return false;
    *code = dictionary->count++;
    dictionary->slots[slot] = dictionary->count;
    return true;
}

const char *dictionary_key(const struct dictionary *dictionary, uint32_t code)
{
    return dictionary->keys.data + entry_of(dictionary, code)->offset;
}

void dictionary_free(struct dictionary *dictionary)
{
    buffer_free(&dictionary->keys);
    buffer_free(&dictionary->entries);
    free(dictionary->slots);
    *dictionary = (struct dictionary){0};
}
