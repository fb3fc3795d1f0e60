/* A config's `build`: a list of arguments, or a list of such steps. */
#ifndef RUNNER_BUILD_RECIPE_H
#define RUNNER_BUILD_RECIPE_H

#include "config/config.h"
#include "runner/command/placeholder.h"

#define RECIPE_KEY "build"

/* An implementation's own recipe, else the top-level one. NULL if there is none, or it is `[]`.
 * `implementation` may be NULL. */
const struct node *recipe_find(const struct config *config, const char *implementation);

/* Either may be NULL. A node moves when its map is edited, but its items stay. */
static inline bool recipe_is_same(const struct node *a, const struct node *b)
{
    return a && b ? a->items == b->items : a == b;
}

/* Whether any implementation has a recipe. */
bool recipe_is_in(const struct config *config);

size_t recipe_step_count(const struct node *recipe);
const struct node *recipe_step(const struct node *recipe, size_t index);

/* Makes {build} stand for `folder`, unless a parameter has that name. Returns whether it does. */
bool recipe_offer_folder(struct placeholders *placeholders, const char *folder);

/* Checks the recipe, and marks the placeholders that it uses. */
bool recipe_scan(const struct node *recipe, const struct speedup_workload *workload,
                 struct placeholders *placeholders, struct speedup_error *error);

/* A step's arguments, ending in NULL; or NULL. */
const char **recipe_arguments(struct arena *arena, const struct node *step,
                              struct placeholders *placeholders, struct speedup_error *error);

/* All steps as a line for a shell; or NULL. */
const char *recipe_line(struct arena *arena, const struct node *recipe,
                        struct placeholders *placeholders, struct speedup_error *error);

#endif
