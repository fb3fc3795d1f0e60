/* The files that say what an experiment was: all of its folder that precedes the samples. */
#ifndef STORE_SNAPSHOT_H
#define STORE_SNAPSHOT_H

#include "plan/design.h"

enum { SNAPSHOT_CONFIG, SNAPSHOT_COLUMNS, SNAPSHOT_INPUTS, SNAPSHOT_PUBLISHED, SNAPSHOT_FILES };

/* A zeroed one is empty. Call snapshot_free whatever the result of filling it. */
struct snapshot {
    struct buffer files[SNAPSHOT_FILES]; /* an empty one is not stored */
};

/* Writes the defaults into the experiment's config, so that running the stored one repeats it. */
bool snapshot_take(struct design *design, struct snapshot *snapshot, struct speedup_error *error);

bool snapshot_read(const char *folder, struct snapshot *snapshot, struct speedup_error *error);
bool snapshot_write(const char *folder, const struct snapshot *snapshot,
                    struct speedup_error *error);

/* Fails with the first difference in the config, the programs or the input files. */
bool snapshot_require_equal(const struct snapshot *there, const struct snapshot *here,
                            struct speedup_error *error);

void snapshot_free(struct snapshot *snapshot);

#endif
