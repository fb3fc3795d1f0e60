/* The files to pack from one config's folder. Several experiments may share it. */
#ifndef ARTIFACT_SOURCE_TREE_H
#define ARTIFACT_SOURCE_TREE_H

#include "artifact/path_map.h"
#include "base/file.h"
#include "base/hash_table.h"
#include "base/words.h"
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

/* A path from the folder, without `.` and `..`; "" if the file lies outside, as after a link. */
struct path place_of(const struct source_tree *tree, const char *name);

/* Adds a row to `needed` or `programs`, unless its file is there already. */
bool source_tree_list(struct source_tree *tree, struct checksums *list, struct checksum row,
                      struct speedup_error *error);

void source_tree_free(struct source_tree *tree);

/* The rows of an experiment's inputs.csv, and those of the files that its arguments named. */
bool inputs_read(const char *results, struct arena *arena, struct checksums *inputs,
                 struct speedup_error *error);

#endif
