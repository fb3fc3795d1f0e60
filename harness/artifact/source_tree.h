/* Chooses the files to pack from one config's folder. Several experiments may share it. */
#ifndef ARTIFACT_SOURCE_TREE_H
#define ARTIFACT_SOURCE_TREE_H

#include "artifact/path_map.h"
#include "base/hash_table.h"
#include "base/words.h"
#include "config/config.h"
#include "results/checksums.h"

struct source_tree {
    const char *name; /* of its folder in the pack */
    struct path_map map;
    struct words tracked; /* by git, from the folder; none if it is in no repository */

    struct hash_table files;   /* to copy, by their paths from the folder */
    size_t followed_count;     /* of those, whose text has been searched for names */
    struct hash_table newer;   /* those of them that were written after the last sample */
    struct hash_table folders; /* that must be there, even if nothing in them is packed */
    struct hash_table outputs; /* named, but left out, as the run makes them */
    struct checksums needed;   /* files elsewhere, by the paths that the packed config has */
    struct checksums programs; /* from the PATH, or of the system */
    struct buffer warnings;    /* a line each */
};

/* Adds what the experiment in `results` needs. Fails if a file has changed since it was measured.
 */
bool source_tree_add(struct source_tree *tree, const struct config *config, const char *results,
                     struct speedup_error *error);

void source_tree_free(struct source_tree *tree);

/* The rows of an experiment's inputs.csv, and those of the files that its arguments named. */
bool inputs_read(const char *results, struct arena *arena, struct checksums *inputs,
                 struct speedup_error *error);

#endif
