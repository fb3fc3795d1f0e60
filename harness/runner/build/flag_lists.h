/* Refuses several flags in one argument of a compiler. It would take "-DNDEBUG -O3" for one
 * definition, and build without optimising. */
#ifndef RUNNER_BUILD_FLAG_LISTS_H
#define RUNNER_BUILD_FLAG_LISTS_H

#include "runner/operations.h"

/* Under the values of one build. */
bool flag_lists_refuse(const struct node *recipe, struct placeholders placeholders,
                       struct speedup_error *error);

/* Under all the values that are listed, which derived ones are not. */
bool flag_lists_refuse_listed(const struct runner *runner, const struct node *recipe,
                              struct speedup_error *error);

#endif
