/* A file that `from` names, during one repetition. It must not exist when the program starts, so
 * that nothing older can pass for it, and no other run may write it meanwhile. */
#ifndef RUNNER_COMMAND_FROM_FILE_H
#define RUNNER_COMMAND_FROM_FILE_H

#include "base/hash_table.h"

/* A hidden file that exists while it is held, and after its holder was killed. */
struct lock_file {
    const char *path; /* NULL unless it is held */
    int descriptor;
};

/* Set the first two fields, and zero the rest. */
struct from_file {
    struct arena *arena;
    const char *path;

    /* The first also holds the number of the backup. The second is in the config's folder, for a
     * file whose own folder the program may create or remove. */
    struct lock_file beside, at_home;

    bool is_taken; /* by another run, which is why from_file_lock failed */
    bool is_cleared;
    bool is_recovered;  /* from the backup that a killed run left */
    const char *backup; /* where a file that was there already has been moved, or NULL */
};

/* `name` is the path from `home`, or from the root. Call from_file_unlock whatever the result. */
bool from_file_lock(struct from_file *file, const char *home, const char *name,
                    struct speedup_error *error);
void from_file_unlock(struct from_file *file);

/* Removes the file if it is among those that this run has `written`. Any other may be somebody's
 * results, and gets a backup. */
bool from_file_clear(struct from_file *file, const struct hash_table *written,
                     struct speedup_error *error);

/* If the program wrote none, the backup is put back: `from` may have named an input. */
bool from_file_settle(struct from_file *file, struct hash_table *written,
                      struct speedup_error *error);

/* Few programs notice a failed write, and two files that were cut short alike would agree. */
bool from_file_require_whole(const struct from_file *file, struct speedup_error *error);

#endif
