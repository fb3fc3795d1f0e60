#include "config/search.h"

#include "config/keys.h"

#include <math.h>

/* The model keeps a number for each pair of a tried case and a candidate. */
enum { MOST_MODELLED_EVALUATIONS = 2000, MOST_EVALUATIONS = 10000, MOST_FINALISTS = 100 };

static const char *const methods[] = {[SEARCH_MODEL] = "model", [SEARCH_RANDOM] = "random", NULL};

static const struct key keys[] = {
    {"evaluations", offsetof(struct search_settings, evaluations_node), .type = KEY_NODE},
    {KEY(search_settings, method, KEY_CHOICE), .choices = methods},
    {KEY(search_settings, objective, KEY_NODE)},
    {KEY(search_settings, better, KEY_NODE)},
    {KEY(search_settings, finalists, KEY_INTEGER), .minimum = 1, MOST_FINALISTS},
    {KEY(search_settings, batch, KEY_INTEGER), .minimum = 1, MOST_EVALUATIONS},
    {KEY(search_settings, cutoff, KEY_REAL), .minimum = 0, 1e9},
};

bool search_settings_read(struct search_settings *settings, const struct node *objective,
                          struct speedup_error *error)
{
    const struct node *map = settings->node;
    *settings = (struct search_settings){map, .evaluations = 100, .finalists = 5, .cutoff = 5};
    if (!keys_read(map, "search", NAME_TABLE(keys), settings, error))
        return false;
    settings->objective = settings->objective ? settings->objective : objective;
    return node_integer(settings->evaluations_node, "evaluations", 1,
                        settings->method == SEARCH_MODEL ? MOST_MODELLED_EVALUATIONS
                                                         : MOST_EVALUATIONS,
                        &settings->evaluations, error) &&
           (settings->cutoff == 0 || settings->cutoff > 1 ||
            NODE_FAIL(node_find(map, "cutoff"), error,
                      "cutoff must be above 1, or 0 to stop no case early"));
}

bool objective_read(const struct search_settings *settings, const struct schema *schema,
                    struct objective *objective, struct speedup_error *error)
{
    static const char *const directions[] = {"lower", "higher"};
    const char *name = "seconds";
    int metric = COLUMN_NONE;
    if (!node_text(settings->objective, "objective", &name, error))
        return false;
    if (!schema_require(schema, schema_has_metric, "objective", name, &metric, error))
        return NODE_BLAME(settings->objective, error);
    const enum speedup_better better = column_better(schema_column(schema, metric));
    size_t direction = better == SPEEDUP_HIGHER;
    if (!node_choice(settings->better, "better", directions, SPEEDUP_COUNT(directions), &direction,
                     error))
        return false;
    *objective = (struct objective){
        .metric = metric,
        .prefers_higher = direction == 1,
        .has_direction = better != SPEEDUP_BY_UNIT || settings->better,
    };
    return true;
}

bool objective_require_direction(const struct search_settings *settings, struct objective objective,
                                 struct speedup_error *error)
{
    return objective.has_direction ||
           NODE_FAIL(settings->objective, error,
                     "the search cannot tell whether more or less %s is better; add 'better: "
                     "higher' or 'better: lower', here or to the metric",
                     settings->objective->text);
}

bool objective_read_directed(const struct node *name, const struct schema *schema,
                             struct objective *objective, struct speedup_error *error)
{
    const struct search_settings settings = {.objective = name};
    return objective_read(&settings, schema, objective, error) &&
           (objective->has_direction ||
            NODE_FAIL(name, error,
                      "cannot tell whether more or less %s is better; give the metric a unit such "
                      "as MB/s, or 'better: higher' or 'better: lower'",
                      name->text));
}

double objective_cost(struct objective objective, double value)
{
    if (!isfinite(value))
        return INFINITY;
    return objective.prefers_higher ? -value : value;
}
