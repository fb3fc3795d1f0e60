/* The files of one repetition: its `{scratch}` folder, its input, and those that it is to write. */
#ifndef RUNNER_COMMAND_WORKSPACE_H
#define RUNNER_COMMAND_WORKSPACE_H

#include "base/catalogue.h"
#include "runner/command/programs.h"
#include "runner/operations.h"

/* Set the first four fields and the placeholders, and zero the rest. Texts are in the runner's
 * scratch. */
struct workspace {
    struct runner *runner;
    const struct repetition *repetition;
    const struct program *program;
    struct catalogue *written; /* the paths that earlier repetitions wrote */
    struct placeholders placeholders;

    const char *scratch;
    const char *paths[MOST_READINGS];   /* of each reading from a file */
    const char *backups[MOST_READINGS]; /* where a file that was there already has been moved */

    /* Descriptors, or 0. A stream goes to a file if all of it is a check. */
    int input, streams[SOURCE_FILE];
};

/* Makes the scratch folder, and clears the way for the files that will be read, so that nothing
 * older can pass for them. Call workspace_close whatever the result. */
bool workspace_open(struct workspace *workspace, struct speedup_error *error);

/* Opens `input` and `streams`. */
bool workspace_connect(struct workspace *workspace, struct speedup_error *error);

/* Adds what went to `streams` to the runner's transcript. */
bool workspace_collect(struct workspace *workspace, struct speedup_error *error);

/* A descriptor of the file that a reading is from, for the caller to close; or -1. */
int workspace_open_written(const struct workspace *workspace, size_t reading,
                           struct speedup_error *error);

bool workspace_close(struct workspace *workspace, struct speedup_error *error);

#endif
