/* machine.csv: what a run was measured on and with, as keys and values in order. */
#ifndef RESULTS_PROVENANCE_H
#define RESULTS_PROVENANCE_H

#include "base/arena.h"
#include "model/backend.h"

struct provenance_entry {
    const char *key, *value;
};

/* A zeroed one is empty. */
struct provenance {
    struct arena arena;
    struct provenance_entry *entries;
    size_t count;
};

/* Two folders with one value for this key were measured together, in adjacent pairs. */
#define PROVENANCE_PAIRING "paired_run"

/* The commit that `ab --since` checked out. */
#define PROVENANCE_REVISION "revision"

/* That of each config's repository, with -dirty if it had changes; joined by spaces. */
#define PROVENANCE_SOURCE_COMMIT "source_commit"

/* The experiments in the order in which they were given, joined by slashes. */
#define PROVENANCE_EXPERIMENTS "experiments"

#define PROVENANCE_SITTING "sitting" /* the latest, if there is more than one */

/* The nodes that a shard was on before `host`, joined by +. */
#define PROVENANCE_EARLIER_HOSTS "earlier_hosts"

/* Adds an entry, or replaces the value of an existing one. */
SPEEDUP_PRINTF(4)
bool provenance_set(struct provenance *provenance, struct speedup_error *error, const char *key,
                    const char *format, ...);

/* Adds to a key's value, after "; " if it has one. */
bool provenance_append(struct provenance *provenance, const char *key, const char *value,
                       struct speedup_error *error);

/* For a value that is a list: adds an item unless it is there; and the position of one, or -1. */
bool provenance_include(struct provenance *provenance, const char *key, char separator,
                        const char *item, struct speedup_error *error);
int provenance_position(const struct provenance *provenance, const char *key, char separator,
                        const char *item);

/* Sets a size, such as "32 KiB". 0 is unknown, and gives "". */
bool provenance_set_bytes(struct provenance *provenance, const char *key, double bytes,
                          struct speedup_error *error);

/* Records that the run has cases of a back end, if its kind of device has a usage_key. */
bool provenance_note_backend(struct provenance *provenance, const struct backend *backend,
                             struct speedup_error *error);

/* Adds the name of each device that names the machine, after `separator` unless `text` is empty. */
void provenance_name_devices(const struct provenance *provenance, const char *separator,
                             struct buffer *text);

/* "" if the key is absent. */
const char *provenance_get(const struct provenance *provenance, const char *key);

/* Fails with the first difference in hardware or build: "cpu is 'A' there and 'B' here". */
bool provenance_require_like(const struct provenance *there, const struct provenance *here,
                             struct speedup_error *error);

/* The same for one key. */
bool provenance_require_same(const struct provenance *there, const struct provenance *here,
                             const char *key, struct speedup_error *error);

/* The same for OpenMP's variables, which may have been exported in any order. */
bool provenance_require_same_openmp(const struct provenance *there, const struct provenance *here,
                                    struct speedup_error *error);

bool provenance_write(const char *folder, const struct provenance *provenance,
                      struct speedup_error *error);

/* Reads machine.csv in `folder`, and refuses a format newer than ours. Call provenance_free
 * whatever the result. */
bool provenance_read(const char *folder, struct provenance *provenance,
                     struct speedup_error *error);

void provenance_free(struct provenance *provenance);

#endif
