/* Gets a result folder ready to be run again. A packed one is someone else's: it is checked, and
 * runs from a copy, so that its builds leave it as it was. */
#ifndef ARTIFACT_UNPACK_H
#define ARTIFACT_UNPACK_H

#include "base/hash_table.h"
#include "base/words.h"
#include "results/checksums.h"
#include "results/provenance.h"

/* A zeroed one is empty. Call unpack_free whatever the results. */
struct unpacking {
    const char *folder;
    bool is_packed;
    struct provenance machine;
    struct words experiments; /* in their order */
    /* Each as "sources/a.c differs": of the folder's files, and of those that a pack leaves to its
     * reader. */
    struct hash_table changes, needs;

    const char *root;   /* the folder, without links */
    struct words trees; /* a pack's folders of experiments and of sources */
    struct words files; /* all that those hold */
    struct checksums manifest;
    struct arena arena;
};

/* Refuses a pack with a path or a link that leads out of it. */
bool unpack_open(struct unpacking *unpacking, const char *folder, struct speedup_error *error);

/* Copies a pack's sources and configs into a new folder. */
bool unpack_copy(const struct unpacking *unpacking, const char *to, struct speedup_error *error);

/* Fails unless that folder was copied from this pack, as it is now. */
bool unpack_require_copy(const struct unpacking *unpacking, const char *copy,
                         struct speedup_error *error);

void unpack_free(struct unpacking *unpacking);

#endif
