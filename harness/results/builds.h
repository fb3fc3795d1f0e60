/* builds.csv: how the user's code was built, a row for each build of an experiment. */
#ifndef RESULTS_BUILDS_H
#define RESULTS_BUILDS_H

#include "results/samples.h"

enum { BUILDS_MAX_BYTES = 256 << 20 };

enum build_field {
    BUILD_ID,             /* the same in every run and shard, and part of its log's name */
    BUILD_IMPLEMENTATION, /* "" for the config's top-level build */
    BUILD_COMMAND,
    BUILD_COMPILER,
    BUILD_STATUS,
    BUILD_SECONDS,
    BUILD_CHECKSUM, /* of what it made; with `sources`, of its compilers' versions */
    BUILD_PROGRAM,  /* of what it made, in any case; "" if unknown, or if it failed */
    BUILD_FIELDS
};

struct stored_build {
    const char *cells[BUILD_FIELDS];
};

/* A zeroed one is empty. Call builds_free whatever the result of filling it. */
struct stored_builds {
    struct hash_table ids; /* numbered as `items`, which its arena holds */
    struct stored_build *items;
};

/* Adds the rows of an experiment's folder, which may have none. */
bool builds_read(const char *folder, struct stored_builds *builds, struct speedup_error *error);
bool builds_parse(struct buffer *bytes, const char *name, struct stored_builds *builds,
                  struct speedup_error *error);

/* Writes nothing if there are none. */
bool builds_write(const char *folder, const struct stored_builds *builds,
                  struct speedup_error *error);
void builds_format(const struct stored_builds *builds, struct buffer *text);

const struct stored_build *builds_find(const struct stored_builds *builds, const char *id);

/* Copies the build, over any that has its id. */
bool builds_put(struct stored_builds *builds, const struct stored_build *build,
                struct speedup_error *error);

bool build_succeeded(const struct stored_build *build);

/* Of two builds that succeeded: fails if their samples must not be mixed. */
bool build_require_same(const struct stored_build *there, const struct stored_build *here,
                        struct speedup_error *error);

/* Adds another shard's builds, which must agree with those that are there. */
bool builds_join(struct stored_builds *all, const char *folder, struct speedup_error *error);

/* Flags the cases whose build made the same program as one with another command did. */
bool builds_flag_same_programs(const char *folder, struct samples *samples,
                               struct speedup_error *error);

void builds_free(struct stored_builds *builds);

#endif
