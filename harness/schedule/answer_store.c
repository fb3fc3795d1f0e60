#include "schedule/answer_store.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

#include <fcntl.h>
#include <stdlib.h>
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

static bool open_file(struct answer_store *store, struct arena *arena, struct speedup_error *error)
{
    char *path = path_temporary(arena, error);
    if (!path)
        return false;
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0 && unlink(path) == 0)
        store->file = fdopen(descriptor, "w+");
    if (store->file)
        return true;
    error_from_errno(error, "cannot keep answers in %s", path);
    if (descriptor >= 0)
        (void)close(descriptor);
    return false;
}

static bool write_numbers(struct answer_store *store, const struct kept_answer *kept,
                          struct speedup_error *error)
{
    const size_t known = store->fingerprints.count;
    size_t number = 0;
    if (!catalogue_add(&store->fingerprints, &kept->fingerprint, sizeof kept->fingerprint, &number,
                       error))
        return false;
    if (number < known)
        return true;
    const long offset = fseek(store->file, 0, SEEK_END) == 0 ? ftell(store->file) : -1;
    buffer_add_bytes(&store->offsets, &offset, sizeof offset);
    if (offset < 0 ||
        fwrite(kept->answer.numbers, sizeof(double), kept->answer.count, store->file) !=
            kept->answer.count ||
        fflush(store->file) != 0)
        return FAIL_ERRNO(error, "cannot keep an answer in the folder for temporary files, TMPDIR");
    return buffer_check(&store->offsets, error);
}

bool answer_store_keep(struct answer_store *store, struct arena *arena, struct kept_answer *kept,
                       struct speedup_error *error)
{
    const size_t count = kept->answer.count;
    double *numbers = NULL;
    if (count > MOST_NUMBERS_IN_MEMORY) {
        if ((!store->file && !open_file(store, arena, error)) || !write_numbers(store, kept, error))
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
    if (answer->numbers || !catalogue_find(&store->fingerprints, &kept->fingerprint,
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
    catalogue_free(&store->fingerprints);
    buffer_free(&store->offsets);
    *store = (struct answer_store){0};
}
