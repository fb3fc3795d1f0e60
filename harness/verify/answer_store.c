#include "verify/answer_store.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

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

static bool write_part(int file, const struct answer_part *part)
{
    double numbers[NUMBERS_AT_ONCE];
    for (uint64_t first = 0, count = 0; first < part->count; first += count) {
        count = part_read(part, first, numbers);
        if (count == 0 || !file_write_all(file, numbers, count * sizeof *numbers))
            return false;
    }
    return true;
}

/* Where an array that has been added starts in the file. */
static off_t offset_of(const struct answer_store *store, uint64_t fingerprint)
{
    size_t number = 0;
    (void)hash_table_find(&store->fingerprints, &fingerprint, sizeof fingerprint, &number);
    return ((const off_t *)(const void *)store->offsets.data)[number];
}

/* Appends an array unless the file has it: a part, or if that is NULL the answer's own. */
static bool add_array(struct answer_store *store, const struct kept_answer *kept,
                      const struct answer_part *part, struct speedup_error *error)
{
    const uint64_t fingerprint = part ? part->values : kept->fingerprint;
    const size_t bytes = (part ? part->count : kept->answer.count) * sizeof(double);
    const size_t known = store->fingerprints.count;
    size_t number = 0;
    if (!store->file && !file_open_temporary(&store->file, error))
        return FAIL_WITHIN(error, "cannot keep answers: ");
    if (!hash_table_add(&store->fingerprints, &fingerprint, sizeof fingerprint, &number, error))
        return false;
    if (number < known)
        return true;
    if (!(part ? write_part(store->file, part)
               : file_write_all(store->file, kept->answer.numbers, bytes)))
        return FAIL_ERRNO(error, "cannot keep an answer in the folder for temporary files, TMPDIR");
    buffer_add_bytes(&store->offsets, &store->length, sizeof store->length);
    store->length += (off_t)bytes;
    return buffer_check(&store->offsets, error);
}

static bool keep_parts(struct answer_store *store, struct arena *arena, struct kept_answer *kept,
                       struct speedup_error *error)
{
    struct answer_part *parts = arena_array(arena, kept->answer.part_count, sizeof *parts, error);
    for (size_t i = 0; parts && i < kept->answer.part_count; i++) {
        parts[i] = kept->answer.parts[i];
        if (!parts[i].file || parts[i].is_lasting)
            continue;
        if (!add_array(store, kept, &parts[i], error))
            return false;
        parts[i].file = store->file;
        parts[i].offset = offset_of(store, parts[i].values);
    }
    kept->answer.parts = parts;
    return parts != NULL;
}

bool answer_store_keep(struct answer_store *store, struct arena *arena, struct kept_answer *kept,
                       struct speedup_error *error)
{
    struct answer *answer = &kept->answer;
    if (answer->kind == ANSWER_PARTS)
        return keep_parts(store, arena, kept, error);
    if (answer->count > MOST_NUMBERS_IN_MEMORY) {
        const bool ok = add_array(store, kept, NULL, error);
        answer->numbers = NULL;
        return ok;
    }
    if (answer->count == 0)
        return true;
    double *numbers = arena_array(arena, answer->count, sizeof *numbers, error);
    answer->numbers =
        numbers ? memcpy(numbers, answer->numbers, answer->count * sizeof *numbers) : NULL;
    return numbers != NULL;
}

static bool read_back(const struct answer_store *store, const struct kept_answer *kept,
                      struct arena *arena, struct answer *answer, struct speedup_error *error)
{
    *answer = kept->answer;
    if (answer->numbers || answer->count == 0)
        return true;
    const struct answer_part part = {
        .count = answer->count, .file = store->file, .offset = offset_of(store, kept->fingerprint)};
    double *numbers = arena_array(arena, answer->count, sizeof *numbers, error);
    for (uint64_t first = 0, count = 0; numbers && first < part.count; first += count)
        if ((count = part_read(&part, first, numbers + first)) == 0)
            return FAIL_ERRNO(error, "cannot read an answer back");
    answer->numbers = numbers;
    return numbers != NULL;
}

bool answer_store_distance(const struct answer_store *store, const struct kept_answer *given,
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
    const bool ok = read_back(store, given, &arena, &sides[0], error) &&
                    read_back(store, expected, &arena, &sides[1], error);
    if (ok)
        *distance = answer_distance(&sides[0], &sides[1]);
    arena_free(&arena);
    return ok;
}

void answer_store_free(struct answer_store *store)
{
    if (store->file > 0)
        (void)close(store->file);
    hash_table_free(&store->fingerprints);
    buffer_free(&store->offsets);
}
