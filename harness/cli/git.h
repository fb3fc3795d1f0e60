/* Runs git, without the user's hooks and without asking anything. */
#ifndef CLI_GIT_H
#define CLI_GIT_H

#include "base/arena.h"

/* What it printed, less the last line's end; or NULL, with its complaint as the error. Ctrl-C cuts
 * it short, but a later call runs to its end, to tidy up. */
char *git_run(struct arena *arena, const char *folder, const char *const *words,
              struct speedup_error *error);

#define GIT(arena, folder, error, ...) \
    git_run(arena, folder, (const char *const[]){__VA_ARGS__, NULL}, error)

#endif
