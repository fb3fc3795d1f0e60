#include "runner/build/recipe.h"

#include "base/name.h"
#include "base/words.h"
#include "runner/command/parameters.h"

const struct node *recipe_find(const struct config *config, const char *implementation)
{
    const struct node *map = node_find(&config->root, "implementations");
    const struct node *recipe =
        implementation ? node_find(node_find(map, implementation), RECIPE_KEY) : NULL;
    if (!recipe)
        recipe = node_find(&config->root, RECIPE_KEY);
    return node_length(recipe) > 0 ? recipe : NULL;
}

bool recipe_is_in(const struct config *config)
{
    const struct node *map = node_find(&config->root, "implementations");
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++)
        if (recipe_find(config, map->items[i].key))
            return true;
    return recipe_find(config, NULL) != NULL;
}

static bool has_steps(const struct node *recipe)
{
    return recipe->kind == NODE_LIST && recipe->items[0].kind == NODE_LIST;
}

size_t recipe_step_count(const struct node *recipe)
{
    return has_steps(recipe) ? recipe->count : 1;
}

const struct node *recipe_step(const struct node *recipe, size_t index)
{
    return has_steps(recipe) ? &recipe->items[index] : recipe;
}

bool recipe_offer_folder(struct placeholders *placeholders, const char *folder)
{
    if (name_find(RECIPE_KEY, placeholders->names, placeholders->count) >= 0)
        return false;
    placeholders->names[placeholders->count] = RECIPE_KEY;
    placeholders->values[placeholders->count++] = folder;
    return true;
}

const char **recipe_arguments(struct arena *arena, const struct node *step,
                              struct placeholders *placeholders, struct speedup_error *error)
{
    if (step->kind != NODE_LIST || step->count == 0) {
        (void)NODE_FAIL(step, error,
                        "build takes a list of arguments, such as [make, \"OUT={build}/solver\"], "
                        "or a list of such lists; no shell is used");
        return NULL;
    }
    return placeholders_arguments(placeholders, step, arena, error);
}

const char *recipe_line(struct arena *arena, const struct node *recipe,
                        struct placeholders *placeholders, struct speedup_error *error)
{
    struct buffer line = {0};
    for (size_t i = 0; i < recipe_step_count(recipe); i++) {
        const char **arguments =
            recipe_arguments(arena, recipe_step(recipe, i), placeholders, error);
        if (!arguments) {
            buffer_free(&line);
            return NULL;
        }
        buffer_add(&line, i > 0 ? " && " : "");
        words_quote(arguments, name_count(arguments), &line);
    }
    return arena_take(arena, &line, error);
}

bool recipe_scan(const struct node *recipe, const struct speedup_workload *workload,
                 struct placeholders *placeholders, struct speedup_error *error)
{
    struct arena arena = {0};
    const bool ok = recipe_line(&arena, recipe, placeholders, error) != NULL;
    arena_free(&arena);
    return ok &&
           (!placeholders->is_used[command_scratch_index(workload)] ||
            NODE_FAIL(recipe, error, "{scratch} lasts for one repetition; a build has {build}"));
}
