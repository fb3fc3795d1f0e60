#include "verify/answer_store.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "verify/answer_parts.h"

#include <string.h>
#include <unistd.h>

enum { MOST_NUMBERS_IN_MEMORY = 16 };

struct kept_answer answer_borrow(const struct answer *answer)
{
    return (struct kept_answer){*answer,
                                answer->kind == ANSWER_NUMBERS
                                    ? hash_bytes(answer->numbers, answer->count * sizeof(double))
                                    : answer->digest};
}

static bool open_file(struct answer_store *store, struct speedup_error *error)
{
    int descriptor = -1;
    if (!file_open_temporary(&descriptor, error))
        return FAIL_WITHIN(error, "cannot keep answers: ");
    store->file = fdopen(descriptor, "w+");
    if (store->file)
        return true;
    error_from_errno(error, "cannot keep answers");
    (void)close(descriptor);
    return false;
}

/* Writes the numbers of a part, or without one those of the answer, unless they are there. */
static bool write_numbers(struct answer_store *store, uint64_t fingerprint,
                          const struct answer *answer, const struct answer_part *part,
                          size_t *number, struct speedup_error *error)
{
    const size_t known = store->fingerprints.count;
    if ((!store->file && !open_file(store, error)) ||
        !hash_table_add(&store->fingerprints, &fingerprint, sizeof fingerprint, number, error))
        return false;
    if (*number < known)
        return true;
    const long offset = fseek(store->file, 0, SEEK_END) == 0 ? ftell(store->file) : -1;
    buffer_add_bytes(&store->offsets, &offset, sizeof offset);
    if (offset < 0 ||
        !(part ? part_copy(part, store->file)
               : fwrite(answer->numbers, sizeof(double), answer->count, store->file) ==
                     answer->count) ||
        fflush(store->file) != 0)
        return FAIL_ERRNO(error, "cannot keep an answer in the folder for temporary files, TMPDIR");
    return buffer_check(&store->offsets, error);
}

static bool keep_parts(struct answer_store *store, struct arena *arena, struct answer *answer,
                       struct speedup_error *error)
{
    struct answer_part *parts = arena_array(arena, answer->part_count, sizeof *parts, error);
    if (!parts)
        return false;
    memcpy(parts, answer->parts, answer->part_count * sizeof *parts);
    answer->parts = parts;
    for (struct answer_part *part = parts; part < parts + answer->part_count; part++) {
        size_t number = 0;
        if (!part->file)
            continue;
        if (!write_numbers(store, part->values, answer, part, &number, error))
            return false;
        const long *offsets = (const void *)store->offsets.data;
        part->file = fileno(store->file);
        part->offset = offsets[number];
    }
    return true;
}

bool answer_store_keep(struct answer_store *store, struct arena *arena, struct kept_answer *kept,
                       struct speedup_error *error)
{
    const size_t count = kept->answer.count;
    double *numbers = NULL;
    size_t number = 0;
    if (kept->answer.kind == ANSWER_PARTS)
        return keep_parts(store, arena, &kept->answer, error);
    if (count > MOST_NUMBERS_IN_MEMORY) {
        if (!write_numbers(store, kept->fingerprint, &kept->answer, NULL, &number, error))
            return false;
    } else if (count > 0) {
        numbers = arena_array(arena, count, sizeof *numbers, error);
        if (!numbers)
            return false;
        memcpy(numbers, kept->answer.numbers, count * sizeof *numbers);
    }
    kept->answer.numbers = numbers;
    return true;
}

static bool fetch(struct answer_store *store, const struct kept_answer *kept, struct arena *arena,
                  struct answer *answer, struct speedup_error *error)
{
    size_t number = 0;
    *answer = kept->answer;
    if (answer->numbers || !hash_table_find(&store->fingerprints, &kept->fingerprint,
                                            sizeof kept->fingerprint, &number))
        return true;
    double *numbers = arena_array(arena, answer->count, sizeof *numbers, error);
    const long *offsets = (const void *)store->offsets.data;
    answer->numbers = numbers;
    return numbers &&
           ((fseek(store->file, offsets[number], SEEK_SET) == 0 &&
             fread(numbers, sizeof *numbers, answer->count, store->file) == answer->count) ||
            FAIL_ERRNO(error, "cannot read an answer back"));
}

bool answer_store_distance(struct answer_store *store, const struct kept_answer *given,
                           const struct kept_answer *expected, struct distance *distance,
                           struct speedup_error *error)
{
    *distance = (struct distance){0};
    if (given->answer.kind == expected->answer.kind &&
        given->answer.digest == expected->answer.digest &&
        given->fingerprint == expected->fingerprint)
        return true;
    struct arena arena = {0};
    struct answer sides[2];
    const bool ok = fetch(store, given, &arena, &sides[0], error) &&
                    fetch(store, expected, &arena, &sides[1], error);
    if (ok)
        *distance = answer_distance(&sides[0], &sides[1]);
    arena_free(&arena);
    return ok;
}

void answer_store_free(struct answer_store *store)
{
    if (store->file)
        (void)fclose(store->file);
    hash_table_free(&store->fingerprints);
    buffer_free(&store->offsets);
    *store = (struct answer_store){0};
}
