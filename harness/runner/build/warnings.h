/* Likely mistakes in a recipe. */
#ifndef RUNNER_BUILD_WARNINGS_H
#define RUNNER_BUILD_WARNINGS_H

#include "runner/operations.h"

/* Adds a line, "warning: ...", if builds that differ would all make the same file. `user` is the
 * part of the config that names what they make. */
void build_warn_of_clashes(const struct runner *runner, const struct node *recipe,
                           const struct node *user, struct buffer *lines);

#endif
