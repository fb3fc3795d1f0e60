#include "config/search.h"

#include "base/name.h"

#include <math.h>
#include <string.h>

/* The model keeps a number for each pair of a tried case and a candidate. */
enum { MOST_MODELLED_EVALUATIONS = 2000, MOST_EVALUATIONS = 10000, MOST_FINALISTS = 100 };

/* Leaves *position as it is if the map lacks the key. */
static bool read_choice(const struct node *map, const char *key, const char *const *names,
                        size_t count, size_t *position, struct speedup_error *error)
{
    const struct node *node = node_find(map, key);
    const char *name = NULL;
    return !node ||
           (node_text(node, key, &name, error) &&
            (name_require(key, name, names, count, position, error) || NODE_BLAME(node, error)));
}

bool search_settings_read(const struct node *node, struct search_settings *settings,
                          struct speedup_error *error)
{
    static const char *const keys[] = {"evaluations", "method",    "objective",
                                       "better",      "finalists", "cutoff"};
    static const char *const methods[] = {[SEARCH_MODEL] = "model", [SEARCH_RANDOM] = "random"};
    *settings = (struct search_settings){node, .evaluations = 100, .finalists = 5, .cutoff = 5};
    size_t method = SEARCH_MODEL;
    if (!node)
        return true;
    if (!node_check_keys(node, "search", keys, SPEEDUP_COUNT(keys), error) ||
        !read_choice(node, "method", methods, SPEEDUP_COUNT(methods), &method, error))
        return false;
    settings->method = (enum search_method)method;
    const struct node *cutoff = node_find(node, "cutoff");
    return node_integer(node_find(node, "evaluations"), "evaluations", 1,
                        method == SEARCH_MODEL ? MOST_MODELLED_EVALUATIONS : MOST_EVALUATIONS,
                        &settings->evaluations, error) &&
           node_integer(node_find(node, "finalists"), "finalists", 1, MOST_FINALISTS,
                        &settings->finalists, error) &&
           node_real(cutoff, "cutoff", 0, 1e9, &settings->cutoff, error) &&
           (settings->cutoff == 0 || settings->cutoff > 1 ||
            NODE_FAIL(cutoff, error, "cutoff must be above 1, or 0 to stop no case early"));
}

bool objective_read(const struct search_settings *settings, const struct schema *schema,
                    struct objective *objective, struct speedup_error *error)
{
    static const char *const directions[] = {"lower", "higher"};
    const struct node *named = node_find(settings->node, "objective");
    const char *name = "seconds";
    int metric = COLUMN_NONE;
    if (!node_text(named, "objective", &name, error))
        return false;
    if (!schema_require(schema, schema_has_metric, "objective", name, &metric, error))
        return NODE_BLAME(named, error);
    const enum speedup_better better = column_better(schema_column(schema, metric));
    size_t direction = better == SPEEDUP_HIGHER;
    if (!read_choice(settings->node, "better", directions, SPEEDUP_COUNT(directions), &direction,
                     error))
        return false;
    *objective = (struct objective){
        .metric = metric,
        .prefers_higher = direction == 1,
        .has_direction = better != SPEEDUP_BY_UNIT || node_find(settings->node, "better"),
    };
    return true;
}

bool objective_require_direction(const struct search_settings *settings, struct objective objective,
                                 struct speedup_error *error)
{
    const struct node *named = node_find(settings->node, "objective");
    return objective.has_direction ||
           NODE_FAIL(named, error,
                     "the search cannot tell whether more or less %s is better; add 'better: "
                     "higher' or 'better: lower', here or to the metric",
                     named->text);
}

double objective_cost(struct objective objective, double value)
{
    if (!isfinite(value))
        return INFINITY;
    return objective.prefers_higher ? -value : value;
}
