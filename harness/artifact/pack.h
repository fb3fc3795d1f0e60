/* A packed folder: results with the sources and inputs that they need, to be run anywhere.
 *
 *     FOLDER/machine.csv, NAME/...   the results without logs, and their report
 *     FOLDER/sources/                a config's folder; any others are sources-2 and so on
 *     FOLDER/sources/elsewhere/N/    where the files go that lay outside it
 *     FOLDER/packed.csv              the checksums of all that
 *     FOLDER/appendix.md, .tex
 */
#ifndef ARTIFACT_PACK_H
#define ARTIFACT_PACK_H

#include "artifact/source_tree.h"
#include "config/config.h"
#include "results/provenance.h"

/* Of the sources and inputs together. */
enum { PACK_MAX_FILES = 100000, PACK_MAX_BYTES = 1 << 30 };

/* Gives the files that git tracks in a folder, or none. False only if the pack cannot go on. */
typedef bool tracked_lister(struct arena *arena, const char *folder, struct words *files,
                            struct speedup_error *error);

/* A zeroed one is empty. Call pack_free whatever the results. */
struct pack {
    const char *results;
    struct provenance machine;
    struct packed_experiment {
        const char *name;
        struct config config;
        struct source_tree *tree;
    } * experiments;
    size_t count;
    struct source_tree *trees;
    size_t tree_count;
    size_t file_count;
    double bytes;
    struct buffer warnings; /* a line each */
    struct arena arena;
};

/* Reads the results and chooses the files. A failure is the input's fault. */
bool pack_plan(struct pack *pack, const char *results, tracked_lister *list_tracked,
               struct speedup_error *error);

/* Fills an empty folder. `warnings` gets those of the report. */
bool pack_write(struct pack *pack, const char *out, FILE *warnings, struct speedup_error *error);

void pack_free(struct pack *pack);

#endif
