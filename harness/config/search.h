/* The key `search`: how many cases to try, how to choose them, and what makes one better. */
#ifndef CONFIG_SEARCH_H
#define CONFIG_SEARCH_H

#include "config/node.h"
#include "model/schema.h"

enum search_method { SEARCH_MODEL, SEARCH_RANDOM };

struct search_settings {
    const struct node *node; /* NULL: every case is measured */
    int64_t evaluations;     /* for each problem and implementation, as is the next */
    int64_t finalists;
    int64_t batch; /* cases to choose at once; 0 leaves that to the search */
    enum search_method method;
    double cutoff; /* a case is stopped at this many times the best one's time; 0 for never */
    const struct node *evaluations_node;   /* whose limit depends on the method */
    const struct node *objective, *better; /* see objective_read */
};

/* Reads the other fields from settings->node. `objective` is the config's, and may be NULL. */
bool search_settings_read(struct search_settings *settings, const struct node *objective,
                          struct speedup_error *error);

struct objective {
    int metric;
    bool prefers_higher;
    bool has_direction; /* false only in stored results, whose search then sought the lowest */
};

/* Looks the objective up among the metrics, which only the workload's schema has. */
bool objective_read(const struct search_settings *settings, const struct schema *schema,
                    struct objective *objective, struct speedup_error *error);

bool objective_require_direction(const struct search_settings *settings, struct objective objective,
                                 struct speedup_error *error);

/* For the config's own `objective`, which may be NULL. Its metric must have a direction. */
bool objective_read_directed(const struct node *name, const struct schema *schema,
                             struct objective *objective, struct speedup_error *error);

/* Lower is better, and a missing value is worst of all. */
double objective_cost(struct objective objective, double value);

#endif
