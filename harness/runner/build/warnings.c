#include "runner/build/warnings.h"

#include "base/name.h"
#include "runner/build/recipe.h"
#include "runner/command/parameters.h"

void build_warn_of_clashes(const struct runner *runner, const struct node *recipe,
                           const struct node *user, struct buffer *lines)
{
    struct placeholders known;
    command_placeholders(runner->workload, &known);
    if (name_find(RECIPE_KEY, known.names, known.count) < 0 &&
        placeholder_is_within(recipe, RECIPE_KEY))
        return;
    for (size_t p = 0; p <= runner->workload->parameter_count; p++) {
        const char *name = known.names[p];
        const bool varies = runner->lists[p].count > 1 || node_find(runner->config->derived, name);
        if (varies && placeholder_is_within(recipe, name) && !placeholder_is_within(user, name)) {
            node_warn(recipe, lines,
                      "every value of %s would be built into the same file, which make would "
                      "take for up to date; have the build write to {build}",
                      name);
            return;
        }
    }
}
