/* A file that `from` names, during one repetition. It must not exist when the program starts, so
 * that nothing older can pass for it, and no other run may write it meanwhile. */
#ifndef RUNNER_COMMAND_OUTPUT_FILE_H
#define RUNNER_COMMAND_OUTPUT_FILE_H

#include "base/hash_table.h"

/* A hidden file that exists while it is held, and after its holder was killed. */
struct lock_file {
    const char *path; /* NULL unless it is held */
    int descriptor;
};

struct output_file {
    struct arena *arena;
    const char *path;
    int descriptor; /* once it is read; or 0 */

    struct lock_file beside;  /* in its folder; it also holds the number of the backup */
    struct lock_file at_home; /* in the config's, as the program may create or remove the other */

    bool is_taken; /* by another run, which is why output_file_lock failed */
    bool is_cleared;
    bool is_recovered;  /* from the backup that a killed run left */
    const char *backup; /* where a file that was there already has been moved, or NULL */
};

/* `name` is the path as the config in the folder `home` gives it. Call output_file_unlock whatever
 * the result. */
bool output_file_lock(struct output_file *file, const char *home, const char *name,
                      struct speedup_error *error);
void output_file_unlock(struct output_file *file);

/* Removes the file if it is among those that this run has `written`. Any other may be somebody's
 * results, and gets a backup. */
bool output_file_clear(struct output_file *file, const struct hash_table *written,
                       struct speedup_error *error);

/* After the program. If it wrote no such file, the backup is put back: `from` may have named an
 * input. */
bool output_file_settle(struct output_file *file, struct hash_table *written,
                        struct speedup_error *error);

/* Fails if a full disk or a limit may have cut the file short. Few programs notice a failed write,
 * and two files that were cut short alike would agree. */
bool output_file_require_complete(const struct output_file *file, struct speedup_error *error);

#endif
