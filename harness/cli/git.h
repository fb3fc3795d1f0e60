/* Asks git about the user's repository. */
#ifndef CLI_GIT_H
#define CLI_GIT_H

#include "base/words.h"

/* Runs git, without the user's hooks and without asking anything. Gives what it printed; or NULL,
 * with its complaint as the error. */
char *git_run(struct arena *arena, const char *folder, const char *const *words,
              struct speedup_error *error);

#define GIT(arena, folder, error, ...) \
    git_run(arena, folder, (const char *const[]){__VA_ARGS__, NULL}, error)

/* The commit that is checked out, with -dirty if tracked files differ from it; or NULL. */
const char *git_commit(struct arena *arena, const char *folder);

/* Adds the files that it tracks in a folder; none if that is in no repository. */
bool git_list_tracked(struct arena *arena, const char *folder, struct words *files,
                      struct speedup_error *error);

#endif
