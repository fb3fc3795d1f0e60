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

static bool copy_part(const struct answer_part *part, FILE *stream)
{
    double numbers[NUMBERS_AT_ONCE];
    for (uint64_t first = 0, count = 0; first < part->count; first += count) {
        count = part_read(part, first, numbers);
        if (count == 0 || fwrite(numbers, sizeof *numbers, count, stream) != count)
            return false;
    }
    return true;
}

/* Where the array with this fingerprint starts in the file; -1 if it is not there. */
static long offset_of(const struct answer_store *store, uint64_t fingerprint)
{
    size_t number = 0;
    const long *offsets = (const void *)store->offsets.data;
    return hash_table_find(&store->fingerprints, &fingerprint, sizeof fingerprint, &number)
               ? offsets[number]
               : -1;
}

/* Appends the numbers of `part`, or if that is NULL those of `answer`, unless the file has them. */
static bool write_numbers(struct answer_store *store, uint64_t fingerprint,
                          const struct answer *answer, const struct answer_part *part,
                          struct speedup_error *error)
{
    if (offset_of(store, fingerprint) >= 0)
        return true;
    if (!store->file && !open_file(store, error))
        return false;
    const long offset = fseek(store->file, 0, SEEK_END) == 0 ? ftell(store->file) : -1;
    if (offset < 0 ||
        !(part ? copy_part(part, store->file)
               : fwrite(answer->numbers, sizeof(double), answer->count, store->file) ==
                     answer->count) ||
        fflush(store->file) != 0)
        return FAIL_ERRNO(error, "cannot keep an answer in the folder for temporary files, TMPDIR");
    size_t number = 0;
    buffer_add_bytes(&store->offsets, &offset, sizeof offset);
    return buffer_check(&store->offsets, error) &&
           hash_table_add(&store->fingerprints, &fingerprint, sizeof fingerprint, &number, error);
}

static bool keep_parts(struct answer_store *store, struct arena *arena, struct answer *answer,
                       struct speedup_error *error)
{
    struct answer_part *parts = arena_array(arena, answer->part_count, sizeof *parts, error);
    for (size_t i = 0; parts && i < answer->part_count; i++) {
        parts[i] = answer->parts[i];
        if (!parts[i].file)
            continue;
        if (!write_numbers(store, parts[i].values, answer, &parts[i], error))
            return false;
        parts[i].file = fileno(store->file);
        parts[i].offset = offset_of(store, parts[i].values);
    }
    answer->parts = parts;
    return parts != NULL;
}

bool answer_store_keep(struct answer_store *store, struct arena *arena, struct kept_answer *kept,
                       struct speedup_error *error)
{
    const struct answer borrowed = kept->answer;
    kept->answer.numbers = NULL;
    if (borrowed.kind == ANSWER_PARTS)
        return keep_parts(store, arena, &kept->answer, error);
    if (borrowed.count > MOST_NUMBERS_IN_MEMORY)
        return write_numbers(store, kept->fingerprint, &borrowed, NULL, error);
    if (borrowed.count == 0)
        return true;
    double *numbers = arena_array(arena, borrowed.count, sizeof *numbers, error);
    if (numbers)
        kept->answer.numbers = memcpy(numbers, borrowed.numbers, borrowed.count * sizeof *numbers);
    return numbers != NULL;
}

static bool fetch(struct answer_store *store, const struct kept_answer *kept, struct arena *arena,
                  struct answer *answer, struct speedup_error *error)
{
    *answer = kept->answer;
    if (answer->numbers || answer->count == 0)
        return true;
    double *numbers = arena_array(arena, answer->count, sizeof *numbers, error);
    answer->numbers = numbers;
    return numbers &&
           ((fseek(store->file, offset_of(store, kept->fingerprint), SEEK_SET) == 0 &&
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
