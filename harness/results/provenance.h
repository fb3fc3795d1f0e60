/* machine.csv: what a run was measured on and with, as keys and values in order. */
#ifndef RESULTS_PROVENANCE_H
#define RESULTS_PROVENANCE_H

#include "base/arena.h"
#include "base/buffer.h"

struct provenance_entry {
    const char *key, *value;
};

/* A zeroed one is empty. */
struct provenance {
    struct arena arena;
    struct provenance_entry *entries;
    size_t count;
};

/* Adds an entry, or replaces the value of an existing one. */
SPEEDUP_PRINTF(4)
bool provenance_set(struct provenance *provenance, struct speedup_error *error, const char *key,
                    const char *format, ...);

/* "" if the key is absent. */
const char *provenance_get(const struct provenance *provenance, const char *key);

enum provenance_kind {
    PROVENANCE_HARDWARE, /* cpu, cores, gpu and the like: equal on like nodes of a cluster */
    PROVENANCE_BUILD,    /* version, commit, compilers and flags */
    PROVENANCE_OCCASION, /* label, host, date, load and anything unknown */
};

enum provenance_kind provenance_kind_of(const char *key);

void provenance_format(const struct provenance *provenance, struct buffer *text);

/* Reads machine.csv in `folder`, and refuses a format newer than ours. Call provenance_free
 * whatever the result. */
bool provenance_read(const char *folder, struct provenance *provenance,
                     struct speedup_error *error);

void provenance_free(struct provenance *provenance);

#endif
