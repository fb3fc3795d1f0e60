#include "results/format.h"

#include "base/error.h"
#include "base/name.h"

#include <string.h>

const char *const status_names[STATUS_COUNT] = {
    "ok", "skipped", "mismatch", "diverged", "error", "crashed", "timeout",
};

/* By bit number. */
static const char *const flag_names[FLAG_COUNT] = {
    "cut",       "oversubscribed", "unverified",  "empty",     "throttled",
    "wall-time", "noisy",          "superlinear", "too-short", "incomplete",
};

const char *const backend_names[BACKEND_COUNT] = {"serial", "openmp", "cuda"};

void flags_add_cell(struct buffer *row, unsigned flags)
{
    const char *separator = "";
    for (int bit = 0; bit < FLAG_COUNT; bit++) {
        if (flags & 1U << bit) {
            buffer_format(row, "%s%s", separator, flag_names[bit]);
            separator = " ";
        }
    }
    buffer_add_char(row, ',');
}

/* Looks up the start of `text`, as far as `length`. */
static bool require_word(const char *kind, const char *text, size_t length,
                         const char *const *names, size_t count, size_t *position,
                         struct speedup_error *error)
{
    char word[64] = "";
    memcpy(word, text, length < sizeof word ? length : sizeof word - 1);
    return name_require(kind, word, names, count, position, error);
}

bool flags_parse(const char *cell, unsigned *flags, struct speedup_error *error)
{
    *flags = 0;
    for (cell += strspn(cell, " "); *cell; cell += strspn(cell, " ")) {
        const size_t length = strcspn(cell, " ");
        size_t bit = 0;
        if (!require_word("flag", cell, length, flag_names, FLAG_COUNT, &bit, error))
            return false;
        *flags |= 1U << bit;
        cell += length;
    }
    return true;
}

bool implementation_backend(const char *name, enum backend *backend, struct speedup_error *error)
{
    size_t position = 0;
    if (!require_word("backend", name, strcspn(name, "/"), backend_names, BACKEND_COUNT, &position,
                      error))
        return FAIL_WITHIN(error,
                           "implementation '%.200s' must be backend or backend/variant: ", name);
    *backend = (enum backend)position;
    return true;
}

const char *implementation_variant(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? slash + 1 : "";
}
