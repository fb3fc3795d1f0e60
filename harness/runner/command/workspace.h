/* The files of one repetition: its `{scratch}` folder, its input, and those that it is to write. */
#ifndef RUNNER_COMMAND_WORKSPACE_H
#define RUNNER_COMMAND_WORKSPACE_H

#include "runner/command/from_file.h"
#include "runner/command/programs.h"
#include "runner/operations.h"

/* Set the first four fields and the placeholders, and zero the rest. Texts are in the runner's
 * scratch. */
struct workspace {
    struct runner *runner;
    const struct repetition *repetition;
    const struct program *program;
    struct hash_table *written; /* the paths that earlier repetitions wrote */
    struct placeholders placeholders;

    const char *scratch;
    struct from_file files[MOST_READINGS]; /* distinct ones */
    size_t file_count, file_of[MOST_READINGS];
    int descriptors[MOST_READINGS]; /* of those files, once they are read; or 0 */
    int input;                      /* or 0 */
};

/* Makes the scratch folder, and clears the way for the files that will be read. If another run has
 * one of them, the runner `has_refused`. Call workspace_close whatever the result. */
bool workspace_open(struct workspace *workspace, struct speedup_error *error);

/* Opens `input`, and has the runner's transcript keep all of each stream that will be read. */
bool workspace_connect(struct workspace *workspace, struct speedup_error *error);

/* All that the program wrote to a reading's source, until workspace_close. Readings from one source
 * get the same descriptor. */
bool workspace_source(struct workspace *workspace, size_t reading, int *descriptor,
                      struct speedup_error *error);

bool workspace_close(struct workspace *workspace, struct speedup_error *error);

#endif
